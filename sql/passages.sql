-- A check, step by step. Like `range`, a step gives rows after FROM and a list of them elsewhere,
-- and the next step takes that list. Inner names start with `_`, so that none hides a user's column.

CREATE MACRO _text(text, name := NULL, author := NULL, pages := NULL, title := NULL, url := NULL, sections := NULL) AS {
    'text': text, 'name': name, 'author': author, 'pages': pages,
    'language': NULL, 'is_submission': NULL, 'hand_in': NULL, 'is_trusted': NULL,
    'title': title, 'url': url, 'date': NULL, 'sections': sections
};

CREATE MACRO _options(
    method, min_words, template, keep_references, meaning, model, noisy,
    skip_sections := NULL, exclude_versions := NULL
) AS {
    'method': method, 'given_min_words': ifnull(min_words, NULL::BIGINT), 'template': template,
    'keep_references': ifnull(keep_references, NULL::BOOLEAN),
    'meaning': ifnull(meaning, NULL::BOOLEAN), 'model': model, 'noisy': ifnull(noisy, NULL::BOOLEAN),
    'skip_sections': skip_sections, 'exclude_versions': ifnull(exclude_versions, NULL::BOOLEAN)
};

-- A text with the options of a check, as its steps take them.
CREATE MACRO search(
    text, template := NULL, min_words := NULL, method := 'align', keep_references := false,
    author := NULL, pages := NULL, meaning := NULL, model := NULL, noisy := NULL, name := NULL,
    skip_sections := NULL, exclude_versions := NULL, title := NULL, url := NULL, sections := NULL
) AS {
    'query': _text(text, name, author, pages, title, url, sections),
    'source': NULL,
    'options': _options(method, min_words, template, keep_references, meaning, model, noisy, skip_sections, exclude_versions)
};

-- Step 1 of a check: the documents that are worth aligning with a text, and where in them to look.
CREATE MACRO candidates(search, among := all_documents(), excluding := NULL) AS
_candidates(_searcher(), search, among, excluding);

CREATE MACRO candidates(search, among := all_documents(), excluding := NULL) AS TABLE
SELECT unnest(candidates(search, among, excluding), max_depth := 2);

-- The same as flat rows, one for each place that is worth a look. It counts words.
CREATE MACRO seeds(search, among := all_documents(), excluding := NULL) AS TABLE
SELECT doc_id, source, unnest(hints, recursive := true) FROM candidates(search, among, excluding);

-- Step 2: the matches of a text with each of a list of candidates, which need only a `doc_id`.
-- They are weighed by what the documents `among` hold.
CREATE MACRO align(search, candidates, among := all_documents(), excluding := NULL) AS
_align(_searcher(), search, cast_to_type(candidates, candidates(NULL)), among, excluding);

CREATE MACRO align(search, candidates, among := all_documents(), excluding := NULL) AS TABLE
SELECT unnest(align(search, candidates, among, excluding), max_depth := 2);

-- Matches that a user has made need not have every column.
CREATE MACRO _as_matches(matches) AS cast_to_type(matches, align(NULL, NULL));

-- Meaning, step 1: the stored windows that are nearest to those of a text that its matches leave open.
CREATE MACRO similar_windows(search, matches := [], among := all_documents(), excluding := NULL) AS
_similar_windows(_searcher(), search, _as_matches(matches), among, excluding);

CREATE MACRO similar_windows(search, matches := [], among := all_documents(), excluding := NULL) AS TABLE
SELECT unnest(similar_windows(search, matches, among, excluding), max_depth := 2);

-- Meaning, step 2: of a list of windows, the regions whose words answer best to the text's.
CREATE MACRO align_words(search, windows) AS _align_words(_searcher(), search, windows);

CREATE MACRO align_words(search, windows) AS TABLE
SELECT unnest(align_words(search, windows), max_depth := 2);

