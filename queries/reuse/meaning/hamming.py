"""Scan the stored windows for those whose signs differ least from some of a query's."""

from collections.abc import Iterable
from typing import NamedTuple

import numpy as np

from ....core.kernel import Flags, Hashes, Ints, OutOfBounds, bit_count, kernel
from ....core.packed import Packed
from ....core.searching import with_room
from ....indexer.meaning.lists import LISTS
from ....indexer.meaning.windows import STRIDE, WINDOW

NO_ROWS = np.empty((0, 5), np.int64)
_AT_ONCE = 64  # windows, for whose rows room is made


class Stored(NamedTuple):
    signs: Hashes
    lists: Packed
    cuts: Ints  # by slot, its first window
    classes: Ints  # by slot: 0 in the query's language, 1 in another, and -1 if it is not searched
    doc_ids: Ints


class Asked(NamedTuple):
    signs: Hashes
    strong: Hashes
    beside: Ints  # the windows before and after each that do not overlap it, or -1
    probed: Flags  # by list and window
    nearest: int


def nearest_in(every: Iterable[Stored], asked: Asked) -> Ints:
    """A row has the query's window and class, the distance, a `doc_id`, a place and a lead."""
    width, scanned = asked.signs.shape[1], []
    lists, askers = asked.probed.nonzero()
    firsts = lists.searchsorted(np.arange(LISTS + 1))
    counts = np.zeros((2 * len(asked.signs), 64 * width + 1), np.int64)  # by distance
    for stored in every:
        if not len(stored.signs) == len(stored.lists) * width == stored.cuts[-1] * width:
            raise OutOfBounds("the windows are not those of the segment")
        under = _limits(counts, asked.nearest)
        rows = _scan(asked.signs, askers, firsts, *stored[:4], under, asked.nearest, (0,) * width)
        np.add.at(counts.ravel(), rows[:, 0] * counts.shape[1] + rows[:, 1], 1)
        scanned.append((stored, rows))
    found, under = [NO_ROWS], _limits(counts, asked.nearest)
    for stored, rows in scanned:
        lists, distances, windows, slots = rows[rows[:, 1] < under[rows[:, 0]]].T.copy()
        leads = _leads(*asked[:3], stored.signs, stored.cuts, lists // 2, windows, slots)
        places = STRIDE * (windows - stored.cuts[slots])
        found.append(np.column_stack([lists, distances, stored.doc_ids[slots], places, leads]))
    return best(np.concatenate(found), asked.nearest)


def best(rows: Ints, count: int) -> Ints:
    """For each value of the first column, the first rows in order of the next three."""
    rows = rows[np.lexsort(rows.T[3::-1])]
    return rows[np.arange(len(rows)) - np.searchsorted(rows[:, 0], rows[:, 0]) < count]


def _limits(counts: Ints, k: int) -> Ints:
    """What is further than the k-th so far can be no part of the best."""
    return np.asarray((counts.cumsum(axis=1) < k).sum(axis=1) + 1).clip(max=counts.shape[1])


@kernel
def _scan(
    ours: Hashes,
    askers: Ints,
    firsts: Ints,
    theirs: Hashes,
    lists: Packed,
    cuts: Ints,
    classes: Ints,
    under: Ints,
    k: int,
    parts: tuple[int, ...],
) -> Ints:
    """Rows of our window and class, the distance, their window and its slot, with the best k.

    List i is for `askers[firsts[i] : firsts[i + 1]]`. Ties go to the first.
    `parts` is as long as a row of signs, which the compiler so knows.
    """
    width, size, rows = len(parts), 0, np.empty((1024, 4), np.int64)
    limits, held = under.copy(), np.zeros(len(under), np.int64)
    ours_flat = ours.reshape(-1)
    counts = np.zeros((len(under), 64 * width + 1), np.int64)
    for slot in range(len(classes)):
        kind = classes[slot]
        for first in range(cuts[slot], cuts[slot + 1] if kind >= 0 else 0, _AT_ONCE):
            if size + _AT_ONCE * len(ours) > len(rows):
                rows = with_room(rows, size + _AT_ONCE * len(ours))
            for window in range(first, min(first + _AT_ONCE, cuts[slot + 1])):
                own, start = lists[window], np.uint64(window * width)
                for at in range(firsts[np.uint64(own)], firsts[np.uint64(own + 1)]):
                    mine, apart = np.uint64(askers[np.uint64(at)]), np.uint64(0)
                    for part in range(width):
                        apart += bit_count(
                            ours_flat[mine * np.uint64(width) + np.uint64(part)]
                            ^ theirs[start + np.uint64(part)]
                        )
                    row, distance = 2 * np.int64(mine) + kind, np.int64(apart)
                    if distance < limits[np.uint64(row)]:
                        rows[size, 0], rows[size, 1] = row, distance
                        rows[size, 2], rows[size, 3] = window, slot
                        counts[row, distance] += 1
                        size, held[row] = size + 1, held[row] + 1
                        while held[row] >= k:
                            limits[row] -= 1
                            held[row] -= counts[row, limits[row]]
    return rows[:size]


@kernel
def _leads(
    ours: Hashes,
    strong: Hashes,
    beside: Ints,
    theirs: Hashes,
    cuts: Ints,
    asked: Ints,
    windows: Ints,
    slots: Ints,
) -> Ints:
    """A closer look: strong coordinates count thrice, and a passage goes on in its neighbours."""
    leads, apart = np.empty(len(asked), np.int64), WINDOW // STRIDE
    for row in range(len(asked)):
        mine, window, further = asked[row], windows[row], 0
        for side in range(2):
            other, middle = beside[mine, side], window + (2 * side - 1) * apart
            first, stop = max(middle - 1, cuts[slots[row]]), min(middle + 2, cuts[slots[row] + 1])
            for near in range(first, stop if other >= 0 else 0):
                further = max(further, _lead(ours[other], strong[other], theirs, near))
        leads[row] = _lead(ours[mine], strong[mine], theirs, window) + further // 2
    return leads


@kernel
def _lead(signs: Hashes, strong: Hashes, theirs: Hashes, window: int) -> int:
    lead = np.int64(0)
    for part in range(len(signs)):
        differing = signs[part] ^ theirs[window * len(signs) + part]
        lead += 32 - np.int64(bit_count(differing)) + np.int64(bit_count(strong[part]))
        lead -= 2 * np.int64(bit_count(differing & strong[part]))
    return int(lead)
