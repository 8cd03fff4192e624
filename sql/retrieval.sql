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
