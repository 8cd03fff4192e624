-- Measures between two n-gram dictionaries, from their sizes and the size of their overlap.

-- Basile's thesis, 3.1. Two empty dictionaries have nothing in common.
CREATE MACRO _jaccard(o) AS o.shared / greatest(o.in_query + o.in_source - o.shared, 1);

-- Basile's thesis, 2.2. An n-gram of one text alone adds 1 to the sum, and a shared one its gap.
CREATE MACRO _distance(o) AS
(o.in_query + o.in_source - 2 * o.shared + o.gaps) / nullif(o.in_query + o.in_source, 0);

-- Below, a list of one item is there so that the overlap is counted once.

-- The share of two texts' distinct n-grams that both have.
CREATE MACRO ngram_jaccard(a, b, n, unit := 'word') AS
[_jaccard(o) FOR o IN [_pair_overlap(a, b, n, unit)]][1];

-- The n-gram distance of Basile's thesis, from 0 for like frequencies to 1 for nothing in common.
CREATE MACRO ngram_distance(a, b, n, unit := 'char') AS
[_distance(o) FOR o IN [_pair_overlap(a, b, n, unit)]][1];
