-- Every place where the words of a phrase stand in a row, whatever their case and punctuation.
CREATE MACRO occurrences(phrase, context_words := 8) AS TABLE
FROM (SELECT unnest(_occurrences(phrase, context_words), recursive := true))
ORDER BY name, start_char;
