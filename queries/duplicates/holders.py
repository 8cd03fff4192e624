"""Find the documents that hold a given share of one, with no sampling and so no miss.

If a holder may lack k words, it has one of any k + 1. So only the rarest are looked up.
"""

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np

from ...core.intervals import share_of
from ...core.kernel import Flags, Ints, checked_kernel, kernel
from ...core.searching import slot_at
from ..alignment.bitext import in_shared_runs
from ..engine.documents import StoredDocument
from ..retrieval.self_join import SelfJoin

RUN = 5  # words in a row that count as held
_LISTED = 2  # holders that a worker verifies. The first is nearly always kept
_OPENING = 1.5  # times the words that a holder may lack, which are looked at first


@dataclass(frozen=True, eq=False)
class Holders:
    join: SelfJoin
    ranks: Ints  # by number, the place in the order of keeping. Only an earlier one can be a holder
    threshold: float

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

    def _candidates(self, query: StoredDocument, ranks: Ints, rank: int) -> list[int]:
        lacking = int(len(query) * (1 - self.threshold) + 1e-9)
        # Most documents lack too much within their opening, and the rest is not looked up.
        for words in sorted({min(len(query), int(_OPENING * lacking) + 2 * RUN), len(query)}):
            counts, ranges = np.zeros(words, np.int64), []
            for at, index, places in self.join.shared_places(query, RUN):
                places = places[: places.searchsorted(words)]
                firsts, ends = index.ranges(places, RUN)
                counts[places] += ends - firsts - (index.segment is query.segment)
                ranges.append((at, index, places, firsts, ends))
            costs = _costs(counts)
            if words - np.count_nonzero(costs) > lacking:
                return []
        rarest = np.zeros(words + RUN, np.int64)
        rarest[np.argsort(costs, kind="stable")[: lacking + 1]] = 1
        is_needed, found = _costs(rarest)[RUN - 1 :] > 0, list[int]()
        for at, index, places, firsts, ends in ranges:
            base, needed = self.join.searcher.bases[at], is_needed[places]
            # A text that repeats itself has the same range many times.
            distinct = np.unique(firsts[needed] << 32 | ends[needed])
            slots = _slots(index.order, distinct >> 32, distinct & 0xFFFFFFFF, index.segment.starts)
            numbers = base + slots.nonzero()[0]
            found += numbers[ranks[numbers] < rank].tolist()
        return sorted(found, key=ranks.__getitem__)


@kernel
def _costs(counts: Ints) -> Ints:
    """For each word, the sum over the runs that hold it."""
    costs, total = np.empty(len(counts), np.int64), 0
    for word in range(len(counts)):
        total += counts[word] - (counts[word - RUN] if word >= RUN else 0)
        costs[word] = total
    return costs


@checked_kernel
def _slots(order: Ints, firsts: Ints, ends: Ints, starts: Ints) -> Flags:
    found = np.zeros(len(starts) - 1, np.bool_)
    for gram in range(len(firsts)):
        for rank in range(firsts[gram], ends[gram]):
            found[slot_at(starts, np.int64(order[rank]))] = True
    return found
