"""One text as flat arrays with an entry per word, and where its sentences start."""

import re
from abc import ABC, abstractmethod
from functools import cached_property

import numpy as np
import pyarrow as pa
import sentencex

from ...core.hashing import hash_words
from ...core.kernel import Flags, Floats, Hashes, Ints
from .characters import Utf8, code_points
from .lengths import Ruler, word_lengths
from .letters import Letters
from .lexicon import Lexicon, Stems, stems_in
from .tokenizer import split_words

# A Hangul syllable says as much as a few letters.
_FIRST_SYLLABIC, _LAST_SYLLABIC, _SYLLABLE_LETTERS = 0xAC00, 0xD7FF, 2.5
_USUAL_LETTERS = 4.5


class Analysed(ABC):
    """What matching needs of a text. A stored document reads its text and offsets only if asked."""

    text: str

    @abstractmethod
    def __len__(self) -> int: ...
    @abstractmethod
    def offsets(self, words: slice | Ints) -> tuple[Ints, Ints]: ...
    @abstractmethod
    def stems(self, language: str) -> Stems: ...
    @cached_property
    @abstractmethod
    def terms(self) -> Hashes: ...
    @cached_property
    @abstractmethod
    def letters(self) -> Letters: ...
    @cached_property
    @abstractmethod
    def ruler(self) -> Ruler: ...

    @cached_property
    def starts(self) -> Ints:
        return self.offsets(slice(None))[0]

    @cached_property
    def ends(self) -> Ints:
        return self.offsets(slice(None))[1]

    @cached_property
    def sizes(self) -> Floats:
        """Each word's, in letters. A part of a word is taken to be part of a usual one."""
        sizes = (self.ends - self.starts).astype(np.float32)
        if len(sizes) and not self.text.isascii():
            first = self.starts[0]
            initials = code_points(self.text[first : self.ends[-1]])[self.starts - first]
            sizes[(initials >= _FIRST_SYLLABIC) & (initials <= _LAST_SYLLABIC)] *= _SYLLABLE_LETTERS
            sizes[self.ruler.each(slice(None)) < 1] = _USUAL_LETTERS
        return sizes

    def opens(self, language: str, first: int, stop: int) -> Flags:
        """Which of some words open a sentence. A piece of the text is split once, when asked for.

        A blank line ends a sentence. A single line end does not, since it may be a hard wrap,
        unless the text has no punctuation.
        """
        if language not in self._sentences:
            self._sentences.setdefault(language, (np.zeros(len(self), np.bool_), set()))
        flags, pieces = self._sentences[language]
        for start in range(first - first % _PIECE, min(stop, len(flags)), _PIECE):
            if start not in pieces:
                end = start + _PIECE
                found = _split(self, language, max(0, start - _CONTEXT), end + _CONTEXT)
                flags[found[(start <= found) & (found < min(end, len(flags)))]] = True
                pieces.add(start)
        return flags[first:stop]

    @cached_property
    def _sentences(self) -> dict[str, tuple[Flags, set[int]]]:
        return {}


class Analysis(Analysed):
    def __init__(self, text: str) -> None:
        self.text, self._words = text, split_words(Utf8.of([text]))
        self.spellings, self.ids = self._words.spellings, self._words.ids
        self._stems: dict[str, Stems] = {}
        self._spelling_stems: dict[tuple[str, ...], Stems] = {}

    def __len__(self) -> int:
        return len(self.ids)

    @cached_property
    def lexicon(self) -> Lexicon:
        return Lexicon(self.spellings)

    def offsets(self, words: slice | Ints) -> tuple[Ints, Ints]:
        starts, ends = self._words.offsets
        return starts[words], ends[words]

    @cached_property
    def terms(self) -> Hashes:
        return hash_words(self.lexicon.terms).take(self.ids)

    @cached_property
    def lengths(self) -> Ints:
        return self.lexicon.lengths()[self.ids]

    @cached_property
    def letters(self) -> Letters:
        return Letters.of(pa.array(self.lexicon.terms, pa.string()), self.ids)

    @cached_property
    def ruler(self) -> Ruler:
        words = [] if self.text.isascii() else self.spellings
        return Ruler(self.ids, word_lengths(pa.array(words, pa.string())) if words else None)

    def spelling_stems(self, languages: tuple[str, ...]) -> Stems:
        """A row for each language, and a column for each spelling."""
        if languages not in self._spelling_stems:
            self._spelling_stems[languages] = stems_in(self.spellings, languages)
        return self._spelling_stems[languages]

    def stems(self, language: str) -> Stems:
        if language not in self._stems:
            some = next((one for one in [*self._spelling_stems] if language in one), (language,))
            rows = (column[some.index(language)] for column in self.spelling_stems(some))
            self._stems[language] = Stems(*(row.take(self.ids) for row in rows))
        return self._stems[language]


# The splitter ends no sentence inside quotation marks or brackets, so it is not shown them.
# Nor can it take lone surrogates, and a blank of several bytes makes it panic.
_HIDDEN = re.compile('["“”„«»「」『』()\\[\\]\ud800-\udfff]|\r(?=\n)|[^\\S\0-\x7f]')
_HIDDEN_ASCII = {point: " " for point in range(128) if _HIDDEN.match(chr(point))}
_BLANK_LINE = re.compile(r"\n\s*\n|\r\s*\r")

# Its time can grow with the square of a paragraph's length, so it is given pieces.
_PIECE, _CONTEXT = 256, 20  # words

# Where words have no spaces, a space between two long stretches ends a sentence or a clause.
_SPACED_CLAUSE = re.compile(
    "|".join(
        f" (?<=[{letters}]{{{least}}} ) *(?=[{letters}]{{{least}}})"
        for letters, least in (("\u0e01-\u0eff", 20), ("\u3041-\u30ff\u3400-\u9fff", 8))
    )
)
_PUNCTUATION, _LINE_END = re.compile("[.,;，、]"), re.compile("[\r\n]")
_UNPUNCTUATED = 40  # words with no mark, from which each line is a sentence


def sentence_starts(text: Analysed, language: str, first: int = 0, stop: int | None = None) -> Ints:
    """The positions from `first` up to `stop` of the words that open a sentence."""
    return first + text.opens(language, first, len(text) if stop is None else stop).nonzero()[0]


def _split(text: Analysed, language: str, first: int, stop: int) -> Ints:
    starts, ends = text.offsets(slice(first, stop))
    piece, offsets = text.text[starts[0] : ends[-1]], [0]
    if piece.isascii():  # ten times as fast
        piece = piece.translate(_HIDDEN_ASCII).replace("\r\n", " \n")
    else:
        offsets += (found.end() for found in _SPACED_CLAUSE.finditer(piece.replace("\u3000", " ")))
        piece = _HIDDEN.sub(" ", piece)
    piece = _BLANK_LINE.sub(lambda blank: "\n" * len(blank[0]), piece)
    offsets += (one["start_index"] for one in sentencex.get_sentence_boundaries(language, piece))
    if not any(offsets) and len(starts) >= _UNPUNCTUATED and not _PUNCTUATION.search(piece):
        offsets += (found.end() for found in _LINE_END.finditer(piece))
    return np.asarray(first + (starts - starts[0]).searchsorted(offsets))
