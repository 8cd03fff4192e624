-- Passages that a text shares with its sources, and what they add up to.

CREATE MACRO _document(text, name, author, pages) AS
{'text': text, 'name': name, 'author': author, 'pages': pages, 'language': NULL};

CREATE MACRO _settings(method, min_words, template, keep_references) AS
{'method': method, 'min_words': min_words, 'template': template, 'keep_references': keep_references};

-- Each word of the query is among the `counted_words` of one passage at most, so shares add up.
CREATE MACRO _share(passages, words) AS
coalesce(list_sum([p.counted_words FOR p IN passages]) / nullif(words, 0), 0);

CREATE MACRO _summed(found) AS {
    'similarity': _share(found.passages, found.words),
    'similarity_unquoted': _share([q FOR q IN found.passages IF NOT q.quoted], found.words),
    'passages': found.passages,
    'sources': [
        {'source': ranked.source, 'share': -ranked.minus_share}
        FOR ranked IN list_sort([
            {
                'minus_share': -_share([q FOR q IN found.passages IF q.source = s], found.words),
                'source': s
            }
            FOR s IN list_distinct([q.source FOR q IN found.passages])
        ])
    ],
    'words': found.words,
    'left_out': found.left_out,
    'searched': found.searched,
    'matches': found.matches
};

-- One row: the finding of a text against the warehouse, as `check` gives it.
CREATE MACRO finding(
    text, among := NULL, template := NULL, min_words := 10, method := 'align', excluding := NULL,
    keep_references := false, author := NULL, pages := NULL
) AS TABLE
SELECT unnest(_summed(found))
FROM (
    SELECT _check(
        _document(text, NULL, author, pages),
        _settings(method, min_words, template, keep_references),
        among,
        excluding,
        -- The thesis's first step: the ten nearest documents by word lengths.
        (
            SELECT list(doc_id) FROM sources(
                if(method = 't9', text, NULL), 10, 'wordlen', among := among, excluding := excluding
            )
        )
    ) AS found
)
WHERE found IS NOT NULL;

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
SELECT unnest(_summed(found))
FROM (
    SELECT _compare(_pair.query, _pair.source, _given) AS found
    FROM (
        SELECT unnest(pairs) AS _pair, _settings(method, min_words, template, keep_references) AS _given
    )
)
WHERE found IS NOT NULL;

-- One row: the finding of one text against another, as `compare` gives it.
CREATE MACRO comparison(
    query, source, template := NULL, min_words := 10, method := 'align', keep_references := false
) AS TABLE
FROM _comparisons(
    [{'query': _document(query, NULL, NULL, NULL), 'source': _document(source, 'source', NULL, NULL)}],
    template, min_words, method, keep_references
);
