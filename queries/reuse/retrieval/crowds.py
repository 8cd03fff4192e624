"""Text that a crowd of documents holds. A few of them lead, and are aligned for all the others."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from ....core.byline import Byline
from ....core.intervals import Span, covered, ranges, union
from ....core.kernel import Flags, Ints, checked_kernel
from ....core.packed import Packed
from ....core.searching import slot_at
from ....warehouse.schema import SUFFIXES
from ...engine.searcher import LAST, SegmentReader
from .runs import Ranges, Runs


@dataclass(frozen=True)
class CrowdSettings:
    documents: int = 32  # more than this many are a crowd
    stride: int = 2  # runs' lengths between the places at which its leaders are looked for
    # A licence is a part of unlike documents, and a reprint is most of like ones.
    larger: float = 1.5  # times what they share, from which a holder has much else
    larger_share: float = 0.25  # of the holders, from which those make it boilerplate
    edit: int = 3  # runs' lengths of a reprint that an edit may hide


SETTINGS = CrowdSettings()


class Crowd(NamedTuple):
    first: int  # word of the query
    stop: int
    documents: int
    is_reprint: bool
    leaders: Ints  # rows of a document's number, our word and its word
    before: int  # the most documents of a lower rank than the query's that hold a run of it


class WordRange(NamedTuple):
    first: int
    stop: int


def boilerplate_of(crowds: Iterable[Crowd]) -> list[WordRange]:
    return [WordRange(one.first, one.stop) for one in crowds if not one.is_reprint]


def words_of(size: int, some: Iterable[WordRange]) -> Flags:
    flags = np.zeros(size, np.bool_)
    for first, stop in some:
        flags[first:stop] = True
    return flags


class _Census(NamedTuple):
    """Of some runs, in one segment."""

    places: Ints
    counts: Ints  # rows: the documents; the larger ones; those of a lower rank
    leaders: Ints  # rows: whether it is a peer, its rank, its `doc_id`, its number and its word


def crowds_in(runs: Runs, skipped: Flags, rank: int, byline: Byline) -> list[Crowd]:
    """The author's own documents are the last to lead, since they count against nobody."""
    n, size = runs.n, len(runs.terms)
    if not (suspects := runs.occurrences() > SETTINGS.documents).any():
        return []
    holders = np.zeros(size, np.int64)
    for places, counts in runs.only(suspects).each(_holders_in):
        holders[places] += counts
    if not len(starts := np.flatnonzero(holders > SETTINGS.documents)):
        return []
    words = covered(size, starts, starts + n)
    spans = union(ranges(words), across=n // 2)
    within = np.split(starts, starts.searchsorted([first for first, _ in spans[1:]]))
    sampled = np.zeros(size, np.bool_)
    for some in within:
        sampled[some[:: SETTINGS.stride * n]] = sampled[some[-1]] = True
    shared = union(ranges(words | skipped), across=SETTINGS.edit * n)
    larger = int(SETTINGS.larger * sum(stop - first for first, stop in shared))
    # A join leaves no pair to another leader.
    own = runs.searcher.ids_by(byline) if byline.author and rank == LAST else []
    taken = runs.only(sampled).each(_census_in, larger, rank, own, runs.searcher.peers)
    places, counts, leaders = map(np.concatenate, zip(*taken, strict=True))
    totals = np.zeros((size, 3), np.int64)
    np.add.at(totals, places, counts)
    order = np.lexsort((leaders[:, 2], leaders[:, 1], leaders[:, 0], places))
    places, leaders = places[order], leaders[order]
    is_best = (np.diff(places, prepend=-1) != 0) | (np.diff(leaders[:, 0], prepend=-1) != 0)
    rows = np.column_stack([leaders[:, 3], places, leaders[:, 4]])[is_best & (leaders[:, 1] < LAST)]
    return _bridged([_crowd(span, totals, rows) for span in spans], SETTINGS.edit * n, size)


def _crowd(span: Span, totals: Ints, leaders: Ints) -> Crowd:
    here = totals[slice(*span)]
    documents, larger, _ = here.sum(axis=0)
    most, _, before = here.max(axis=0).tolist()
    its = leaders[slice(*leaders[:, 1].searchsorted(span))]
    return Crowd(*span, most, bool(larger < SETTINGS.larger_share * documents), its, before)


def _bridged(crowds: list[Crowd], gap: int, size: int) -> list[Crowd]:
    """A reprint goes on across its edits, and to the ends of the query if they are near."""
    joined: list[Crowd] = []
    for one in crowds:
        if (
            one.is_reprint
            and joined
            and joined[-1].is_reprint
            and one.first - joined[-1].stop <= gap
        ):
            last = joined.pop()
            most, leaders = (
                max(last.documents, one.documents),
                np.vstack([last.leaders, one.leaders]),
            )
            one = one._replace(first=last.first, documents=most, leaders=leaders)
        elif one.is_reprint and not joined and one.first <= gap:
            one = one._replace(first=0)
        joined.append(one)
    if joined[-1].is_reprint and size - joined[-1].stop <= gap:
        joined[-1] = joined[-1]._replace(stop=size)
    return joined


def _holders_in(reader: SegmentReader, _: int, found: Ranges) -> tuple[Ints, Ints]:
    segment = reader.segment
    keys, rows = np.unique(found.firsts << 32 | found.ends, return_inverse=True)
    given = keys >> 32, keys & 0xFFFFFFFF, segment.starts, reader.searched
    return found.places, _holders(segment.packed(SUFFIXES), *given, SETTINGS.documents + 1)[rows]


def _census_in(
    reader: SegmentReader,
    base: int,
    found: Ranges,
    larger: int,
    rank: int,
    own: Sequence[int],
    peers: frozenset[int],
) -> _Census:
    """Of a work and the essays that quote it, the work leads."""
    segment, ranks = reader.segment, reader.ranks
    if ranks is None:
        ranks = np.where(reader.searched, reader.submissions, LAST)
        ranks[np.isin(segment.doc_ids, own) & reader.searched] = 2
    keys, rows = np.unique(found.firsts << 32 | found.ends, return_inverse=True)
    given = keys >> 32, keys & 0xFFFFFFFF, segment.starts, reader.searched, ranks, rank, larger
    counts, leaders = (part[rows] for part in _census(segment.packed(SUFFIXES), *given))
    ranked, slots, words = leaders.T
    are_peers = np.full(len(slots), int(segment.doc_ids[0]) in peers and reader.ranks is None)
    columns = are_peers, ranked, segment.doc_ids[slots], base + slots, words
    return _Census(found.places, counts, np.column_stack(columns))


@checked_kernel
def _holders(
    order: Packed, firsts: Ints, ends: Ints, starts: Ints, searched: Flags, enough: int
) -> Ints:
    """The documents that have each run, counted only until they are enough."""
    counts, last = np.zeros(len(firsts), np.int64), np.zeros(len(searched), np.int32)
    for run in range(len(firsts)):
        for at in range(firsts[run], ends[run]):
            slot = slot_at(starts, np.int64(order[at]))
            counts[run] += searched[slot] and last[slot] != run + 1
            last[slot] = run + 1
            if counts[run] == enough:
                break
    return counts


@checked_kernel
def _census(
    order: Packed,
    firsts: Ints,
    ends: Ints,
    starts: Ints,
    searched: Flags,
    ranks: Ints,
    rank: int,
    larger: int,
) -> tuple[Ints, Ints]:
    """For each run its counts, and its first place in the least document: rank, slot and word."""
    counts, leaders = np.zeros((len(firsts), 3), np.int64), np.zeros((len(firsts), 3), np.int64)
    last = np.zeros(len(searched), np.int32)
    for run in range(len(firsts)):
        best = LAST, 0, 0
        for at in range(firsts[run], ends[run]):
            position = np.int64(order[at])
            slot = slot_at(starts, position)
            if searched[slot] and last[slot] != run + 1:
                counts[run, 0] += 1
                counts[run, 1] += starts[slot + 1] - starts[slot] > larger
                counts[run, 2] += ranks[slot] < rank
            last[slot] = run + 1
            place = ranks[slot], slot, position - starts[slot]
            if ranks[slot] < rank and place < best:
                best = place
        leaders[run, 0], leaders[run, 1], leaders[run, 2] = best
    return counts, leaders
