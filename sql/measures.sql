-- Measures between two n-gram dictionaries, from their sizes and the size of their overlap.

-- Basile's thesis, 3.1. Two empty dictionaries have nothing in common.
CREATE MACRO _jaccard(o) AS o.shared / greatest(o.in_query + o.in_source - o.shared, 1);

-- Basile's thesis, 2.2. An n-gram of one text alone adds 1 to the sum, and a shared one its gap.
CREATE MACRO _distance(o) AS
(o.in_query + o.in_source - 2 * o.shared + o.gaps) / nullif(o.in_query + o.in_source, 0);

-- The list is there so that the overlap is counted once.
CREATE MACRO ngram_jaccard(a, b, n, unit := 'word') AS
[_jaccard(o) FOR o IN [_pair_overlap(a, b, n, unit)]][1];

CREATE MACRO ngram_distance(a, b, n, unit := 'char') AS
[_distance(o) FOR o IN [_pair_overlap(a, b, n, unit)]][1];
