"""Seeds vote for windows of the documents. Window c is the cells c - 1 and c of a document."""

from typing import NamedTuple
from weakref import WeakKeyDictionary

import numpy as np
from cachetools import cached

from ....core.kernel import Flags, Floats, Ints, checked_kernel, kernel
from ....core.packed import Packed
from ....core.searching import Slots, slot_at, stable_order
from ....warehouse.schema import SUFFIXES, TOKENS
from ....warehouse.segment import Segment
from ...engine.searcher import LAST, Searcher, SegmentReader
from ..retrieval.probes import find_hits, of_phrases, slots_of
from .seeds import Batch, Found, Seeds
from .settings import SETTINGS

_PER_NAT = 16  # votes are whole numbers, so that their sums do not depend on any order
_ANY_ROW = -1
_CELL = SETTINGS.cell  # a constant in the kernels, which divide by it
_LOW = 2**32 - 1
# Arrays of zeros that no search is using. To make one takes longer than a short query's votes.
_TALLIES: list[Ints] = []
_TOTAL, _VOTER = range(2)

# A row of windows has these. Its word is the one in its middle.
STRETCH, VOTES, SLOT, WORD = range(4)


class Ballots(NamedTuple):
    """Stretch i has the seeds from cuts[i] to cuts[i + 1], each with its votes."""

    cuts: Ints
    seeds: Ints
    votes: Ints

    @classmethod
    def of(cls, batch: Batch, every: Seeds, counts: Ints, nats: Floats) -> "Ballots":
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


def voting_hits(
    searcher: Searcher, postings: Ints, ballots: Ballots, counts: Ints, first_phrase: int
) -> list[Ints]:
    """By reader, rows of a seed, a slot and a word, for the phrases that vote."""
    seeds = np.full(len(counts), -1)
    seeds[ballots.seeds] = ballots.seeds
    hits = find_hits(searcher, of_phrases(postings, seeds[first_phrase:]), counts, counts, LAST)
    if len(searcher.readers) == 1:
        return [hits]
    hits = hits[stable_order(hits[:, 1])]
    cuts = hits[:, 1].searchsorted(searcher.bases)
    hits[:, 1] -= np.repeat(searcher.bases[:-1], np.diff(cuts))
    return np.split(hits, cuts[1:-1])


def windows_in(
    reader: SegmentReader,
    found: Found,
    hits: Ints,
    ballots: Ballots,
    seeds: int,
    most: int,
    per_document: bool,
) -> Ints:
    """The best few for each stretch. Ties go to the earlier in the segment."""
    firsts = _first_cells(reader.segment)
    cells = _cells_of_seeds(reader, found, hits, ballots, seeds, firsts)
    try:
        tally = _TALLIES.pop()
    except IndexError:
        tally = np.empty((0, 2), np.int32)
    if len(tally) < firsts[-1]:
        tally = np.zeros((firsts[-1], 2), np.int32)
    windows = best_windows(*ballots, *cells, firsts, most, per_document, tally)
    _TALLIES.append(tally)
    return windows


