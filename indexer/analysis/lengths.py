"""Lengths in words of English, which mean as much text in any script.

Where a script has no spaces each letter is stored as a word, and says only a part of one.
"""

import re
from dataclasses import fields, replace
from functools import cache, cached_property
from typing import Annotated, Any, TypeVar

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from ...core.intervals import Span
from ...core.kernel import Floats, Ints, kernel
from .characters import RADICALS, UNSPACED_PATTERN, code_points

# By the lengths of translations. Their sums are exact, so none depends on where it starts.
_HAN, _KANA, _LETTER = 5 / 8, 3 / 8, 9 / 32
UNSPACED_LETTER = re.compile(f"[{UNSPACED_PATTERN}]")
ALL_WHOLE = np.empty(0, np.float32)  # for a kernel, in place of lengths that are all 1

# The settings that `Ruler.scaled` changes.
Words = Annotated[int, "words"]
PerWord = Annotated[float, "per word"]
Settings = TypeVar("Settings")


def word_lengths(words: pa.Array) -> Floats | None:
    """Each one's, or None if all are whole words."""
    is_unspaced = pc.match_substring_regex(words, f"^{UNSPACED_LETTER.pattern}")
    if not pc.any(is_unspaced).as_py():
        return None
    letters = pc.utf8_slice_codeunits(words.filter(is_unspaced), 0, 1).to_pylist()
    lengths = np.ones(len(words), np.float32)
    lengths[np.asarray(is_unspaced)] = _letter_lengths("".join(letters))
    return lengths


def length_of(letters: str) -> float:
    """Of the letters of scripts without spaces among some."""
    return float(_letter_lengths("".join(UNSPACED_LETTER.findall(letters))).sum())


def _letter_lengths(letters: str) -> Floats:
    points = code_points(letters)
    is_han = (points >= 0x3400) & ((points < 0xFF00) | (points > 0xFFFF))
    is_han |= (points >= RADICALS.start) & (points < RADICALS.stop)
    return np.select([is_han, points >= 0x3000], [_HAN, _KANA], _LETTER)


class Ruler:
    """Measures one text. Places count its stored words, and lengths count words of English."""

    def __init__(self, tokens: Ints, by_token: Floats | None) -> None:
        self._size = len(tokens)
        each = None if by_token is None else by_token.take(tokens)
        self._each = each if each is not None and (each < 1).any() else None

    @property
    def is_plain(self) -> bool:
        """Whether each stored word is a whole one."""
        return self._each is None

    def each(self, places: slice | Ints) -> Floats:
        return (self._ones if self._each is None else self._each)[places]

    def parts(self, places: slice | Ints) -> Floats:
        """As `each`, or else `ALL_WHOLE`."""
        return ALL_WHOLE if self._each is None else self._each[places]

    def length(self, first: int = 0, stop: int | None = None) -> float:
        stop = self._size if stop is None else stop
        if self._each is None:
            return stop - first
        return float(self._before[min(stop, self._size)] - self._before[min(first, self._size)])

    def before(self, places: Ints) -> Floats:
        """The length of the text up to each."""
        return places.astype(float) if self._each is None else self._before[places]

    def moved(self, places: Ints, words: float) -> Ints:
        """So many words on or back from each, within the text."""
        if self._each is None:
            return np.clip(places + int(words), 0, self._size)
        return np.minimum(self._before.searchsorted(self._before[places] + words), self._size)

    def around(self, place: int, before: int, after: int) -> Span:
        """From some words before a place to some after it, within the text."""
        if self._each is None:
            stop = max(0, min(self._size, place + after))
            return min(stop, max(0, place - before)), stop
        here = self._before[max(0, min(place, self._size))]
        first, stop = self._before.searchsorted((here - before, here + after)).tolist()
        return first, min(stop, self._size)

    def fewest(self, words: int) -> int:
        """The fewest stored words in a row that are so long."""
        if self._each is None:
            return words
        return _fewest(self._before, float(words))

    @cached_property
    def pace(self) -> float:
        """Stored words for one of English, on average and to the nearest quarter."""
        return 1 if self._each is None else round(4 * self._size / self.length()) / 4

    def scaled(self, settings: Settings) -> Settings:
        """With their `Words` and `PerWord` in this text's stored words, on average."""
        return settings if self.pace == 1 else _scaled(settings, self.pace)

    @cached_property
    def _ones(self) -> Floats:
        return np.broadcast_to(np.float32(1), self._size)

    @cached_property
    def _before(self) -> Floats:
        return np.append(0, self.each(slice(None)).cumsum(dtype=float))


@kernel
def _fewest(before: Floats, length: float) -> int:
    fewest, first = len(before), 0
    for stop in range(len(before)):
        while first <= stop and before[stop] - before[first] >= length:
            fewest, first = min(fewest, stop - first), first + 1
    return fewest


@cache
def _scaled(settings: Any, pace: float) -> Any:
    given = [(one.name, one.type, getattr(settings, one.name)) for one in fields(settings)]
    return replace(
        settings,
        **{name: round(value * pace) for name, kind, value in given if kind == Words},
        **{name: value / pace for name, kind, value in given if kind == PerWord},
    )
