-- Every document against every other.

-- Pairs have no mosaics. As for any parameter whose default is not NULL, NULL gives nothing.
CREATE MACRO _pair_options(min_words, template, keep_references, meaning, model, noisy) AS
_options(if(min_words IS NULL, NULL, 'align'), min_words, template, keep_references, meaning, model, noisy);

-- A row for each two documents that share passages.
CREATE MACRO _linked(options, is_streamed, among, against, excluding, min_share := 0.0) AS TABLE
SELECT unnest(_links(_searcher(), _searcher(), _block, min_share), max_depth := 2)
-- A function gets 2,048 rows at once. With the rest NULL, one block is in memory at a time.
FROM (
    SELECT unnest(list_resize([_block], 2048)) AS _block
    FROM (SELECT unnest(_blocks_to_link(_searcher(), options, is_streamed, among, against, excluding)) AS _block)
);

-- Every passage that a document in `among` shares with another in `against`, with both places.
CREATE MACRO shared_passages(
    among := all_documents(), against := all_documents(), min_words := 10, template := NULL,
    excluding := NULL, keep_references := false, meaning := NULL, model := NULL, noisy := NULL
) AS TABLE
SELECT
    a, ifnull(_p.a.start, _p.b.other_start) AS a_start, ifnull(_p.a.end, _p.b.other_end) AS a_end,
    b, ifnull(_p.b.start, _p.a.other_start) AS b_start, ifnull(_p.b.end, _p.a.other_end) AS b_end,
    ifnull(_p.a.kind, _p.b.kind) AS kind, ifnull(_p.a.words, _p.b.words) AS words,
    ifnull(_p.a.words / a_total, 0) AS a_share, ifnull(_p.b.words / b_total, 0) AS b_share,
    ifnull(_p.a.quoted, true) AND ifnull(_p.b.quoted, true) AS quoted,
    ifnull(_p.a.common, true) AND ifnull(_p.b.common, true) AS common,
    same_author, greatest(_p.a.crowd, _p.b.crowd) AS crowd
FROM (
    SELECT a, b, a_total, b_total, same_author, unnest(passages) AS _p
    FROM _linked(
        _pair_options(min_words, template, keep_references, meaning, model, noisy),
        true, among, against, excluding
    )
);

CREATE MACRO _words(sides) AS ifnull(list_sum([s.words FOR s IN sides]), 0);

CREATE MACRO _evidence(sides, total) AS
_share([{'counted_words': s.words * _weight(s)} FOR s IN sides], total);

CREATE MACRO _pairs(
    min_words := 10, among := all_documents(), template := NULL, excluding := NULL,
    keep_references := false, meaning := NULL, model := NULL, noisy := NULL, min_share := 0.0
) AS TABLE
WITH _sides AS (
    SELECT
        * EXCLUDE passages,
        [p.a FOR p IN passages IF p.a IS NOT NULL] AS of_a,
        [p.b FOR p IN passages IF p.b IS NOT NULL] AS of_b
    FROM _linked(
        _pair_options(min_words, template, keep_references, meaning, model, noisy),
        false, among, among, excluding, min_share
    )
),
_shares AS MATERIALIZED (
    SELECT
        * EXCLUDE (of_a, of_b),
        ifnull(_words(of_a) / nullif(a_total, 0), 0) AS a_share,
        ifnull(_words(of_b) / nullif(b_total, 0), 0) AS b_share,
        list_bool_and([s.quoted FOR s IN of_a || of_b]) AS quoted,
        list_bool_and([s.common FOR s IN of_a || of_b]) AS common,
        nullif(list_min([ifnull(s.crowd, 0) FOR s IN of_a || of_b]), 0) AS crowd,
        if(own, 0, greatest(_evidence(of_a, a_total), _evidence(of_b, b_total))) AS evidence
    FROM _sides
    WHERE greatest(a_share, b_share) >= min_share
),
_firsts AS (
    SELECT unnest(_components(list({'a': a, 'b': b})), recursive := true)
    FROM _shares WHERE NOT (common OR own)
),
_peaks AS (
    SELECT _shares.*, _firsts.b AS component, max(evidence) OVER (PARTITION BY component) AS peak
    FROM _shares LEFT JOIN _firsts ON _shares.a = _firsts.a AND NOT (common OR own)
)
SELECT
    a, b, a_share, b_share,
    if(component IS NULL, NULL, dense_rank() OVER (ORDER BY component IS NULL, peak DESC, component)) AS cluster,
    same_author, quoted, common, evidence, a_author, b_author, crowd, a_matches, b_matches
FROM _peaks
ORDER BY component IS NULL, round(evidence, 6) DESC, greatest(a_share, b_share) DESC, a, b;

-- Every two documents that share passages, with the share of each, and their cluster.
CREATE MACRO pairs(
    min_words := 10, among := all_documents(), template := NULL, excluding := NULL,
    keep_references := false, meaning := NULL, model := NULL, noisy := NULL, min_share := 0.0
) AS TABLE
SELECT * EXCLUDE (a_matches, b_matches)
FROM _pairs(min_words, among, template, excluding, keep_references, meaning, model, noisy, min_share);

-- The finding of one side of a pair.
CREATE MACRO _side_finding(search, matches, theirs, doc_id) AS TABLE
WITH _described AS (SELECT _describe_side(_searcher(), search, matches, theirs, doc_id) AS found)
FROM _summed('_described');

-- The text that most documents hold, as a small part of each. `pairs` leaves it out.
CREATE MACRO templates(min_words := 10, among := all_documents(), excluding := NULL) AS TABLE
SELECT unnest(_templates(_searcher(), min_words, among, excluding), recursive := true);
