"""Files to text, text to words and codes, words to a segment."""
