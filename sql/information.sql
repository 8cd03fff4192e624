-- Entropy, divergence, keywords and concepts. A text that is too short gives NULL, or no rows.

-- A text's entropy by each estimator; with a reference, also its cross entropy and divergence.
CREATE MACRO entropy_estimates(
    text, reference := NULL, unit := 'char', method := NULL, whole := false
) AS TABLE
SELECT unnest(_entropy(text, unit, whole, false, reference, method), recursive := true);

-- The rows of entropy_estimates for ever longer beginnings of a text, up to the whole of it.
CREATE MACRO entropy_convergence(
    text, reference := NULL, unit := 'char', method := NULL, whole := false
) AS TABLE
SELECT unnest(_entropy(text, unit, whole, true, reference, method), recursive := true);

-- A text's entropy, in bits per symbol.
CREATE MACRO text_entropy(text, unit := 'char', method := 'conditional') AS
_entropy(if(method IS NULL, NULL, text), unit, false, false, NULL, method)[1].bits_per_symbol;

-- The bits per symbol that a text costs when it is predicted from a reference.
CREATE MACRO cross_entropy(
    text, reference, unit := 'char', method := 'conditional', whole := false
) AS
_entropy(if(method IS NULL, NULL, text), unit, whole, false, reference, method)[1].cross_entropy;

-- The Kullback-Leibler divergence of a text from a reference, in bits per symbol.
CREATE MACRO divergence(text, reference, unit := 'char', method := 'conditional', whole := false) AS
_entropy(if(method IS NULL, NULL, text), unit, whole, false, reference, method)[1].divergence;

-- For each n, the entropy of a text's n-grams, and what the last symbol adds to those before it.
CREATE MACRO block_entropies(text, longest := 8, unit := 'char') AS TABLE
SELECT
    n,
    block_entropy,
    block_entropy - lag(block_entropy, 1, 0) OVER (ORDER BY n) AS conditional_entropy,
    blocks
FROM (SELECT unnest(_block_entropies(text, longest, unit), recursive := true))
ORDER BY n;

-- Per symbol, one more than the longest match that starts earlier in the text.
CREATE MACRO self_match_lengths(text, unit := 'char') AS _match_lengths_of(text, unit, NULL);

-- Per symbol, one more than the longest match in the reference.
CREATE MACRO cross_match_lengths(text, reference, unit := 'char') AS
CASE WHEN reference IS NOT NULL THEN _match_lengths_of(text, unit, reference) END;

-- Per block of n symbols, how many symbols later it next starts; NULL if it never does.
CREATE MACRO return_times(text, n, unit := 'char') AS _return_times(text, n, unit);

-- Per block of n symbols, the place from 1 at which it first starts in the reference, or NULL.
CREATE MACRO waiting_times(text, reference, n, unit := 'char') AS
_waiting_times(text, reference, n, unit);

CREATE MACRO _word_choice(language, stop_words, keep_stop_words) AS {
    'language': language, 'stop_words': ifnull(stop_words, NULL::VARCHAR[]),
    'keep_stop_words': ifnull(keep_stop_words, NULL::BOOLEAN)
};

CREATE MACRO _placed_keywords(text, k, parts, language, stop_words, keep_stop_words) AS TABLE
SELECT row_number() OVER (ORDER BY score DESC, word) AS rank, *
FROM (
    SELECT unnest(
        _keywords(text, _word_choice(language, stop_words, keep_stop_words), k, parts),
        recursive := true
    )
)
ORDER BY rank;

-- The words that gather in parts of a text, by the bits per word of text that they carry.
CREATE MACRO keywords(
    text, k := 20, parts := NULL, language := NULL, stop_words := NULL, keep_stop_words := false
) AS TABLE
SELECT * EXCLUDE (places)
FROM _placed_keywords(text, k, parts, language, stop_words, keep_stop_words)
ORDER BY rank;

-- One row with a text's concepts, their strengths, the autocorrelation and its exponent.
CREATE MACRO concept_space(
    text, k := 10, top_words := 10, window_words := 200, min_count := NULL, dimensions := NULL,
    language := NULL, stop_words := NULL, keep_stop_words := false
) AS TABLE
SELECT unnest(
    _concept_space(
        text, _word_choice(language, stop_words, keep_stop_words), window_words, min_count,
        k, top_words, dimensions
    ),
    recursive := true
);

-- A text's concepts: the words of each with the largest loadings, and its strength along the text.
CREATE MACRO concepts(
    text, k := 10, top_words := 10, window_words := 200, min_count := NULL, dimensions := NULL,
    language := NULL, stop_words := NULL, keep_stop_words := false
) AS TABLE
SELECT unnest(space.concepts, recursive := true)
FROM concept_space(
    text, k, top_words, window_words, min_count, dimensions, language, stop_words, keep_stop_words
) AS space;

-- How often each two words of a text meet within half a window, against what chance would give.
CREATE MACRO connectivity(
    text, window_words := 200, min_count := NULL,
    language := NULL, stop_words := NULL, keep_stop_words := false
) AS TABLE
SELECT unnest(
    _connectivity(text, _word_choice(language, stop_words, keep_stop_words), window_words, min_count),
    recursive := true
);
