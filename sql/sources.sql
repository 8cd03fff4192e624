-- Documents by how likely a text is to have drawn on them.
CREATE MACRO sources(
    text, k := 10, method := 'phrases', n := NULL, among := NULL, excluding := NULL
) AS TABLE
WITH chains AS (
    SELECT unnest(_phrase_chains(text, among, excluding), recursive := true)
    WHERE method = 'phrases'
),
overlap AS (
    SELECT unnest(_ngram_overlap(
        text,
        CASE
            WHEN method = 'jaccard' THEN 'word'
            WHEN method IN ('wordlen', 'wordlen-jaccard') THEN 'wordlen'
            ELSE error('method must be phrases, wordlen, wordlen-jaccard or jaccard.')
        END,
        coalesce(n, CASE method WHEN 'wordlen' THEN 8 WHEN 'wordlen-jaccard' THEN 12 ELSE 5 END),
        among,
        excluding
    )) AS o
    WHERE method <> 'phrases'
),
scored AS (
    -- Squared, one dense passage outweighs the many chance chains of a long book.
    SELECT doc_id, name, sum(weight ** 2) AS score FROM chains GROUP BY doc_id, name
    UNION ALL
    SELECT o.doc_id, o.name, if(method = 'wordlen', 1 - _distance(o), _jaccard(o)) FROM overlap
)
SELECT row_number() OVER (ORDER BY score DESC, name) AS rank, name AS source, score, doc_id
FROM scored
QUALIFY rank <= k
ORDER BY rank;
