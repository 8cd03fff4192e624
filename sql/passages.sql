-- Passages that a text shares with its sources, and what they add up to.

CREATE MACRO _document(text, name, author, pages) AS
{'text': text, 'name': name, 'author': author, 'pages': pages, 'language': NULL};

CREATE MACRO _settings(method, min_words, template, keep_references) AS
CASE WHEN method IS NOT NULL AND min_words IS NOT NULL AND keep_references IS NOT NULL THEN
    {'method': method, 'min_words': min_words, 'template': template, 'keep_references': keep_references}
END;

-- Each word of the query is among the `counted_words` of one passage at most, so shares add up.
CREATE MACRO _share(passages, words) AS
coalesce(list_sum([p.counted_words FOR p IN passages]) / nullif(words, 0), 0);

-- DuckDB sets aside room for every field each time that a struct is named, so sums get only these.
CREATE MACRO _counts(found) AS
[{'source': p.source, 'quoted': p.quoted, 'counted_words': p.counted_words} FOR p IN found.passages];

CREATE MACRO _shares(counts, words) AS [
    {'source': ranked.source, 'share': -ranked.minus_share}
    FOR ranked IN list_sort([
        {'minus_share': -_share([q FOR q IN counts IF q.source = s], words), 'source': s}
        FOR s IN list_distinct([q.source FOR q IN counts])
    ])
];

-- For a table with the column `found`: its other columns, and then those of a finding.
CREATE MACRO _summed(searches) AS TABLE
SELECT
    * EXCLUDE (found, counts, counted),
    _share(counts, counted) AS similarity,
    _share([q FOR q IN counts IF NOT q.quoted], counted) AS similarity_unquoted,
    found.passages,
    _shares(counts, counted) AS sources,
    found.words, found.left_out, found.searched, found.matches
FROM (
    SELECT *, _counts(found) AS counts, found.words AS counted
    FROM query_table(searches)
    WHERE found IS NOT NULL
);

-- One row: the finding of a text against the warehouse, as `check` gives it.
CREATE MACRO finding(
    text, among := NULL, template := NULL, min_words := 10, method := 'align', excluding := NULL,
    keep_references := false, author := NULL, pages := NULL
) AS TABLE
WITH _search AS (
    SELECT _check(
        _document(_text, NULL, author, pages),
        _settings(method, min_words, template, keep_references),
        among,
        excluding,
        -- The thesis's first step: the ten nearest documents by word lengths.
        CASE method WHEN 't9' THEN [
            _s.doc_id FOR _s IN list_sort(_by_method(_text, 'wordlen', NULL, among, excluding))[:10]
        ] END
    ) AS found
    FROM (SELECT text AS _text)
)
FROM _summed('_search');

-- The passages that a text takes from the warehouse, a row each.
CREATE MACRO passages(
    text, among := NULL, template := NULL, min_words := 10, method := 'align', excluding := NULL,
    keep_references := false, author := NULL
) AS TABLE
SELECT unnest(passages, max_depth := 2)
FROM finding(text, among, template, min_words, method, excluding, keep_references, author);

-- A row for each of a list of pairs, which is cheaper than a lateral join on their texts.
CREATE MACRO _comparisons(
    pairs, template := NULL, min_words := 10, method := 'align', keep_references := false
) AS TABLE
WITH _search AS (
    SELECT _compare(_pair.query, _pair.source, _given) AS found
    FROM (
        SELECT unnest(pairs) AS _pair, _settings(method, min_words, template, keep_references) AS _given
    )
)
FROM _summed('_search');

-- One row: the finding of one text against another, as `compare` gives it.
CREATE MACRO comparison(
    query, source, template := NULL, min_words := 10, method := 'align', keep_references := false
) AS TABLE
FROM _comparisons(
    [{'query': _document(query, NULL, NULL, NULL), 'source': _document(source, 'source', NULL, NULL)}],
    template, min_words, method, keep_references
);
