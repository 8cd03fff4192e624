-- Who wrote a text. The known texts are the documents that have an author.

CREATE MACRO _training(method, among, n, profile, piece) AS {
    'among': ifnull(among, []::BIGINT[]), 'method': method,
    'tuning': {
        'n': ifnull(n, NULL::BIGINT), 'profile': ifnull(profile, NULL::BIGINT),
        'piece': ifnull(piece, NULL::BIGINT)
    }
};

-- One row: the likeliest author of a text, whether that is decided, and whether `claimed` wrote it.
CREATE MACRO attribute(
    text, method := 'ensemble', among := all_documents(), n := NULL, profile := NULL,
    piece := NULL, held_out := NULL, claimed := NULL
) AS TABLE
SELECT _v.*
FROM (SELECT unnest(_verdict(_searcher(), _training(method, among, n, profile, piece), text, held_out, claimed)) AS _v);

-- Every author's score for a text, from a method and from each voter that it combines.
CREATE MACRO author_scores(
    text, method := 'ensemble', among := all_documents(), n := NULL, profile := NULL,
    piece := NULL, held_out := NULL
) AS TABLE
SELECT
    _s.voter,
    row_number() OVER (PARTITION BY _s.voter ORDER BY _s.score DESC, _s.author) AS rank,
    _s.author,
    _s.score
FROM (SELECT unnest(_author_scores(_searcher(), _training(method, among, n, profile, piece), text, held_out)) AS _s)
ORDER BY 1, 2;

-- A guess for each known document, made without its work. `words` tries excerpts of that length.
CREATE MACRO attribution_trials(
    method := 'ensemble', among := all_documents(), n := NULL, profile := NULL, piece := NULL,
    words := NULL
) AS TABLE
SELECT unnest(_attribution_trials(_searcher(), _training(method, among, n, profile, piece), words), recursive := true);

-- The thesis's index of an author, from a text's distances to that author's texts and to the
-- others'. The lower, the nearer.
CREATE MACRO rank_index(own, others, depth := NULL) AS _rank_index(own, others, depth);

-- The thesis's vote from the same two lists: from -1, for the others, to 1, for the author.
CREATE MACRO rank_vote(own, others, depth := NULL) AS _rank_vote(own, others, depth);

-- The thesis's Bayesian index from the same two lists: the probability of the author.
CREATE MACRO rank_posterior(own, others, alpha := 0.237, beta := 0.501) AS
_rank_posterior(own, others, alpha, beta);

-- The share of each word length and of each letter in a text.
CREATE MACRO distributions(text) AS TABLE
SELECT unnest(_distributions(text), recursive := true);

-- The share of each word length and of each letter in each author's texts.
CREATE MACRO author_distributions(among := all_documents()) AS TABLE
SELECT unnest(_author_distributions(_searcher(), among), recursive := true);

-- The known documents and a list of other texts as points, near together where their styles are.
CREATE MACRO style_map(texts := [], among := all_documents()) AS TABLE
SELECT unnest(_style_map(_searcher(), texts, among), recursive := true);
