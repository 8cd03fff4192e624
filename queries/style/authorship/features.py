"""A text as the sequences of symbols whose n-grams carry its style."""

import re
from collections.abc import Sequence
from functools import cached_property
from itertools import pairwise
from typing import Literal, NamedTuple, TypeVar

import numpy as np

from ....core.hashing import hash_words
from ....core.intervals import covered
from ....core.kernel import Flags, Hashes, Ints
from ....core.unicode import normalise
from ....indexer.analysis import Utf8, split_words
from ....indexer.analysis.characters import code_points
from ....indexer.analysis.normalisation import SERBIAN_LATIN

Item = TypeVar("Item")

# `masked` hides the plain letters, which leaves marks, accents and the lengths of words. `tokens`
# are words and marks.
Layer = Literal["chars", "masked", "tokens", "words"]

_SERBIAN = re.compile("[ђћџЂЋЏ]")
_PLAIN_LETTERS = re.compile("[A-Za-zА-Яа-яΑ-Ωα-ω]")
_OPENING = re.compile(r"""(?<![^\s(\[])["']""")
_LINE_END = re.compile(r"\r\n?")
_WRAP = re.compile(r"(?<=[\w,;]) ?\n(?=\w)")


def tidy(text: str) -> str:
    """Drop what tells of the file and not of its author: wrapping, and Serbian's two alphabets."""
    text = _WRAP.sub(" ", _LINE_END.sub("\n", normalise("NFC", text))).strip()
    return text.translate(SERBIAN_LATIN) if _SERBIAN.search(text) else text


def is_curly(text: str) -> bool | None:
    """Whether most of its apostrophes and quotation marks are typographic. None if it has none."""
    curly, straight = (sum(map(text.count, marks)) for marks in ("‘’“”", "'\""))
    return curly > straight if curly + straight else None


def retyped(text: str) -> str:
    """With the other kind of those marks, as another word processor would have set them."""
    if is_curly(text):
        return text.translate(str.maketrans("‘’“”", "''\"\""))
    opened = _OPENING.sub(lambda mark: "“" if mark[0] == '"' else "‘", text)
    return opened.translate(str.maketrans("'\"", "’”"))


def cut(text: str, size: int) -> list[str]:
    """Equal pieces, as near to `size` characters as can be."""
    edges = np.linspace(0, len(text), max(1, round(len(text) / size)) + 1).astype(int)
    return [text[start:end] for start, end in pairwise(edges) if start < end]


def evenly(items: Sequence[Item], most: int) -> list[Item]:
    """At most so many of the items, spread over all of them."""
    count = min(most, len(items))
    return [items[(2 * n + 1) * len(items) // (2 * count)] for n in range(count)]


class WordsAndMarks(NamedTuple):
    hashes: Hashes
    is_word: Flags
    starts: Ints
    ends: Ints


class Piece:
    """A stretch of tidy text."""

    def __init__(self, text: str) -> None:
        self.text = text

    @cached_property
    def tokens(self) -> WordsAndMarks:
        """The words in lower case, and each mark between them."""
        words, points = split_words(Utf8.of([self.text])), code_points(self.text)
        word_starts, word_ends = words.offsets
        is_shown = ~np.strings.isspace(points.view("U1"))
        marks = np.flatnonzero(is_shown & ~covered(len(points), *words.offsets)).astype(np.int32)
        hashes = hash_words([word.lower() for word in words.spellings])[words.ids]
        starts = np.concatenate([word_starts, marks])
        order = np.argsort(starts)
        return WordsAndMarks(
            np.concatenate([hashes, points[marks].astype(np.uint64)])[order],
            order < len(words),
            starts[order],
            np.concatenate([word_ends, marks + 1])[order],
        )

    def symbols(self, layer: Layer) -> Hashes:
        if layer in ("chars", "masked"):
            text = _PLAIN_LETTERS.sub("*", self.text) if layer == "masked" else self.text
            return code_points(text).astype(np.uint64)
        hashes, is_word, *_ = self.tokens
        return hashes[is_word] if layer == "words" else hashes

    def spell(self, layer: Layer, at: int, n: int) -> str:
        """An n-gram of the characters or the tokens, as it is written here."""
        if layer == "chars":
            return self.text[at : at + n]
        written = self.text[self.tokens.starts[at] : self.tokens.ends[at + n - 1]]
        return " ".join(written.lower().split())


def commonest_words(pieces: Sequence[Piece], most: int) -> Hashes:
    every = np.concatenate([piece.symbols("words") for piece in pieces])
    words, counts = np.unique(every, return_counts=True)
    return words[np.argsort(-counts, kind="stable")[:most]]
