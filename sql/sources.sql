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
        SELECT _e.doc_id, _e.name, sum(CASE method
            -- Squared, one dense passage outweighs the many chance chains of a long book.
            WHEN 'phrases' THEN _e.weight ** 2
            WHEN 'match-length' THEN _e.weight
            WHEN 'wordlen' THEN 1 - _distance(_e)
            ELSE _jaccard(_e)
        END)
        FROM (
            SELECT unnest(_source_evidence(
                text, k, method, n, among, excluding, unit, weight, power, synonyms, stop_words
            )) AS _e
        )
        GROUP BY 1, 2
    ) AS _scored(_doc_id, _name, _score)
    QUALIFY _rank <= k
)
ORDER BY _rank;
