-- Near-duplicates.

-- A row per document: whether it is kept, and else which kept one holds what share of its words.
CREATE MACRO duplicates(threshold := 0.8, among := all_documents(), date := NULL, excluding := NULL, loose := false) AS TABLE
SELECT unnest(_duplicates(_searcher(), _searcher(), threshold, date, loose, among, excluding), recursive := true);

-- The documents that have `min_words` in a row of one of some texts, or the whole of a shorter one.
CREATE MACRO contamination(texts, min_words := 13, among := all_documents(), excluding := NULL) AS TABLE
SELECT unnest(_contamination(_searcher(), texts, min_words, among, excluding), recursive := true);
