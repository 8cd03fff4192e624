-- Ranking of sources.

-- Documents by how likely a text is to have drawn on them.
CREATE MACRO sources(
    text, k := 10, method := 'phrases', n := NULL, among := NULL, excluding := NULL,
    unit := 'sentence', weight := 'poly', power := 2, synonyms := NULL, stop_words := NULL
) AS TABLE
SELECT unnest(
    _sources(
        _searcher(), text, k, method,
        {
            'n': n, 'unit': unit, 'weight': weight, 'power': power,
            'synonyms': synonyms, 'stop_words': stop_words
        },
        among, excluding
    ),
    recursive := true
);
