-- The passages that documents share, grouped.

-- A row for each place of each shared passage. `date` names a key of the metadata.
CREATE MACRO passage_clusters(among := all_documents(), min_words := 10, date := NULL, excluding := NULL) AS TABLE
SELECT unnest(_passage_clusters(_searcher(), _searcher(), min_words, date, among, excluding), recursive := true);
