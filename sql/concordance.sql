-- Words in their context.

-- Every place of a pattern, with the words around it. `*` is any word, `bank*` a prefix, `a|b` either.
CREATE MACRO concordance(
    pattern, among := all_documents(), context_words := 8, unit := 'word', as_written := false
) AS TABLE
SELECT unnest(_concordance(_searcher(), pattern, context_words, unit, as_written, among), recursive := true);

CREATE MACRO _cell(observed, expected) AS if(observed > 0 AND expected > 0, observed * ln(observed / expected), 0);

-- The words that stand within a span of a word or pattern, by Dunning's log-likelihood ratio.
CREATE MACRO collocates(word, span := 5, among := all_documents()) AS TABLE
SELECT
    _n.word AS word, _n.together AS together,
    sign(_n.together - _expected) * 2 * (
        _cell(_n.together, _expected)
        + _cell(_n.near - _n.together, _n.near - _expected)
        + _cell(_n.occurrences - _n.together, _n.occurrences - _expected)
        + _cell(_n.words - _n.near - _n.occurrences + _n.together, _n.words - _n.near - _n.occurrences + _expected)
    ) AS score,
    _n.occurrences AS occurrences, log2(_n.together / _expected) AS pmi
FROM (
    SELECT _n, _n.near / _n.words * _n.occurrences AS _expected
    FROM (SELECT unnest(_neighbours(_searcher(), word, span, among)) AS _n)
)
ORDER BY 3 DESC, 1;
