-- The views over a warehouse. `_stored_*` are its Parquet files, removed documents included.

CREATE VIEW _removed AS SELECT unnest(_removed_ids(_searcher()), recursive := true);
CREATE VIEW _stored_documents AS FROM query(_scan(_searcher(), 'documents'));
CREATE VIEW _stored_texts AS FROM query(_scan(_searcher(), 'texts'));
CREATE VIEW _stored_codes AS FROM query(_scan(_searcher(), 'codes'));
CREATE VIEW _segments AS SELECT unnest(_segment_ids(_searcher())) AS segment;

-- A row per document, with its name, labels and size.
CREATE VIEW documents AS
SELECT doc_id, name, author, language, chars, words, indexed_at, metadata, path, pages, authors, hand_in,
    title, url, date, sections, variant_bytes_to_variant(fields) AS fields, first_indexed_at
FROM _stored_documents ANTI JOIN _removed USING (segment, doc_id);

-- A row for each document that a commit added, changed, relabelled or removed.
CREATE VIEW changes AS
SELECT number AS "commit", make_timestamp(micros) AS committed_at, name, doc_id, change
FROM (SELECT unnest(_changes(_searcher()), recursive := true));

-- Each document's text, as it was read.
CREATE VIEW texts AS
SELECT doc_id, text FROM _stored_texts ANTI JOIN _removed USING (segment, doc_id);

-- Each document's word-length code and T9 code.
CREATE VIEW codes AS
SELECT doc_id, rtrim(hex(wordlen), 'F') AS wordlen, rtrim(hex(t9), 'F') AS t9
FROM _stored_codes ANTI JOIN _removed USING (segment, doc_id);

-- Documents in blocks of 16,384 words. A function gets up to 2,048 rows at once, so rows without a
-- size, for which it does nothing, space the blocks out. That bounds the memory of a scan.
CREATE VIEW _blocks AS
SELECT *, if(first % 16384 = 0, least(16384, words - first), NULL) AS size
FROM (
    -- After an anti join DuckDB would expect few rows, and join all words before any filter.
    SELECT segment, doc_id, words, unnest(range(0, if(is_removed, 0, words), 256)) AS first
    FROM _stored_documents LEFT JOIN (SELECT *, true AS is_removed FROM _removed) USING (segment, doc_id)
);

-- A row per word of each document, with its stem and its place.
CREATE VIEW tokens AS
SELECT
    doc_id, first + i - 1 AS pos, words[i].spelling AS word, stems[i].spelling AS stem,
    offsets[i].start_char AS start_char, offsets[i].end_char AS end_char,
    terms[i].spelling AS term, content[i].spelling::BOOLEAN AS is_content
FROM (
    -- Unlike an unnested list, one that is indexed is not made unless the query reads it.
    SELECT *, unnest(generate_series(1, size)) AS i
    FROM (
        SELECT
            doc_id, first, size,
            _spellings(_searcher(), doc_id, first, size, 'word') AS words,
            _spellings(_searcher(), doc_id, first, size, 'stem') AS stems,
            _spellings(_searcher(), doc_id, first, size, 'term') AS terms,
            _offsets(_searcher(), doc_id, first, size) AS offsets,
            _spellings(_searcher(), doc_id, first, size, 'is_content') AS content
        FROM _blocks
    )
);

-- The pairs of neighbouring content stems in each document, by which `sources` finds it.
CREATE VIEW phrases AS
SELECT phrase, doc_id, count(*) AS occurrences
FROM (SELECT doc_id, unnest(_phrases(_searcher(), doc_id, first, size), recursive := true) FROM _blocks)
GROUP BY doc_id, phrase;

-- A row per stem, with its counts over the whole warehouse.
CREATE VIEW vocabulary AS
SELECT stem, sum(occurrences)::BIGINT AS occurrences, sum(documents)::BIGINT AS documents
FROM (SELECT unnest(_stems(_searcher(), segment), recursive := true) FROM _segments)
GROUP BY stem;

-- The suffix arrays: a row per word, with the rank in its segment of the text that starts there.
CREATE VIEW suffixes AS
SELECT segment, suffix_rank, doc_id, pos, lcp
FROM (
    SELECT segment, doc_id, unnest(_suffixes(_searcher(), doc_id, first, size), recursive := true) FROM _blocks
);

-- The index of meaning, if there is one: a row per window of 48 words, with the signs of its vector.
CREATE VIEW windows AS
SELECT doc_id, pos, signs
FROM (SELECT doc_id, unnest(_windows(_searcher(), doc_id, first, size), recursive := true) FROM _blocks);

-- A value of the metadata as a number, or NULL: as_number(metadata['year']) < 1900.
CREATE MACRO as_number(value) AS try_cast(trim(value::VARCHAR) AS DOUBLE);

-- A value of the metadata as a time in UTC, or NULL. A year or a month stands for its first day.
CREATE MACRO as_date(value) AS _iso_date(value::VARCHAR)::TIMESTAMP;
