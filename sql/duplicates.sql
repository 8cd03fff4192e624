-- Near-duplicates.

-- A row per document: whether it is kept, and else which kept one holds what share of its words.
CREATE MACRO duplicates(threshold := 0.8, among := all_documents(), date := NULL, excluding := NULL) AS TABLE
SELECT unnest(_duplicates(_searcher(), _searcher(), threshold, date, among, excluding), recursive := true);