-- Meaning, step 3: the matches that the sentence encoder finds in regions, joined with those of words.
CREATE MACRO align_sentences(search, regions, matches := [], among := all_documents(), excluding := NULL) AS
_align_sentences(_searcher(), search, regions, _as_matches(matches), among, excluding);

CREATE MACRO align_sentences(search, regions, matches := [], among := all_documents(), excluding := NULL) AS TABLE
SELECT unnest(align_sentences(search, regions, matches, among, excluding), max_depth := 2);

-- Step 3: of a list of matches, the best for each stretch of the text, with its rivals in `also_in`.
CREATE MACRO best_matches(search, matches) AS _best_matches(search, _as_matches(matches));

CREATE MACRO best_matches(search, matches) AS TABLE
SELECT unnest(best_matches(search, matches), max_depth := 2);

-- Step 4: a list of best matches as passages, with offsets, texts, quotation and citation.
CREATE MACRO describe_matches(search, best) AS
_describe_matches(_searcher(), search, cast_to_type(best, best_matches(NULL, NULL)));

CREATE MACRO describe_matches(search, best) AS TABLE
SELECT unnest(describe_matches(search, best), max_depth := 2);

-- The passages that a text takes from the warehouse, a row each.
CREATE MACRO passages(
    text, among := all_documents(), template := NULL, min_words := NULL, method := 'align',
    excluding := NULL, keep_references := false, author := NULL,
    meaning := NULL, model := NULL, noisy := NULL,
    skip_sections := NULL, exclude_versions := NULL, title := NULL, url := NULL, sections := NULL
) AS TABLE
SELECT unnest(
    _passages(
        _searcher(),
        search(
            text, template, min_words, method, keep_references, author, NULL, meaning, model, noisy, NULL,
            skip_sections, exclude_versions, title, url, sections
        ),
        among, excluding
    ),
    max_depth := 2
);

-- Each quotation of a text, with its place in the warehouse and how it differs from that.
CREATE MACRO quotations(text, among := all_documents(), excluding := NULL, author := NULL, pages := NULL) AS TABLE
SELECT unnest(_quotations(_searcher(), _text(text, NULL, author, pages), among, excluding), max_depth := 2);

-- The same as a list for each of a list of queries, each with its own `excluding`.
CREATE MACRO _quotations_of(queries) AS TABLE
SELECT _quotations(_searcher(), _one.query, all_documents(), _one.excluding) AS found
FROM (SELECT unnest(queries) AS _one);

-- Each word of the query is among the `counted_words` of one passage at most, so shares add up.
CREATE MACRO _share(passages, words) AS
coalesce(list_sum([p.counted_words FOR p IN passages]) / nullif(words, 0), 0);

-- DuckDB sets aside room for every field each time that a struct is named, so sums get only these.
CREATE MACRO _counts(found) AS [
    {
        'counted_words': p.counted_words, 'kind': p.kind, 'excused': p.excused, 'common': p.common,
        'cited': p.cited AND (p.miscited_as IS NULL OR len(p.also_in) > 0), 'closeness': p.closeness
    }
    FOR p IN found.passages
];

CREATE MACRO _of_kind(counts, words, kind) AS _share([q FOR q IN counts IF q.kind = kind], words);

-- How much a word of a passage says: more the closer the copy, and less where it has credit.
CREATE MACRO _weight(p) AS
if(p.kind = 'translated', 0.5, 0.1 + 0.9 * p.closeness * p.closeness)
* if(p.excused, 0.1, 1) * if(p.cited, 0.5, 1) * if(p.common, 0.1, 1);

