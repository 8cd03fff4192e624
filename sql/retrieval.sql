-- Ranking of sources.

-- Documents by how likely a text is to have drawn on them.
CREATE MACRO sources(
    text, k := 10, method := 'phrases', n := NULL, among := all_documents(), excluding := NULL,
    unit := 'sentence', weight := 'poly', power := 2, synonyms := NULL, stop_words := NULL
) AS TABLE
SELECT unnest(
    _sources(
        _searcher(), text, k, method, _measure(unit, weight, power, n, synonyms, stop_words),
        among, excluding
    ),
    recursive := true
);

-- A list of those for each of a list of queries, each with its own `excluding`.
CREATE MACRO _rankings(
    queries, k, method := 'phrases', n := NULL, unit := 'sentence', weight := 'poly', power := 2,
    synonyms := NULL, stop_words := NULL
) AS TABLE
SELECT _sources(_searcher(), _one.query.text, _k, _method, _how, all_documents(), _one.excluding) AS found
FROM (
    SELECT unnest(queries) AS _one, k AS _k, method AS _method,
        _measure(unit, weight, power, n, synonyms, stop_words) AS _how
);
