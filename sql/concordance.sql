-- Words in their context, and their counts. `unit` says what is one word: by default accents count, and case does not.

-- Every place of a pattern, with the words around it: `bank*`, `wom?n`, `not only *{1,4} but`, `(of the|in a)`.
CREATE MACRO concordance(
    pattern, among := all_documents(), context_words := 8, unit := 'word', as_written := true, within := 'document',
    sort := NULL
) AS TABLE
SELECT
    _h.name AS name, _h.doc_id AS doc_id, _h.pos AS pos,
    if(as_written, _written.before, _indexed.before) AS before,
    if(as_written, _written.match, _indexed.match) AS match,
    if(as_written, _written.after, _indexed.after) AS after,
    if(as_written, _written.start_char, NULL) AS start_char, if(as_written, _written.end_char, NULL) AS end_char,
    _bare.match AS ngram
FROM (
    -- Only the lines that a query reads are made, after its filters and its LIMIT.
    SELECT
        _h,
        _written_lines(_searcher(), _h.doc_id, _h.pos, _h.words, context_words) AS _written,
        _indexed_lines(_searcher(), _h.doc_id, _h.pos, _h.words, context_words) AS _indexed,
        _indexed_lines(_searcher(), _h.doc_id, _h.pos, _h.words, 0) AS _bare
    FROM (SELECT unnest(_hits(_searcher(), pattern, context_words, unit, within, sort, among)) AS _h)
)
WHERE as_written IS NOT NULL;

CREATE MACRO _cell(observed, expected) AS if(observed > 0 AND expected > 0, observed * ln(observed / expected), 0);

-- Dunning's log-likelihood ratio for a word that a part has `a` times and the whole `total` times, negative if that is few.
CREATE MACRO _g2(a, part, total, whole) AS sign(a - part / whole * total) * 2 * (
    _cell(a, part / whole * total)
    + _cell(part - a, part - part / whole * total)
    + _cell(total - a, total - part / whole * total)
    + _cell(whole - part - total + a, whole - part - total + part / whole * total)
);

-- The words that stand within a span of a word or pattern, by Dunning's log-likelihood ratio, with other scores.
CREATE MACRO collocates(word, span := 5, among := all_documents(), unit := 'word', within := 'document') AS TABLE
SELECT
    _n.word AS word, _n.together AS together, _g2(_n.together, _n.near, _n.occurrences, _n.words) AS score,
    _n.occurrences AS occurrences, log2(_n.together / _expected) AS pmi,
    14 + log2(2 * _n.together / (_n.hits + _n.occurrences)) AS log_dice,
    (_n.together - _expected) / sqrt(_n.together) AS t_score,
    (_n.together - _expected) / sqrt(_expected) AS z_score,
    log2(_n.together ** 3 / _expected) AS mi3,
    _n.on_left AS on_left, _n.together - _n.on_left AS on_right
FROM (
    SELECT _n, _n.near / _n.words * _n.occurrences AS _expected
    FROM (SELECT unnest(_neighbours(_searcher(), word, span, unit, within, among)) AS _n)
)
ORDER BY 3 DESC, 1;

-- How often a pattern occurs for each value of a column or a field, such as by := 'year'.
CREATE MACRO distribution(pattern, by := NULL, among := all_documents(), unit := 'word', within := 'document') AS TABLE
FROM (SELECT unnest(_distribution(_searcher(), pattern, unit, within, "by", among), recursive := true))
ORDER BY try_cast(grp AS DOUBLE), grp;

-- How often each word or n-gram occurs, in all or for each value of a column or a field.
CREATE MACRO frequencies(
    n := 1, by := NULL, among := all_documents(), min_count := 1, unit := 'word', within := 'document'
) AS TABLE
FROM (
    -- The `if` spares the NULL rows a copy each of `among`.
    SELECT unnest(
        if(_part IS NULL, NULL, _frequencies(_searcher(), _part, n, min_count, unit, within, "by", among)),
        max_depth := 2
    )
    -- A function gets 2,048 rows at once. With the rest NULL, one part is in memory at a time.
    FROM (
        SELECT unnest(list_resize([_part], 2048)) AS _part
        FROM (SELECT unnest(_frequency_parts(_searcher(), n, min_count, unit, within, "by", among)) AS _part)
    )
)
ORDER BY occurrences DESC, ngram, grp;

-- The words or n-grams that set some documents apart from others, by Dunning's log-likelihood ratio.
CREATE MACRO keyness(
    among, against := all_documents(), n := 1, min_count := 1, unit := 'word', within := 'document'
) AS TABLE
SELECT
    _c.ngram AS ngram, _c.here AS occurrences, _c.there AS occurrences_against,
    _g2(_c.here, _c.words_here, _c.here + _c.there, _c.words_here + _c.words_there) AS score,
    log2(greatest(_c.here, 0.5) / _c.words_here / (greatest(_c.there, 0.5) / _c.words_there)) AS log_ratio,
    1e6 * _c.here / _c.words_here AS per_million, 1e6 * _c.there / _c.words_there AS per_million_against
FROM (
    SELECT unnest(
        if(_part IS NULL, NULL, _contrasts(_searcher(), _part, n, min_count, unit, within, among, against))
    ) AS _c
    FROM (
        SELECT unnest(list_resize([_part], 2048)) AS _part
        FROM (SELECT unnest(_contrast_parts(_searcher(), n, min_count, unit, within, among, against)) AS _part)
    )
)
ORDER BY 4 DESC, 1;
