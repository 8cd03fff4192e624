-- Ranking of sources, and of places in them.

-- Documents by how likely a text is to have drawn on them, each with its best place.
CREATE MACRO sources(
    text, k := 10, method := 'phrases', n := NULL, among := all_documents(), excluding := NULL,
    unit := 'sentence', weight := 'poly', power := 2, synonyms := NULL, stop_words := NULL,
    excerpts := true
) AS TABLE
SELECT unnest(
    _sources(
        _searcher(), text, k, method, _measure(unit, weight, power, n, synonyms, stop_words),
        excerpts, among, excluding
    ),
    recursive := true
);

-- For each sentence or line of a text, the k places that come closest, in any inflection and order.
CREATE MACRO parallels(
    text, k := 10, among := all_documents(), excluding := NULL, unit := 'auto'
) AS TABLE
SELECT unnest(_parallels(_searcher(), text, k, unit, among, excluding), recursive := true);
