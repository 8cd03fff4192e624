-- What each column of the views holds. The views and macros are described where they are made.

COMMENT ON COLUMN documents.doc_id IS 'Follows from the name, and joins the views';
COMMENT ON COLUMN documents.name IS 'The absolute path, or PREFIX/ and the path under the folder';
COMMENT ON COLUMN documents.author IS 'As it is shown: the label, or the name in a platform''s export';
COMMENT ON COLUMN documents.authors IS 'The people who wrote it. A group or an anonymous name is none';
COMMENT ON COLUMN documents.hand_in IS 'What a platform''s export says of it: student, group and ids';
COMMENT ON COLUMN documents.language IS 'The ISO 639 code';
COMMENT ON COLUMN documents.chars IS 'The length of the text, in code points';
COMMENT ON COLUMN documents.words IS 'The number of words';
COMMENT ON COLUMN documents.indexed_at IS 'When this version of the text came in, in UTC';
COMMENT ON COLUMN documents.first_indexed_at IS 'When this name first came, in UTC';
COMMENT ON COLUMN documents.metadata IS 'Labels, as a map of texts: metadata[''year'']';
COMMENT ON COLUMN documents.fields IS 'A row''s other columns, with their names and types: fields.priority > 9';
COMMENT ON COLUMN documents.path IS 'Where it was read from, with links resolved';
COMMENT ON COLUMN documents.pages IS 'The offset at which each page starts, if it has pages';
COMMENT ON COLUMN documents.title IS 'From its labels or row, else from its file';
COMMENT ON COLUMN documents.url IS 'Likewise. A DOI is given as its address';
COMMENT ON COLUMN documents.date IS 'Likewise, as it was written: as_date(date) compares it';
COMMENT ON COLUMN documents.sections IS 'Those that its markup gives: title, level, start, end and kind';

COMMENT ON COLUMN texts.doc_id IS 'The document';
COMMENT ON COLUMN texts.text IS 'The text as read. Offsets count its code points from 0';

COMMENT ON COLUMN tokens.doc_id IS 'The document';
COMMENT ON COLUMN tokens.pos IS 'The word''s place in the document, from 0';
COMMENT ON COLUMN tokens.word IS 'The word as written, in lower case';
COMMENT ON COLUMN tokens.stem IS 'Its stem, in the document''s language';
COMMENT ON COLUMN tokens.start_char IS 'Its first code point, from 0';
COMMENT ON COLUMN tokens.end_char IS 'The code point after its last';
COMMENT ON COLUMN tokens.term IS 'The normalised word, which exact matching compares';
COMMENT ON COLUMN tokens.is_content IS 'False for a stop word';

COMMENT ON COLUMN vocabulary.stem IS 'A stem';
COMMENT ON COLUMN vocabulary.occurrences IS 'The words that have it';
COMMENT ON COLUMN vocabulary.documents IS 'The documents that have it';

COMMENT ON COLUMN codes.doc_id IS 'The document';
COMMENT ON COLUMN codes.wordlen IS 'A digit per word: its length, at most 9';
COMMENT ON COLUMN codes.t9 IS 'A digit per character: its key on a phone';

COMMENT ON COLUMN phrases.phrase IS 'Two stems that follow each other once the stop words are gone';
COMMENT ON COLUMN phrases.doc_id IS 'The document';
COMMENT ON COLUMN phrases.occurrences IS 'How often the document has it';

COMMENT ON COLUMN suffixes.segment IS 'The segment. Each has a suffix array of its own';
COMMENT ON COLUMN suffixes.suffix_rank IS 'The suffix''s place in that array';
COMMENT ON COLUMN suffixes.doc_id IS 'The document in which it starts';
COMMENT ON COLUMN suffixes.pos IS 'The word at which it starts';
COMMENT ON COLUMN suffixes.lcp IS 'The words that it shares with the suffix before it';

COMMENT ON COLUMN windows.doc_id IS 'The document.';
COMMENT ON COLUMN windows.pos IS 'The window''s first word, counted from 0.';
COMMENT ON COLUMN windows.signs IS 'The signs of the sum of its words'' vectors, in hexadecimal.';

COMMENT ON COLUMN changes."commit" IS 'Its number, which only grows';
COMMENT ON COLUMN changes.committed_at IS 'In UTC';
COMMENT ON COLUMN changes.name IS 'The document''s name. NULL if its author was erased';
COMMENT ON COLUMN changes.doc_id IS 'Joins documents, unless it has been removed';
COMMENT ON COLUMN changes.change IS 'added, changed, relabelled or removed';