@cached(WeakKeyDictionary(), key=lambda segment: segment)
def _first_cells(segment: Segment) -> Ints:
    """By slot, and then the end. Spare cells keep one document's windows from the next one's."""
    return np.cumsum(np.append(1, np.diff(segment.starts) // _CELL + 3))


def _cells_of_seeds(
    reader: SegmentReader, found: Found, hits: Ints, ballots: Ballots, size: int, first_cells: Ints
) -> tuple[Ints, Ints]:
    """Seed i stands in the cells from cuts[i] to cuts[i + 1]."""
    segment, forms = reader.segment, found.forms
    is_used, counts = np.zeros(size, np.bool_), np.bincount(hits[:, 0], minlength=size)
    is_used[ballots.seeds], counts[: len(found.counts)] = True, found.counts
    cuts = np.append(0, (counts * is_used).cumsum())
    cells, filled = np.empty(cuts[-1], np.uint32), cuts[:-1].copy()

    runs = np.arange(found.stems, len(found.counts))
    text = segment.packed(SUFFIXES), segment.packed(TOKENS), slots_of(segment), reader.searched
    for seeds, rows, firsts, ends in (
        (forms.stems, np.where(forms.shares_term, forms.rows, _ANY_ROW), forms.firsts, forms.ends),
        (runs, np.full(len(runs), _ANY_ROW), found.firsts, found.ends),
    ):
        _add_suffixes(*text, first_cells, is_used, seeds, rows, firsts, ends, filled, cells)
    _add_hits(hits, first_cells, filled, cells)
    return cuts, cells


@checked_kernel
def _add_suffixes(
    order: Packed,
    tokens: Packed,
    slots: Slots,
    searched: Flags,
    first_cells: Ints,
    is_used: Flags,
    seeds: Ints,
    rows: Ints,
    firsts: Ints,
    ends: Ints,
    filled: Ints,
    cells: Ints,
) -> None:
    starts, blocks, shift = slots
    for at, seed in enumerate(seeds):
        for rank in range(firsts[at], ends[at] if is_used[seed] else 0):
            position = order[rank]
            slot = int(np.int64(blocks[position >> shift]))
            while starts[slot + 1] <= position:
                slot += 1
            if searched[slot] and (rows[at] == _ANY_ROW or tokens[position] == rows[at]):
                cells[filled[seed]] = first_cells[slot] + (position - starts[slot]) // _CELL
                filled[seed] += 1


@checked_kernel
def _add_hits(hits: Ints, first_cells: Ints, filled: Ints, cells: Ints) -> None:
    for hit in range(len(hits)):
        cells[filled[hits[hit, 0]]] = first_cells[hits[hit, 1]] + hits[hit, 2] // _CELL
        filled[hits[hit, 0]] += 1


@checked_kernel
def best_windows(
    ballot_cuts: Ints,
    seeds: Ints,
    votes: Ints,
    cuts: Ints,
    cells: Ints,
    first_cells: Ints,
    most: int,
    per_document: bool,
    tally: Ints,
) -> Ints:
    """A seed votes once for a window. Only a window that beats its neighbours can win.

    `tally` has a row of zeros for each window, and is left so.
    """
    rows, count = np.empty(((len(ballot_cuts) - 1) * most, 4), np.int64), 0
    best, touched = np.empty(most, np.int64), np.empty(2 * len(cells) + 1, np.uint32)
    for stretch in range(len(ballot_cuts) - 1):
        size = kept = 0
        for ballot in range(ballot_cuts[stretch], ballot_cuts[stretch + 1]):
            vote = votes[ballot]
            for cell in cells[cuts[seeds[ballot]] : cuts[seeds[ballot] + 1]]:
                for window in (np.uint64(cell), np.uint64(cell) + np.uint64(1)):
                    touched[size] = window
                    size += tally[window, _TOTAL] == 0
                    tally[window, _TOTAL] += vote * (tally[window, _VOTER] != ballot + 1)
                    tally[window, _VOTER] = ballot + 1
        floor = 0
        for window in touched[:size]:
            total = np.int64(tally[window, _TOTAL])
            key = total << 32 | _LOW - window
            if key > floor and tally[window - 1, _TOTAL] < total >= tally[window + 1, _TOTAL]:
                kept = _admit(best, kept, key, first_cells, per_document)
                floor = best[-1] if kept == most else 0
        for window in touched[:size]:
            tally[window, _TOTAL] = tally[window, _VOTER] = 0
        for key in best[:kept]:
            cell = _LOW - (key & _LOW)
            slot = slot_at(first_cells, cell)
            rows[count, STRETCH], rows[count, VOTES], rows[count, SLOT] = stretch, key >> 32, slot
            rows[count, WORD] = (cell - first_cells[slot]) * _CELL
            count += 1
    return rows[:count]


@kernel
def _admit(best: Ints, kept: int, key: int, first_cells: Ints, per_document: bool) -> int:
    """Put a key among the best, which are in falling order. It gives how many those then are."""
    at = min(kept, len(best) - 1)
    if per_document:
        slot = slot_at(first_cells, _LOW - (key & _LOW))
        for rival in range(kept):
            if first_cells[slot] <= _LOW - (best[rival] & _LOW) < first_cells[slot + 1]:
                if best[rival] > key:
                    return kept
                at = rival
    kept = max(kept, at + 1)
    while at and best[at - 1] < key:
        best[at] = best[at - 1]
        at -= 1
    best[at] = key
    return kept
