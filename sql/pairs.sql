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
    SELECT *, similarity AS share, query < source AS is_from_a FROM _summed('links')
),
joined AS (
    SELECT
        least(query, source) AS a,
        greatest(query, source) AS b,
        -- As with `compare`, a summary is found from its own side only.
        coalesce(max(share) FILTER (is_from_a), 0) AS a_share,
        coalesce(max(share) FILTER (NOT is_from_a), 0) AS b_share,
        component,
        same_author,
        bool_and(list_bool_and([p.quoted FOR p IN passages])) AS quoted,
        list(sides ORDER BY query) AS findings
    FROM sides
    GROUP BY a, b, component, same_author
),
peaks AS (SELECT *, max(greatest(a_share, b_share)) OVER (PARTITION BY component) AS peak FROM joined)
SELECT
    a, b, a_share, b_share, dense_rank() OVER (ORDER BY peak DESC, component) AS cluster,
    same_author, quoted, findings
FROM peaks
ORDER BY greatest(a_share, b_share) DESC, a, b;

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
