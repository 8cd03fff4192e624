-- Ranking of sources. Inner columns start with `_`, so that none hides a column given as `k`.

-- Documents by how likely a text is to have drawn on them.
CREATE MACRO sources(
    text, k := 10, method := 'phrases', n := NULL, among := NULL, excluding := NULL,
    unit := 'sentence', weight := 'poly', power := 2, synonyms := NULL, stop_words := NULL
) AS TABLE
SELECT _rank AS rank, _name AS source, _score AS score, _doc_id AS doc_id
FROM (
    SELECT _doc_id, _name, _score, row_number() OVER (ORDER BY _score DESC, _name) AS _rank
    FROM (
        -- Squared, one dense passage outweighs the many chance chains of a long book.
        SELECT _chain.doc_id, _chain.name, sum(_chain.weight ** 2)
        FROM (
            SELECT unnest(_phrase_chains(text, among, excluding)) AS _chain
            WHERE method = 'phrases'
        )
        GROUP BY 1, 2
        UNION ALL
        SELECT
            _o.doc_id, _o.name,
            CASE method WHEN 'wordlen' THEN 1 - _distance(_o) ELSE _jaccard(_o) END
        FROM (
            SELECT unnest(_ngram_overlap(
                text,
                CASE method
                    WHEN 'jaccard' THEN 'word'
                    WHEN 'wordlen' THEN 'wordlen'
                    WHEN 'wordlen-jaccard' THEN 'wordlen'
                    ELSE error(
                        'method must be phrases, wordlen, wordlen-jaccard, jaccard or match-length.'
                    )
                END,
                coalesce(n, CASE method WHEN 'wordlen' THEN 8 WHEN 'jaccard' THEN 5 ELSE 12 END),
                among,
                excluding
            )) AS _o
            WHERE CASE
                WHEN k < 0 THEN error('k must be at least 0.')
                ELSE method <> 'phrases' AND method <> 'match-length'
            END
        )
        UNION ALL
        SELECT unnest(
            _unit_sources(text, unit, weight, power, n, synonyms, stop_words, among, excluding),
            recursive := true
        )
        WHERE method = 'match-length'
    ) AS _scored(_doc_id, _name, _score)
    QUALIFY _rank <= k
)
ORDER BY _rank;
