"""A filter of the runs of words that occur twice, in whichever segments. One pass makes it.

With it, a document that is held against all the others need not be looked up in each segment.
"""

from dataclasses import dataclass
from functools import reduce
from typing import Self

import numpy as np

from ....core.hashing import HALF, MIXER
from ....core.kernel import AHEAD, Flags, Hashes, checked_kernel, kernel, plain, prefetch
from ....core.packed import Packed
from ....warehouse.schema import TOKENS, VOCABULARY
from ...engine.reader import SegmentReader
from ...engine.searcher import Searcher
from ...engine.share import LocalReaders

_LONGEST = 6  # words. A longer run is known by all of these in it, which leaves no chance hit
_WORDS_PER_CELL = 8
_LOW_FIVE, _FIVE, _ONE = np.uint64(31), np.uint64(5), np.uint64(1)


@dataclass(frozen=True, eq=False)
class Repeats:
    """In a cell, a run has two of the low bits once it is seen, and of the high bits if again."""

    n: int
    cells: Hashes

    @classmethod
    def of(cls, searcher: Searcher, n: int) -> Self:
        size = sum(one.segment.entry.tokens for one in searcher.readers) // _WORDS_PER_CELL + 1
        shares = searcher.together(_marked, min(n, _LONGEST), size)
        return cls(n, reduce(_joined, shares) if shares else np.zeros(size, np.uint64))

    def starts(self, hashes: Hashes) -> Flags:
        """By word, whether a run that starts there may occur twice."""
        return _starts(self.cells, hashes, self.n, min(self.n, _LONGEST))

    def starts_in(self, terms: Hashes) -> Flags:
        return self.starts(run_hashes(terms, min(self.n, _LONGEST)))


def run_hashes(terms: Hashes, n: int) -> Hashes:
    """Of the short run that ends at each word. They roll, and so cost the same for any n."""
    return _rolled(plain(terms).copy(), n)


def run_hashes_in(reader: SegmentReader, n: int) -> Hashes:
    """The same for each token of a segment."""
    segment = reader.segment
    terms = np.empty(segment.entry.tokens, np.uint64)
    _spell(segment.packed(TOKENS), segment.mapped(VOCABULARY, "term_hash"), terms)
    return _rolled(terms, n)


def _marked(share: LocalReaders, n: int, size: int) -> Hashes:
    cells = np.zeros(size, np.uint64)
    for reader in share.readers.values():
        _mark(cells, run_hashes_in(reader, n))
    return cells


def _joined(one: Hashes, other: Hashes) -> Hashes:
    joined: Hashes = one | other | (one & other) << HALF
    return joined


@checked_kernel
def _spell(tokens: Packed, vocabulary: Hashes, terms: Hashes) -> None:
    for at in range(len(terms)):
        terms[at] = vocabulary[tokens[at]]


@kernel
def _rolled(terms: Hashes, n: int) -> Hashes:
    """In place. After n shifts a word has left the state."""
    state, shift = np.uint64(0), np.uint64((63 + n) // n)
    for at in range(len(terms)):
        state = (state << shift) + terms[at]
        terms[at] = (state ^ state >> HALF) * MIXER
    return terms


@kernel
def cell_and_mark(key: np.uint64, size: int) -> tuple[np.uint64, np.uint64]:
    bits = key >> HALF - _FIVE - _FIVE
    mark = _ONE << (bits & _LOW_FIVE) | _ONE << (bits >> _FIVE & _LOW_FIVE)
    return (key >> HALF) * np.uint64(size) >> HALF, mark


@kernel
def _mark(cells: Hashes, hashes: Hashes) -> None:
    for at in range(len(hashes)):
        prefetch(cells, cell_and_mark(hashes[min(at + AHEAD, len(hashes) - 1)], len(cells))[0])
        cell, mark = cell_and_mark(hashes[at], len(cells))
        cells[cell] |= mark | (mark << HALF) * np.uint64(cells[cell] & mark == mark)


@kernel
def _starts(cells: Hashes, hashes: Hashes, n: int, hashed: int) -> Flags:
    starts, passed = np.zeros(len(hashes), np.bool_), 0
    for at in range(hashed - 1, len(hashes)):
        prefetch(cells, cell_and_mark(hashes[min(at + AHEAD, len(hashes) - 1)], len(cells))[0])
        cell, mark = cell_and_mark(hashes[at], len(cells))
        passed = (passed + 1) * (cells[cell] >> HALF & mark == mark)
        if at + 1 >= n:
            starts[at + 1 - n] = passed > n - hashed
    return starts
