-- Every document against every other.

CREATE MACRO _pairs(
    min_words := 10, among := all_documents(), template := NULL, excluding := NULL,
    keep_references := false, meaning := NULL, model := NULL, noisy := NULL, jobs := NULL, scheduler := NULL
) AS TABLE
WITH links AS (
    SELECT
        unnest(
            _links(
                _searcher(), _options('align', min_words, template, keep_references, meaning, model, noisy),
                among, excluding, jobs, scheduler
            ),
            max_depth := 2
        )
),
sides AS (
    SELECT
        *, list_max([s.holds FOR s IN sources]) AS share, query < source AS is_from_a,
        list_any_value([s.author FOR s IN sources]) AS source_author
    FROM _summed('links')
),
joined AS (
    SELECT
        least(query, source) AS a,
        greatest(query, source) AS b,
        max(share) FILTER (is_from_a) AS a_share,
        max(share) FILTER (NOT is_from_a) AS b_share,
        component,
        same_author,
        bool_and(list_bool_and([p.quoted FOR p IN passages])) FILTER (share > 0) AS quoted,
        bool_and(list_bool_and([p.common FOR p IN passages])) AS common,
        max(evidence) AS evidence,
        max(source_author) FILTER (NOT is_from_a) AS a_author,
        max(source_author) FILTER (is_from_a) AS b_author,
        list(sides ORDER BY query) AS findings
    FROM sides
    GROUP BY a, b, component, same_author
),
peaks AS (SELECT *, max(evidence) OVER (PARTITION BY component) AS peak FROM joined)
SELECT
    a, b, a_share, b_share,
    if(component IS NULL, NULL, dense_rank() OVER (ORDER BY component IS NULL, peak DESC, component)) AS cluster,
    same_author, quoted, common, evidence, a_author, b_author, findings
FROM peaks
ORDER BY component IS NULL, round(evidence, 6) DESC, greatest(a_share, b_share) DESC, a, b;

-- Every two documents that share passages, with the share of each, and their cluster.
CREATE MACRO pairs(
    min_words := 10, among := all_documents(), template := NULL, excluding := NULL,
    keep_references := false, meaning := NULL, model := NULL, noisy := NULL
) AS TABLE
SELECT * EXCLUDE findings
FROM _pairs(min_words, among, template, excluding, keep_references, meaning, model, noisy);

-- The text that most documents hold, as a small part of each. `pairs` leaves it out.
CREATE MACRO templates(min_words := 10, among := all_documents(), excluding := NULL) AS TABLE
FROM (SELECT unnest(_templates(_searcher(), min_words, among, excluding), recursive := true))
ORDER BY documents DESC, words DESC, text;
