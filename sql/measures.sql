-- Measures between the n-gram dictionaries of two texts.

-- The share of two texts' distinct n-grams that both have.
CREATE MACRO ngram_jaccard(a, b, n, unit := 'word') AS _ngram_measures(a, b, n, unit).jaccard;

-- The n-gram distance of Basile's thesis, from 0 for like frequencies to 1 for nothing in common.
CREATE MACRO ngram_distance(a, b, n, unit := 'char') AS _ngram_measures(a, b, n, unit).distance;

-- The share of the n-grams of two texts that only one of them has (Basile's thesis, 2.2.5).
CREATE MACRO simplified_distance(a, b, n, unit := 'char') AS
_ngram_measures(a, b, n, unit).simplified_distance;
