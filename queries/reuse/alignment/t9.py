"""The detector of Basile's thesis (section 3.2.4): longest T9 matches, joined into squares.

Where the thesis is silent, it is read thus:

- A pair is long when either of its texts is.
- A sub-match is one that lies within an earlier match in the query, so of several equally long
  matches only the first in the source is kept.
- A joined square is joined on as a match would be, on both sides, with its new size.
- Small squares are dropped after the first joining. Otherwise each chance match that shared a
  stretch of the source with a passage would be merged with it, and with all the text between.

The matches come from a suffix array. The thesis's table of 7-grams finds the same ones, but
has ten million entries for any pair, and takes quadratic time on repetitive text.
"""

from dataclasses import dataclass

import numpy as np

from ....core.intervals import ranges
from ....core.kernel import Bytes, Flags, Ints, kernel
from ....core.suffix_array import SEPARATOR, common_prefixes, matching_statistics, suffix_array
from ....indexer.analysis import Analysis, codes
from ...engine.documents import Source
from . import Alignment

# The columns of a match or a square. Each end follows its start.
_QUERY_START, _QUERY_END, _SOURCE_START, _SOURCE_END = range(4)


@dataclass(frozen=True)
class T9Settings:
    threshold: int = 15  # characters that a match must exceed
    long_threshold: int = 25  # the same, in a long pair
    long_text: int = 500_000  # characters that a long text exceeds
    first_delta: float = 3.0  # widest gap that is joined, in lengths of the longer neighbour
    second_delta: float = 0.5  # the same, once overlaps are merged
    smallest_square: int = 50  # characters of the query; the one number that is not the thesis's


SETTINGS = T9Settings()


def t9_squares(query_code: Bytes, source_code: Bytes) -> Ints:
    """Rows of query start, query end, source start, source end, in characters and query order."""
    is_long = max(len(query_code), len(source_code)) > SETTINGS.long_text
    threshold = SETTINGS.long_threshold if is_long else SETTINGS.threshold
    squares = joined(longest_matches(query_code, source_code, threshold), SETTINGS.first_delta)
    sizes = squares[:, _QUERY_END] - squares[:, _QUERY_START]
    return joined(merged(squares[sizes >= SETTINGS.smallest_square]), SETTINGS.second_delta)


def longest_matches(query_code: Bytes, source_code: Bytes, threshold: int) -> Ints:
    """The matches longer than a threshold that lie within no other in the query, in its order."""
    symbols = np.concatenate(
        [query_code + 1, [SEPARATOR], source_code + 1, [SEPARATOR]], dtype="i4"
    )
    order, first = suffix_array(symbols), len(query_code) + 1
    lengths, places = matching_statistics(order, common_prefixes(symbols, order), first)
    starts = np.flatnonzero((lengths > threshold) & (np.diff(lengths, prepend=0) >= 0))
    length, place = lengths[starts], places[starts] - first
    return np.column_stack([starts, starts + length, place, place + length])


def merged(squares: Ints) -> Ints:
    """Merge squares that overlap in either text, until none do. They come back in query order."""
    while len(squares) > 1:
        count = len(squares)
        squares = _merged_along(_merged_along(squares, _SOURCE_START), _QUERY_START)
        if len(squares) == count:
            break
    return squares


@kernel
def joined(squares: Ints, delta: float) -> Ints:
    """Join neighbours in the query that, in both texts, lie close together without overlapping."""
    stack, size = squares.copy(), 0
    for square in squares:
        for column in range(4):
            stack[size, column] = square[column]
        size += 1
        while size > 1:
            left, right = stack[size - 2], stack[size - 1]
            if not (
                _close(left, right, _QUERY_START, delta)
                and _close(left, right, _SOURCE_START, delta)
            ):
                break
            left[_QUERY_END] = right[_QUERY_END]
            left[_SOURCE_START] = min(left[_SOURCE_START], right[_SOURCE_START])
            left[_SOURCE_END] = max(left[_SOURCE_END], right[_SOURCE_END])
            size -= 1
    return stack[:size]


@kernel
def _close(a: Ints, b: Ints, start: int, delta: float) -> bool:
    end = start + 1
    gap = max(b[start] - a[end], a[start] - b[end])
    return bool(0 <= gap <= delta * max(a[end] - a[start], b[end] - b[start]))


def _merged_along(squares: Ints, start: int) -> Ints:
    squares = squares[np.argsort(squares[:, start], kind="stable")]
    reach = np.maximum.accumulate(squares[:-1, start + 1])
    firsts = np.flatnonzero(np.append(True, squares[1:, start] >= reach))
    hulls: Ints = np.minimum.reduceat(squares, firsts)
    ends = [_QUERY_END, _SOURCE_END]
    hulls[:, ends] = np.maximum.reduceat(squares[:, ends], firsts)
    return hulls


def align_t9(
    query: Analysis, source: Source, language: str, *, min_words: int, skipped: Flags, **_: object
) -> list[Alignment]:
    """The thesis's squares, cut to whole words and around what is left out. Words are the score."""
    matches = []
    for left, right, low, high in t9_squares(codes.t9(query.text), codes.t9(source.text)).tolist():
        first, end = _whole_words(query, left, right)
        there = _whole_words(source, low, high)
        for start, stop in ranges(~skipped[first:end]):
            here = first + start, first + stop
            if stop - start >= min_words and there[0] < there[1]:
                same = np.array_equal(query.terms[slice(*here)], source.terms[slice(*there)])
                matches.append(
                    Alignment(*here, *there, "verbatim" if same else "edited", stop - start)
                )
    return matches


def _whole_words(text: Analysis | Source, start: int, end: int) -> tuple[int, int]:
    return int(np.searchsorted(text.starts, start)), int(np.searchsorted(text.ends, end, "right"))
