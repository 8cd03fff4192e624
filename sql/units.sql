-- Veljković's similarity of sentences, paragraphs and chapters.

-- Within a struct, a number in quotes is taken for one only if something gives it that type.
CREATE MACRO _measure(unit, weight, power, n, synonyms, stop_words) AS {
    'unit': unit, 'weight': weight, 'power': ifnull(power, NULL::DOUBLE), 'n': ifnull(n, NULL::BIGINT),
    'synonyms': synonyms, 'stop_words': stop_words
};

-- Each sentence, paragraph or chapter of a text, scored from 0 to 1 by the runs of stems that it
-- shares with a stored one.
CREATE MACRO unit_scores(
    text, unit := 'sentence', weight := 'poly', aggregate := 'best', power := 2, n := 1,
    synonyms := NULL, stop_words := NULL, among := all_documents(), excluding := NULL
) AS TABLE
SELECT unnest(
    _unit_scores(
        _searcher(), if(n IS NULL, NULL, text), _measure(unit, weight, power, n, synonyms, stop_words),
        aggregate, among, excluding
    ),
    recursive := true
);

-- The mean of `unit_scores` over the uncited units of a text, or NULL if it has none.
CREATE MACRO document_score(
    text, unit := 'sentence', weight := 'poly', aggregate := 'best', power := 2, n := 1,
    synonyms := NULL, stop_words := NULL, among := all_documents(), excluding := NULL
) AS
list_avg([
    _unit.score
    FOR _unit IN _unit_scores(
        _searcher(), if(n IS NULL, NULL, text), _measure(unit, weight, power, n, synonyms, stop_words),
        aggregate, among, excluding
    )
    IF _unit.counted
]);

-- The Dice coefficient of two texts' sets of stems, without stop words.
CREATE MACRO dice(a, b, language := NULL, synonyms := NULL, stop_words := NULL) AS
_dice(a, b, language, synonyms, stop_words);