-- For a table with the column `found`: its other columns, and then those of a finding.
CREATE MACRO _summed(described) AS TABLE
SELECT
    * EXCLUDE (found, counts, counted),
    _share(counts, counted) AS similarity,
    _share([q FOR q IN counts IF NOT q.excused], counted) AS similarity_unquoted,
    found.* EXCLUDE (similarity_stock, similarity_same_author, sections, excluded_versions, stock_sources, quotations, quoted_sources),
    _share([q FOR q IN counts IF NOT (q.excused OR q.cited)], counted) AS similarity_uncredited,
    {
        'verbatim': _of_kind(counts, counted, 'verbatim'),
        'edited': _of_kind(counts, counted, 'edited'),
        'summary': _of_kind(counts, counted, 'summary'),
        'rewritten': _of_kind(counts, counted, 'rewritten'),
        'translated': _of_kind(counts, counted, 'translated')
    } AS similarity_by_kind,
    _share([{'counted_words': q.counted_words * _weight(q)} FOR q IN counts], counted) AS evidence,
    found.similarity_stock, found.similarity_same_author, found.sections, found.excluded_versions, found.stock_sources,
    found.quotations, found.quoted_sources
FROM (
    SELECT *, _counts(found) AS counts, found.words AS counted
    FROM query_table(described)
    WHERE found IS NOT NULL
);

-- A finding for each search `_s` in a table, which leaves out the documents `_x`.
CREATE MACRO _findings(searches, among := all_documents()) AS TABLE
WITH _described AS (SELECT _finding(_searcher(), _s, among, _x) AS found FROM query_table(searches))
FROM _summed('_described');

-- One row: the finding of a text against the warehouse, as `check` gives it.
CREATE MACRO finding(
    text, among := all_documents(), template := NULL, min_words := NULL, method := 'align',
    excluding := NULL, keep_references := false, author := NULL, pages := NULL,
    meaning := NULL, model := NULL, noisy := NULL, name := NULL,
    skip_sections := NULL, exclude_versions := NULL, title := NULL, url := NULL, sections := NULL
) AS TABLE
WITH _asked AS (
    SELECT
        search(
            text, template, min_words, method, keep_references, author, pages, meaning, model, noisy, name,
            skip_sections, exclude_versions, title, url, sections
        ) AS _s,
        excluding::BIGINT[] AS _x
)
FROM _findings('_asked', among);

-- The same for each of a list of queries, each with its own `excluding`.
CREATE MACRO _checks(
    queries, template := NULL, min_words := NULL, method := 'align', keep_references := false,
    meaning := NULL, model := NULL, noisy := NULL, skip_sections := NULL, exclude_versions := NULL
) AS TABLE
WITH _asked AS (
    SELECT {'query': _one.query, 'source': NULL, 'options': _given} AS _s, _one.excluding AS _x
    FROM (
        SELECT
            unnest(queries) AS _one,
            _options(method, min_words, template, keep_references, meaning, model, noisy, skip_sections, exclude_versions) AS _given
    )
)
FROM _findings('_asked');

-- A finding for each of a list of pairs, which is cheaper than a lateral join on their texts.
CREATE MACRO _comparisons(
    pairs, template := NULL, min_words := NULL, method := 'align', keep_references := false,
    meaning := NULL, model := NULL, noisy := NULL, skip_sections := NULL, exclude_versions := NULL
) AS TABLE
WITH _asked AS (
    SELECT {'query': _pair[1], 'source': _pair[2], 'options': _given} AS _s, NULL::BIGINT[] AS _x
    FROM (
        SELECT
            unnest(pairs) AS _pair,
            _options(method, min_words, template, keep_references, meaning, model, noisy, skip_sections, exclude_versions) AS _given
    )
)
FROM _findings('_asked');

-- One row: the finding of one text against another, as `compare` gives it.
CREATE MACRO comparison(
    query, source, template := NULL, min_words := NULL, method := 'align', keep_references := false,
    meaning := NULL, model := NULL, noisy := NULL, skip_sections := NULL, exclude_versions := NULL
) AS TABLE
FROM _comparisons(
    [[_text(query), _text(source, 'source')]], template, min_words, method, keep_references,
    meaning, model, noisy, skip_sections, exclude_versions
);
