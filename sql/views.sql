-- The views over a warehouse. `_stored_*` are its Parquet files, removed documents included.

CREATE VIEW documents AS
SELECT doc_id, name, author, language, chars, words, indexed_at, metadata, path, pages
FROM _stored_documents ANTI JOIN _removed USING (segment, doc_id);

CREATE VIEW texts AS
SELECT doc_id, text FROM _stored_texts ANTI JOIN _removed USING (segment, doc_id);

CREATE VIEW codes AS
SELECT doc_id, wordlen, t9 FROM _stored_codes ANTI JOIN _removed USING (segment, doc_id);

-- A function gets up to 2,048 rows at once, so it is asked for a bounded block per row.
CREATE MACRO _block() AS 1024;

CREATE VIEW _blocks AS SELECT doc_id, unnest(range(0, words, _block())) AS first FROM documents;

CREATE VIEW tokens AS
SELECT doc_id, unnest(_tokens(doc_id, first, _block()), recursive := true) FROM _blocks;

CREATE VIEW phrases AS
SELECT phrase, doc_id, count(*) AS occurrences
FROM (SELECT doc_id, unnest(_phrases(doc_id, first, _block()), recursive := true) FROM _blocks)
GROUP BY doc_id, phrase;

CREATE VIEW vocabulary AS
SELECT stem, sum(occurrences)::BIGINT AS occurrences, sum(documents)::BIGINT AS documents
FROM (SELECT unnest(_stems(segment), recursive := true) FROM _segments)
GROUP BY stem;

CREATE VIEW suffixes AS
SELECT segment, unnest(_suffixes(segment, first, _block()), recursive := true)
FROM (SELECT segment, unnest(range(0, tokens, _block())) AS first FROM _segments);
