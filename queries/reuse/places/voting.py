"""Seeds vote for windows of the documents. Window c is the cells c - 1 and c of a document."""

from typing import NamedTuple

import numpy as np

from ....core.hashing import HALF, MIXER
from ....core.kernel import Floats, Ints, checked_kernel, kernel
from ...engine.reader import LAST
from ...engine.searcher import Searcher
from ..retrieval.probes import find_hits, of_phrases
from .postings import Found, hits_of
from .seeds import Seeds, StretchBatch
from .settings import SETTINGS

_PER_NAT = 16  # votes are whole numbers, so that their sums do not depend on any order
_CELL = SETTINGS.cell  # a constant in the kernels, which divide by it
# A window is known by its document's number above its own, which counts from 1.
_LOW = 2**32 - 1
# A row of the tally, which is a hash table, has a window, and its total above its last voter.
_WINDOW, _TOTAL = range(2)

# A row of windows has these. Its word is the one in its middle.
STRETCH, VOTES, NUMBER, WORD = range(4)


class Ballots(NamedTuple):
    """Stretch i has the seeds from cuts[i] to cuts[i + 1], each with its votes."""

    cuts: Ints
    seeds: Ints
    votes: Ints

    @classmethod
    def of(cls, batch: StretchBatch, every: Seeds, counts: Ints, nats: Floats) -> "Ballots":
        """Of the seeds of each stretch, the rarest that it can afford."""
        (words, seeds), budget, size = every.uses(), every.postings, len(batch.cuts) - 1
        is_of_use = (counts[seeds] > 0) & (counts[seeds] <= budget)
        stretches, seeds = batch.cuts.searchsorted(words[is_of_use], "right") - 1, seeds[is_of_use]
        keys = (stretches * (budget + 1) + counts[seeds]) * len(counts) + seeds
        keys.sort()
        keys = keys[np.diff(keys, prepend=-1) > 0]
        classes, seeds = np.divmod(keys, len(counts))
        stretches, spent = classes // (budget + 1), np.append(0, counts[seeds].cumsum())
        # Seeds that are equally rare stand or fall together, since their order is arbitrary.
        cost = spent[classes.searchsorted(classes)] - spent[stretches.searchsorted(stretches)]
        kept = cost + counts[seeds] <= budget
        votes = 1 + (_PER_NAT * nats[seeds[kept]]).astype(np.int64)
        return cls(stretches[kept].searchsorted(np.arange(size + 1)), seeds[kept], votes)


def leading_windows(
    searcher: Searcher,
    found: Found,
    postings: Ints,
    ballots: Ballots,
    counts: Ints,
    most: int,
    per_document: bool,
) -> Ints:
    """The best few for each stretch. `postings` are those of the phrases."""
    is_used = np.zeros(len(counts), np.bool_)
    is_used[ballots.seeds] = True
    seeds = np.where(is_used, np.arange(len(counts)), -1)[len(found.counts) :]
    of_them = find_hits(searcher, of_phrases(postings, seeds), counts, counts, LAST)
    cuts = np.append(0, np.where(is_used, counts, 0).cumsum())
    cells, filled = np.empty(cuts[-1], np.int64), cuts[:-1].copy()
    for hits in (*hits_of(searcher, found, is_used), of_them):
        _add_cells(hits, filled, cells)
    return best_windows(*ballots, cuts, cells, searcher.doc_ids, most, per_document)


@checked_kernel
def _add_cells(hits: Ints, filled: Ints, cells: Ints) -> None:
    for hit in range(len(hits)):
        cells[filled[hits[hit, 0]]] = np.int64(hits[hit, 1]) << 32 | 1 + hits[hit, 2] // _CELL
        filled[hits[hit, 0]] += 1


@kernel
def best_windows(
    ballot_cuts: Ints,
    seeds: Ints,
    votes: Ints,
    cuts: Ints,
    cells: Ints,
    doc_ids: Ints,
    most: int,
    per_document: bool,
) -> Ints:
    """Seed i stands in the cells from cuts[i] to cuts[i + 1], and votes once for a window.

    Only a window that beats its neighbours can win. Ties go by `doc_id`, and then by place.
    """
    stretches, widest = len(ballot_cuts) - 1, 0
    for stretch in range(stretches):
        size = 0
        for ballot in range(ballot_cuts[stretch], ballot_cuts[stretch + 1]):
            size += cuts[seeds[ballot] + 1] - cuts[seeds[ballot]]
        widest = max(widest, size)
    mask = 15
    while mask < 5 * widest:
        mask = 2 * mask + 1
    tally, touched = np.zeros((mask + 1, 2), np.int64), np.empty(2 * widest + 1, np.uint32)
    rows, count = np.empty((stretches * most, 4), np.int64), 0
    best = np.empty((most, 3), np.int64)
    for stretch in range(stretches):
        size = kept = floor = 0
        for ballot in range(ballot_cuts[stretch], ballot_cuts[stretch + 1]):
            vote = votes[ballot]
            for cell in cells[cuts[seeds[ballot]] : cuts[seeds[ballot] + 1]]:
                for window in (cell, cell + 1):
                    touched[size] = at = _row_of(tally, mask, window)
                    before = tally[at, _TOTAL]
                    total = (before >> 32) + vote * (before & _LOW != ballot + 1)
                    tally[at, _WINDOW], tally[at, _TOTAL] = window, total << 32 | ballot + 1
                    size += before == 0
        for at in touched[:size]:
            window, total = tally[at, _WINDOW], tally[at, _TOTAL] >> 32
            if (
                total >= floor
                and tally[_row_of(tally, mask, window - 1), _TOTAL] >> 32 < total
                and tally[_row_of(tally, mask, window + 1), _TOTAL] >> 32 <= total
            ):
                kept = _admit(best, kept, (-total, doc_ids[window >> 32], window), per_document)
                floor = -best[-1, 0] if kept == most else 0
        for at in touched[:size]:
            tally[at, _WINDOW] = tally[at, _TOTAL] = 0
        for place in range(kept):
            rows[count, STRETCH], rows[count, VOTES] = stretch, -best[place, 0]
            rows[count, NUMBER] = best[place, 2] >> 32
            rows[count, WORD] = ((best[place, 2] & _LOW) - 1) * _CELL
            count += 1
    return rows[:count]


@kernel
def _row_of(tally: Ints, mask: int, window: int) -> np.uint64:
    """Its own, or the free one where it belongs."""
    at = np.uint64(window) * MIXER >> HALF & np.uint64(mask)
    while (tally[at, _WINDOW] != 0) & (tally[at, _WINDOW] != window):
        at = at + np.uint64(1) & np.uint64(mask)
    return at


@kernel
def _admit(best: Ints, kept: int, key: tuple[int, int, int], per_document: bool) -> int:
    """Put a key among the best, which are in rising order. It gives how many those then are."""
    at = min(kept, len(best) - 1)
    if kept == len(best) and _is_before(best, at, key):
        return kept
    for rival in range(kept if per_document else 0):
        if best[rival, 1] == key[1]:
            if _is_before(best, rival, key):
                return kept
            at = rival
    kept = max(kept, at + 1)
    while at and not _is_before(best, at - 1, key):
        best[at, 0], best[at, 1], best[at, 2] = best[at - 1, 0], best[at - 1, 1], best[at - 1, 2]
        at -= 1
    best[at, 0], best[at, 1], best[at, 2] = key
    return kept


@kernel
def _is_before(best: Ints, at: int, key: tuple[int, int, int]) -> bool:
    return bool((best[at, 0], best[at, 1], best[at, 2]) < key)
