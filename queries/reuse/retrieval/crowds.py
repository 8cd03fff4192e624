"""Text that a crowd of documents holds. Those with the most of it lead, and are aligned for all."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from ....core.intervals import Span, covered, flags_of, ranges, union
from ....core.kernel import Flags, Ints, checked_kernel
from ....core.packed import Packed
from ....core.searching import Slots
from ....warehouse.schema import SUFFIXES
from ...engine.reader import SegmentReader
from .probes import slots_of
from .runs import Ranges, Runs


@dataclass(frozen=True)
class CrowdSettings:
    documents: int = 32  # more than this many are a crowd
    # A licence is a part of unlike documents, and a reprint is most of like ones.
    larger: float = 1.5  # times what they share, from which a holder has much else
    larger_share: float = 0.25  # of the holders, from which those make it boilerplate
    edit: int = 3  # runs' lengths of a reprint that an edit may hide


SETTINGS = CrowdSettings()
_OWN, _NOBODY = 2**30, -(2**62)  # the handicap of an author's own document; the merit of none


class Crowd(NamedTuple):
    """Words of the query that many documents hold."""

    first: int
    stop: int
    documents: int
    is_reprint: bool


class LedCrowd(NamedTuple):
    crowd: Crowd
    leaders: Ints  # rows of a document's number, our word and its word
    before: int  # the most documents of a lower rank than the query's that hold a run of it


class _Census(NamedTuple):
    """Of some runs, in one segment."""

    places: Ints
    counts: Ints  # rows: the documents; the larger ones; those of a lower rank
    leaders: Ints  # rows: its merit, its `doc_id`, its number and its word


def words_of(size: int, crowds: Iterable[Crowd]) -> Flags:
    flags = np.zeros(size, np.bool_)
    for one in crowds:
        flags[one.first : one.stop] = True
    return flags


def boilerplate(size: int, crowds: Iterable[Crowd]) -> Flags:
    return words_of(size, (one for one in crowds if not one.is_reprint))


def holders_of(first: int, stop: int, crowds: Iterable[Crowd]) -> int | None:
    """How many documents hold some words, if crowds hold most of them."""
    parts = [(min(stop, one.stop) - max(first, one.first), one.documents) for one in crowds]
    return max(parts)[1] if 2 * sum(max(0, words) for words, _ in parts) > stop - first else None


def crowds_in(runs: Runs, skipped: Flags, rank: int, own: Sequence[int] = ()) -> list[LedCrowd]:
    """The author's `own` documents are the last to lead, since they count against nobody."""
    n, size = runs.n, len(runs.terms)
    if not (suspects := runs.occurrences() > SETTINGS.documents).any():
        return []
    is_crowded = document_counts(runs.only(suspects), SETTINGS.documents + 1) > SETTINGS.documents
    if not len(starts := np.flatnonzero(is_crowded)):
        return []
    words = covered(size, starts, starts + n)
    spans = union(ranges(words), across=n // 2)
    shared = flags_of(size, union(ranges(words | skipped), across=SETTINGS.edit * n))
    # The runs that hold the query's own slips tell which reprint it is nearest to.
    sampled = shared & ~is_crowded & (np.arange(size) % n == 0)
    for some in np.split(starts, starts.searchsorted([first for first, _ in spans[1:]])):
        sampled[some[::n]] = sampled[some[-1]] = True
    taken = runs.only(sampled).each(_census_in, int(SETTINGS.larger * shared.sum()), rank, own)
    places, counts, leaders = map(np.concatenate, zip(*taken, strict=True))
    totals = np.zeros((size, 3), np.int64)
    np.add.at(totals, places, counts)
    order = np.lexsort((leaders[:, 1], -leaders[:, 0], places))
    places, leaders = places[order], leaders[order]
    is_best = (np.diff(places, prepend=-1) != 0) & is_crowded[places] & (leaders[:, 0] > _NOBODY)
    rows = np.column_stack([leaders[:, 2], places, leaders[:, 3]])[is_best]
    return [_crowd(span, totals, rows) for span in spans]


def document_counts(runs: Runs, enough: int) -> Ints:
    """By word, how many documents have the run that starts there, up to enough."""
    counts = np.zeros(len(runs.terms), np.int64)
    for places, some in runs.each(_holders_in, enough):
        counts[places] += some
    return np.minimum(counts, enough)


def _crowd(span: Span, totals: Ints, leaders: Ints) -> LedCrowd:
    here = totals[slice(*span)]
    documents, larger, _ = here.sum(axis=0)
    most, _, before = here.max(axis=0).tolist()
    crowd = Crowd(*span, most, bool(larger < SETTINGS.larger_share * documents))
    return LedCrowd(crowd, leaders[slice(*leaders[:, 1].searchsorted(span))], before)


def _distinct(found: Ranges) -> tuple[Ints, Ints, Ints]:
    firsts, once, rows = np.unique(found.firsts, return_index=True, return_inverse=True)
    return firsts, found.ends[once], rows


def _holders_in(reader: SegmentReader, _: int, found: Ranges, enough: int) -> tuple[Ints, Ints]:
    segment, (firsts, ends, rows) = reader.segment, _distinct(found)
    given = firsts, ends, slots_of(segment), reader.searched, enough
    return found.places, _holders(segment.packed(SUFFIXES), *given)[rows]


def _census_in(
    reader: SegmentReader, base: int, found: Ranges, larger: int, rank: int, own: Sequence[int]
) -> _Census:
    """Of a work and the essays that quote it alike, the work leads."""
    segment, (firsts, ends, rows) = reader.segment, _distinct(found)
    handicaps = reader.submissions.astype(np.int64)
    if own:
        handicaps[np.isin(segment.doc_ids, own)] = _OWN
    documents = slots_of(segment), reader.searched, reader.ranked, handicaps
    counts, leaders = _census(segment.packed(SUFFIXES), firsts, ends, *documents, rank, larger)
    merits, slots, words = leaders[rows].T
    columns = merits, segment.doc_ids[slots], base + slots, words
    return _Census(found.places, counts[rows], np.column_stack(columns))


@checked_kernel
def _holders(
    order: Packed, firsts: Ints, ends: Ints, slots: Slots, searched: Flags, enough: int
) -> Ints:
    """The documents that have each run, counted only until they are enough."""
    counts, last = np.zeros(len(firsts), np.int64), np.zeros(len(searched), np.int32)
    starts, blocks, shift = slots
    for run in range(len(firsts)):
        for at in range(firsts[run], ends[run]):
            position = np.int64(order[at])
            slot = np.int64(blocks[position >> shift])
            while starts[slot + 1] <= position:
                slot += 1
            counts[run] += searched[slot] & (last[slot] != run + 1)
            last[slot] = run + 1
            if counts[run] == enough:
                break
    return counts


@checked_kernel
def _census(
    order: Packed,
    firsts: Ints,
    ends: Ints,
    slots: Slots,
    searched: Flags,
    ranks: Ints,
    handicaps: Ints,
    rank: int,
    larger: int,
) -> tuple[Ints, Ints]:
    """Each run's counts; and the merit, slot and word of its holder that has the most of them."""
    counts, leaders = np.zeros((len(firsts), 3), np.int64), np.zeros((len(firsts), 3), np.int64)
    last, merits = np.zeros(len(searched), np.int32), -handicaps
    starts, blocks, shift = slots
    for is_counted in (False, True):
        for run in range(len(firsts)):
            best, first = _NOBODY, np.int64(0)
            for at in range(firsts[run], ends[run]):
                position = np.int64(order[at])
                slot = np.int64(blocks[position >> shift])
                while starts[slot + 1] <= position:
                    slot += 1
                if not is_counted and searched[slot] and last[slot] != run + 1:
                    last[slot] = run + 1
                    merits[slot] += 2
                    counts[run, 0] += 1
                    counts[run, 1] += starts[slot + 1] - starts[slot] > larger
                    counts[run, 2] += ranks[slot] < rank
                is_better = merits[slot] > best or (merits[slot] == best and position < first)
                if is_counted and ranks[slot] < rank and is_better:
                    best, first = merits[slot], position
                    leaders[run, 1], leaders[run, 2] = slot, position - starts[slot]
            leaders[run, 0] = best
    return counts, leaders
