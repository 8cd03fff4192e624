-- Exact search. Punctuation does not count. A macro with no `unit` compares terms, without case or accents.

-- Every place where the words of a phrase stand in a row, whatever their case and punctuation.
CREATE MACRO occurrences(phrase, context_words := 8, among := all_documents(), unit := 'word') AS TABLE
SELECT unnest(_occurrences(_searcher(), phrase, context_words, unit, among), recursive := true);

-- The word n-grams that two documents both have, with their counts, in the order of the first.
CREATE MACRO shared_ngrams(name_a, name_b, n := 5) AS TABLE
FROM (SELECT unnest(_shared_ngrams(_searcher(), name_a, name_b, n), recursive := true))
ORDER BY pos_a;

-- The word n-grams that several documents hold, the most widespread first. `starting` and `holding` take patterns.
CREATE MACRO ngrams(
    n, min_documents := 2, among := all_documents(), starting := NULL, holding := NULL,
    unit := 'word', within := 'document'
) AS TABLE
FROM (
    SELECT unnest(_ngrams(_searcher(), _block), max_depth := 2)
    -- A function gets 2,048 rows at once. With the rest NULL, one block is in memory at a time.
    FROM (
        SELECT unnest(list_resize([_block], 2048)) AS _block
        FROM (SELECT unnest(_ngram_blocks(_searcher(), n, min_documents, unit, within, among, starting, holding)) AS _block)
    )
)
ORDER BY documents DESC, occurrences DESC, ngram;

-- The passages that several documents hold, each as long as it can be without losing one of them.
CREATE MACRO repeats(min_words := 10, min_documents := 2, among := all_documents()) AS TABLE
FROM (SELECT unnest(_repeats(_searcher(), min_words, min_documents, among), max_depth := 2))
ORDER BY words DESC, documents DESC, name, start_char;

-- For each word of a text, the longest run from it that a document has too, and that document.
CREATE MACRO match_lengths(text, among := all_documents(), excluding := NULL) AS TABLE
SELECT unnest(_match_lengths(_searcher(), text, among, excluding), recursive := true);

-- The stretches of a text whose every run of so many words a document has too, with that document.
CREATE MACRO shared_runs(text, min_words := 8, among := all_documents(), excluding := NULL) AS TABLE
SELECT unnest(_shared_runs(_searcher(), text, min_words, among, excluding), recursive := true);

-- The edits that turn one text into another, in order: equal, replace, delete and insert.
CREATE MACRO word_diff(a, b) AS TABLE
SELECT unnest(_word_diff(a, b), recursive := true);
