"""Ask the segments' Bloom filters which runs of six words or more they may hold."""

from collections.abc import Iterator

import numpy as np

from ....core.kernel import AHEAD, Hashes, Ints, checked_kernel, kernel
from ....core.packed import number_at, prefetch_bit
from ....core.searching import with_room
from ....indexer.building.bloom import WORDS, rolled, row_and_bit
from ....warehouse.schema import BLOOM
from ...engine.reader import SegmentReader
from ...engine.share import LocalReaders, Row

_READER, _BITS, _SIZE = range(3)


def swept(share: LocalReaders, terms: Hashes, n: int) -> Ints:
    """Rows of a reader and a word, in order, for each run of n that may be there."""
    return _swept(share.table(_filters), _six_grams(terms), n - WORDS + 1)


def passing(share: LocalReaders, terms: Hashes, n: int, rows: Ints) -> Ints:
    """Those of some such rows."""
    return _passing(share.table(_filters), _six_grams(terms), n - WORDS + 1, rows)


def _filters(reader: SegmentReader) -> Iterator[Row]:
    if len(bits := reader.segment.mapped(BLOOM, "bits")):
        yield bits, len(bits)


@kernel
def _six_grams(terms: Hashes) -> Hashes:
    """By the word at which each starts."""
    hashes, state = np.empty(len(terms), np.uint64), np.uint64(0)
    for at in range(len(terms)):
        hashes[at] = state = rolled(state, terms[at])
    return hashes[WORDS - 1 :]


@kernel
def _passes(bits: int, size: int, gram: np.uint64) -> bool:
    row, bit = row_and_bit(gram, size)
    return bool(number_at(bits, np.int64(row), np.uint64) & bit != 0)


@kernel
def _swept(filters: Ints, grams: Hashes, span: int) -> Ints:
    """A run is `span` 6-grams in a row. So it holds just one of a sample that is so far apart."""
    rows, count, last = np.empty((len(grams) + 1, 2), np.int64), 0, len(grams) - 1
    sample = np.empty(len(grams) // span + 2, np.int64)
    for one in range(len(filters)):
        bits, size, passed = filters[one, _BITS], filters[one, _SIZE], 0
        rows = with_room(rows, count + len(grams))
        for at in range(0, len(grams), span):
            ahead, _ = row_and_bit(grams[min(at + AHEAD * span, last)], size)
            prefetch_bit(bits, 64 * np.int64(ahead))
            sample[passed] = at
            passed += _passes(bits, size, grams[at])
        for at in sample[:passed]:
            low, high = at, at + 1
            while low > max(0, at - span + 1) and _passes(bits, size, grams[low - 1]):
                low -= 1
            while high < min(len(grams), at + span) and _passes(bits, size, grams[high]):
                high += 1
            for place in range(low, high - span + 1):
                rows[count, 0], rows[count, 1] = filters[one, _READER], place
                count += 1
    return rows[:count]


@checked_kernel
def _passing(filters: Ints, grams: Hashes, span: int, rows: Ints) -> Ints:
    kept, count, row = np.empty((len(rows) + 1, 2), np.int64), 0, 0
    for one in range(len(filters)):
        while row < len(rows) and rows[row, 0] <= filters[one, _READER]:
            is_kept = rows[row, 0] == filters[one, _READER]
            for at in range(rows[row, 1], rows[row, 1] + span):
                is_kept = is_kept and _passes(filters[one, _BITS], filters[one, _SIZE], grams[at])
            kept[count, 0], kept[count, 1] = rows[row, 0], rows[row, 1]
            count, row = count + is_kept, row + 1
    return kept[:count]
