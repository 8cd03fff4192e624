-- Changes of style within one text.

CREATE MACRO _style_share(passages, words) AS
coalesce(list_sum([p.words FOR p IN passages]) / nullif(words, 0), 0);

-- One row: a text held against its own style, as `echoline intrinsic` gives it, with its curve.
CREATE MACRO style_finding(
    text, method := 'interruption', threshold := NULL, pages := NULL, language := NULL,
    meaning := NULL, model := NULL
) AS TABLE
SELECT
    _style_share(found.passages, found.words) AS similarity,
    _style_share([q FOR q IN found.passages IF NOT q.quoted], found.words) AS similarity_unquoted,
    found.*
FROM (SELECT _style_finding(text, method, threshold, pages, language, meaning, model) AS found)
WHERE found IS NOT NULL;

-- A row per passage in another style than the rest of a text: a reason to look, and no more.
CREATE MACRO intrinsic(text, method := 'interruption', threshold := NULL, meaning := NULL) AS TABLE
SELECT unnest(passages, max_depth := 2) FROM style_finding(text, method, threshold, meaning := meaning);

-- How far the style departs from a text's own along it, and the level at which that is reported.
CREATE MACRO style_curve(text, method := 'interruption', threshold := NULL, meaning := NULL) AS TABLE
SELECT unnest(curve, max_depth := 2), level FROM style_finding(text, method, threshold, meaning := meaning);

CREATE MACRO _reused(change, passages) AS least(1, coalesce(list_sum([
    greatest(0, least(p.query_end, change.query_end) - greatest(p.query_start, change.query_start))
    FOR p IN passages
]) / (change.query_end - change.query_start), 0));

-- One row: a text's changes of style held against the `passages` of its finding, and a note.
CREATE MACRO _style_check(text, passages, pages := NULL) AS TABLE
WITH _both AS (
    SELECT _style_finding(text, 'interruption', NULL, pages, NULL, NULL, NULL) AS _found, 
        passages::STRUCT(query_start BIGINT, query_end BIGINT)[] AS _reuses
)
SELECT
    _found.note AS style_note,
    [
        {
            'query_start': c.query_start, 'query_end': c.query_end, 'query_line': c.query_line,
            'query_page': c.query_page, 'words': c.words, 'score': c.score,
            'reused': _reused(c, _reuses), 'explained': _reused(c, _reuses) >= 0.5,
            'query_text': c.query_text
        }
        FOR c IN _found.passages
    ] AS style_changes
FROM _both WHERE _reuses IS NOT NULL;

-- A row per change of style in a text. One that a finding's `passages` do not explain may lack a source.
CREATE MACRO style_changes(text, passages) AS TABLE
SELECT unnest(style_changes, max_depth := 2) FROM _style_check(text, passages);
