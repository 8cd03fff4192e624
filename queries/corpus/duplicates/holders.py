"""Find the documents that hold a given share of one, with no sampling and so no miss.

If a holder may lack k words, it has one of any k + 1. So only the rarest are looked up.
"""

from collections.abc import Iterator
from dataclasses import dataclass, field

import numpy as np

from ....core.intervals import share_of
from ....core.kernel import Flags, Ints, checked_kernel, kernel
from ....core.packed import Packed
from ....core.searching import slot_at
from ....warehouse.schema import SUFFIXES
from ....warehouse.segment import Segment, at_home
from ...engine.documents import StoredDocument
from ...engine.searcher import SegmentReader
from ...engine.suffix_index import SuffixIndex
from ...reuse.alignment.bitext import in_shared_runs
from ...reuse.retrieval.self_join import Asked, SelfJoin, shared_places

RUN = 5  # words in a row that count as held
_LISTED = 2  # holders that a worker verifies. The first is nearly always kept
_CROWD, _LEADERS = 256, 16  # occurrences from which a run's first holders are remembered
_OPENING = 1.5  # times the words that a holder may lack, which are looked at first


@dataclass(frozen=True, eq=False)
class Holders:
    join: SelfJoin
    ranks: Ints  # by number, the place in the order of keeping. Only an earlier one can be a holder
    threshold: float
    # For a long range of a suffix array, by its reader and ends: the first documents in it.
    _leaders: dict[tuple[int, int], Ints] = field(default_factory=dict)

    def first(self, number: int) -> tuple[list[tuple[int, float]], bool]:
        """The first few with their shares, and whether there may be more."""
        found = []
        for one in self.of(number, self.ranks):
            found.append(one)
            if len(found) == _LISTED:
                return found, True
        return found, False

    def of(self, number: int, ranks: Ints) -> Iterator[tuple[int, float]]:
        searcher = self.join.searcher
        query = searcher.numbered(number)
        for other in self._candidates(query, ranks, int(self.ranks[number])):
            terms = searcher.document(int(searcher.doc_ids[other])).terms
            if (share := share_of(in_shared_runs(query.terms, terms, RUN))) >= self.threshold:
                yield other, share

    def _candidates(self, query: StoredDocument, ranks: Ints, rank: int) -> Iterator[int]:
        lacking, asked = int(len(query) * (1 - self.threshold) + 1e-9), Asked.of(query)
        # Most documents lack too much within their opening, and the rest is not looked up.
        for words in sorted({min(len(query), int(_OPENING * lacking) + 2 * RUN), len(query)}):
            counts, ranges = np.zeros(words, np.int64), []
            for at, some in enumerate(self.join.searcher.each(_ranges_in, asked, words)):
                if some:
                    places, firsts, ends = some
                    is_own = self.join.searcher.readers[at].segment.entry.id == asked.segment
                    counts[places] += ends - firsts - is_own
                    ranges.append((at, *some))
            costs = _costs(counts)
            if words - np.count_nonzero(costs) > lacking:
                return
        rarest = np.zeros(words + RUN, np.int64)
        rarest[np.argsort(costs, kind="stable")[: lacking + 1]] = 1
        is_needed, runs = _costs(rarest)[RUN - 1 :] > 0, []
        for at, places, firsts, ends in ranges:
            # A text that repeats itself has the same range many times.
            runs.append((at, np.unique((firsts << 32 | ends)[is_needed[places]])))
        # In a large family one of the first is a holder, and the others are never looked at.
        found: list[Ints] = [np.empty(0, np.int64)]
        known = rank
        for at, keys in runs:
            is_crowd = (keys & 0xFFFFFFFF) - (keys >> 32) > _CROWD
            found.append(self._in(at, keys[~is_crowd]))
            for key in keys[is_crowd].tolist():
                if (at, key) not in self._leaders:
                    numbers = self._in(at, np.array([key]))
                    self._leaders[at, key] = numbers[np.argsort(self.ranks[numbers])[:_LEADERS]]
                found.append(leaders := self._leaders[at, key])
                if len(leaders) == _LEADERS:
                    known = min(known, int(self.ranks[leaders[-1]]))
        yield from _ranked(np.concatenate(found), ranks, 0, known)
        if known < rank:
            yield from _ranked(np.concatenate([self._in(*run) for run in runs]), ranks, known, rank)

    def _in(self, at: int, keys: Ints) -> Ints:
        """The numbers of the documents in some ranges."""
        searcher = self.join.searcher
        return (
            searcher.bases[at] + _slots_in(searcher.readers[at].segment, keys)
            if len(keys)
            else keys
        )


def _ranges_in(reader: SegmentReader, query: Asked, words: int) -> tuple[Ints, Ints, Ints] | None:
    """The places of the runs in a query's opening that a segment may have, and their ranges."""
    places = shared_places(reader, query, RUN)
    if not len(places := places[: places.searchsorted(words)]):
        return None
    return places, *SuffixIndex.of_terms(reader.segment, query.terms).ranges(places, RUN)


@at_home
def _slots_in(segment: Segment, keys: Ints) -> Ints:
    order = segment.packed(SUFFIXES)
    return _slots(order, keys >> 32, keys & 0xFFFFFFFF, segment.starts).nonzero()[0]


def _ranked(numbers: Ints, ranks: Ints, low: int, high: int) -> list[int]:
    wanted = np.unique(numbers[(low <= ranks[numbers]) & (ranks[numbers] < high)])
    return list(wanted[np.argsort(ranks[wanted])].tolist())


@kernel
def _costs(counts: Ints) -> Ints:
    """For each word, the sum over the runs that hold it."""
    costs, total = np.empty(len(counts), np.int64), 0
    for word in range(len(counts)):
        total += counts[word] - (counts[word - RUN] if word >= RUN else 0)
        costs[word] = total
    return costs


@checked_kernel
def _slots(order: Packed, firsts: Ints, ends: Ints, starts: Ints) -> Flags:
    found = np.zeros(len(starts) - 1, np.bool_)
    for gram in range(len(firsts)):
        for rank in range(firsts[gram], ends[gram]):
            found[slot_at(starts, np.int64(order[rank]))] = True
    return found
