-- Changes of style within one text.

CREATE MACRO _style_share(passages, words) AS
coalesce(list_sum([p.words FOR p IN passages]) / nullif(words, 0), 0);

-- One row: a text held against its own style, as `echoline intrinsic` gives it, with its curve.
CREATE MACRO style_finding(
    text, method := 'interruption', threshold := NULL, pages := NULL, language := NULL
) AS TABLE
SELECT
    _style_share(found.passages, found.words) AS similarity,
    _style_share([q FOR q IN found.passages IF NOT q.quoted], found.words) AS similarity_unquoted,
    found.*
FROM (SELECT _style_changes(text, method, threshold, pages, language) AS found)
WHERE found IS NOT NULL;

-- A row per passage in another style than the rest of a text: a reason to look, and no more.
CREATE MACRO intrinsic(text, method := 'interruption', threshold := NULL) AS TABLE
SELECT unnest(passages, max_depth := 2) FROM style_finding(text, method, threshold);

-- How far the style departs from a text's own along it, and the level at which that is reported.
CREATE MACRO style_curve(text, method := 'interruption', threshold := NULL) AS TABLE
SELECT unnest(curve, max_depth := 2), level FROM style_finding(text, method, threshold);
