"""A text as the sequences of symbols whose n-grams carry its style."""

import re
import unicodedata
from collections.abc import Sequence
from functools import cached_property
from itertools import pairwise
from typing import Literal, NamedTuple, TypeVar

import numpy as np

from ...core.hashing import HALF, hash_pairs, hash_words
from ...core.kernel import Flags, Hashes, Ints
from ...indexer.analysis import Utf8, split_words
from .compression import code_points

Item = TypeVar("Item")

# `masked` hides the plain letters, which leaves marks, accents and the lengths of words. `tokens`
# are words and marks.
Layer = Literal["chars", "masked", "tokens", "words"]

_SERBIAN = re.compile("[ђћџЂЋЏ]")
_CYRILLIC = "абвгдђежзијклљмнњопрстћуфхцчџш"
_LATIN = "a b v g d đ e ž z i j k l lj m n nj o p r s t ć u f h c č dž š".split()
_TO_LATIN = str.maketrans(
    dict(zip(_CYRILLIC + _CYRILLIC.upper(), [*_LATIN, *map(str.capitalize, _LATIN)], strict=True))
)
_PLAIN_LETTERS = re.compile("[A-Za-zА-Яа-яΑ-Ωα-ω]")
_LINE_END = re.compile(r"\r\n?")
_WRAP = re.compile(r"(?<=[\w,;]) ?\n(?=\w)")


def tidy(text: str) -> str:
    """Drop what tells of the file and not of its author: wrapping, and Serbian's two alphabets."""
    text = _WRAP.sub(" ", _LINE_END.sub("\n", unicodedata.normalize("NFC", text))).strip()
    return text.translate(_TO_LATIN) if _SERBIAN.search(text) else text


def cut(text: str, size: int) -> list[str]:
    """Equal pieces, as near to `size` characters as can be."""
    edges = np.linspace(0, len(text), max(1, round(len(text) / size)) + 1).astype(int)
    return [text[start:end] for start, end in pairwise(edges) if start < end]


def evenly(items: Sequence[Item], most: int) -> list[Item]:
    """At most so many of the items, spread over all of them."""
    count = min(most, len(items))
    return [items[(2 * n + 1) * len(items) // (2 * count)] for n in range(count)]


def grams(symbols: Hashes, sizes: range) -> list[Hashes]:
    """For each n, the hash of the n-gram that starts at each symbol."""
    found = [symbols]
    for n in range(1, sizes[-1]):
        longer = hash_pairs(found[-1][:-1], symbols[n:])
        found.append(longer ^ longer >> HALF)
    return found[sizes[0] - 1 :]


class Tokens(NamedTuple):
    hashes: Hashes
    is_word: Flags
    starts: Ints
    ends: Ints


class Piece:
    """A stretch of tidy text."""

    def __init__(self, text: str) -> None:
        self.text = text

    @cached_property
    def tokens(self) -> Tokens:
        """The words in lower case, and each mark between them."""
        words, points = split_words(Utf8.of([self.text])), code_points(self.text)
        word_starts, word_ends = words.offsets
        edges = np.zeros(len(points) + 1, np.int32)
        edges[word_starts] += 1
        edges[word_ends] -= 1
        is_shown = ~np.strings.isspace(points.view("U1"))
        marks = np.flatnonzero((edges.cumsum()[:-1] == 0) & is_shown).astype(np.int32)
        hashes = hash_words([word.lower() for word in words.spellings])[words.ids]
        starts = np.concatenate([word_starts, marks])
        order = np.argsort(starts)
        return Tokens(
            np.concatenate([hashes, points[marks].astype(np.uint64)])[order],
            order < len(words),
            starts[order],
            np.concatenate([word_ends, marks + 1])[order],
        )

    def symbols(self, layer: Layer, common: Hashes | None = None) -> Hashes:
        """Given `common` words, the tokens are a skeleton in which all other words are alike."""
        if layer in ("chars", "masked"):
            text = _PLAIN_LETTERS.sub("*", self.text) if layer == "masked" else self.text
            return code_points(text).astype(np.uint64)
        hashes, is_word, *_ = self.tokens
        if common is not None:
            return np.where(is_word & ~np.isin(hashes, common), np.uint64(0), hashes)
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
