"""Retrieval for badly scanned text: chains of the runs of letters that have come through whole."""

import numpy as np

from ....core.kernel import Flags, Hashes, Ints, checked_kernel
from ....indexer.analysis import Analysis
from ....indexer.building.phrases import POSITION_MASK
from ....warehouse.schema import SHINGLES
from ...engine.reader import SegmentReader
from ...engine.searcher import Searcher
from .phrases import Chains, link

_COMMONEST = 30  # occurrences past which a shingle is not looked at
_WORTHLESS = 40  # and at which it would weigh nothing
_REACH = 40  # words between two hits of a chain
_CHANCE = 8  # the weight that a chain reaches by chance


def shingle_chains(query: Analysis, searcher: Searcher, skipped: Flags) -> Chains:
    """As `phrase_chains`. No weight depends on the segments."""
    hashes, places = query.letters.sampled()
    words = query.letters.words_at(places)
    keys, words = hashes[~skipped[words]] & ~POSITION_MASK, words[~skipped[words]]
    found = searcher.each(_hits_in, keys, own=zip(searcher.bases))
    hits = np.concatenate([np.empty((0, 3), np.int32), *found])
    counts = np.bincount(hits[:, 0], minlength=len(keys))
    weights = np.log(_WORTHLESS / np.maximum(1, counts))
    numbers, totals, boxes = link(hits[counts[hits[:, 0]] <= _COMMONEST], words, weights, _REACH)
    is_kept = totals > _CHANCE
    return Chains(numbers[is_kept], totals[is_kept] - _CHANCE, boxes[is_kept])


def _hits_in(reader: SegmentReader, base: int, keys: Hashes) -> Ints:
    entries, starts = reader.segment.mapped(SHINGLES, "entry"), reader.segment.starts
    return _hits(entries, keys, starts, reader.searched, base)


@checked_kernel
def _hits(entries: Hashes, keys: Hashes, starts: Ints, searched: Flags, base: int) -> Ints:
    """A row has the key's place, a document's number and a word. One past the commonest will do."""
    rows = []
    for key in range(len(keys)):
        at, taken = np.searchsorted(entries, keys[key]), 0
        while (
            at < len(entries) and entries[at] <= keys[key] | POSITION_MASK and taken <= _COMMONEST
        ):
            position = np.int64(entries[at] & POSITION_MASK)
            slot = np.searchsorted(starts, position, "right") - 1
            if searched[slot]:
                rows.append((key, base + slot, position - starts[slot]))
                taken += 1
            at += 1
    hits = np.empty((len(rows), 3), np.int32)
    for at, row in enumerate(rows):
        hits[at, 0], hits[at, 1], hits[at, 2] = row
    return hits
