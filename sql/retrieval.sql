-- Ranking of sources. Inner names start with `_`, so that none hides a column given as `k`.
-- It works on lists, since a sort and a window take longer to set up than a search takes.

-- Each of these gives a list of documents that sorts with the best first, and ties by name.
CREATE MACRO _by_phrases(text, k, among, excluding) AS [
    {'minus_score': -_e.score, 'name': _e.name, 'doc_id': _e.doc_id}
    FOR _e IN _phrase_scores(text, k, among, excluding)
];

CREATE MACRO _by_method(
    text, method, n, among, excluding,
    unit := NULL, weight := NULL, power := NULL, synonyms := NULL, stop_words := NULL
) AS [
    {
        'minus_score': -CASE method
            WHEN 'match-length' THEN _e.weight
            WHEN 'wordlen' THEN 1 - _distance(_e)
            ELSE _jaccard(_e)
        END,
        'name': _e.name,
        'doc_id': _e.doc_id
    }
    FOR _e IN _source_evidence(
        text, method, n, among, excluding, unit, weight, power, synonyms, stop_words
    )
];

-- Documents by how likely a text is to have drawn on them.
CREATE MACRO sources(
    text, k := 10, method := 'phrases', n := NULL, among := NULL, excluding := NULL,
    unit := 'sentence', weight := 'poly', power := 2, synonyms := NULL, stop_words := NULL
) AS TABLE
SELECT unnest([
    {'rank': _rank, 'source': _s.name, 'score': -_s.minus_score, 'doc_id': _s.doc_id}
    FOR _s, _rank IN list_sort(CASE
        WHEN k < 0 THEN error('k must be at least 0.')
        WHEN method = 'phrases' THEN _by_phrases(_text, k, among, excluding)
        ELSE _by_method(_text, method, n, among, excluding, unit, weight, power, synonyms, stop_words)
    END)[:k]
], recursive := true)
-- Named once, since a statement with a parameter in two places is planned anew each time.
FROM (SELECT text AS _text);
