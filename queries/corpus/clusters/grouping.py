"""From links between places to clusters.

A cluster starts from one extent of a passage, the most widely shared first, and follows the links.
No place grows beyond that extent, so a cluster cannot creep into the passage beside it.
"""

from collections import defaultdict, deque
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass, field
from statistics import median_low

import numpy as np

from ....core.graph import first_linked
from ....core.intervals import Span, union
from ....core.kernel import Hashes, Ints, kernel
from .projection import projected
from .settings import SETTINGS

Member = tuple[int, int, int]  # a document, a first word and a stop
Terms = Callable[[int, int, int], Hashes]  # of a document, from a word up to another


@dataclass(eq=False)
class _Core:
    document: int
    start: int
    end: int
    ends: list[int] = field(default_factory=list)  # of the links that are this passage


class Grouping:
    """Link i has the ends 2i and 2i + 1. Each is a row of a document, a first word and a stop."""

    def __init__(self, ends: Ints, terms: Terms, min_words: int) -> None:
        self._ends, self._terms, self._min_words = ends, terms, min_words
        self._order = np.lexsort(ends.T[::-1])
        self._documents, self._starts, self._stops = ends[self._order].T.copy()
        self._is_taken = np.zeros(len(ends) // 2, np.bool_)
        self._crossed: dict[int, list[Span]] = defaultdict(list)  # by end, what clusters hold

    def clusters(self) -> list[list[Member]]:
        found = []
        for end in self._seeds():
            if not self._is_taken[end // 2] and not self._is_explained(end):
                found.append((self._followed(end), self._length(end)))
        placed = [self._joined(map(self._widened, places), size) for places, size in found]
        return [places for places in placed if len({place[0] for place in places}) > 1]

    def _seeds(self) -> list[int]:
        """Ends of one extent come together, with those of the most usual length first."""
        count, lengths = len(self._ends), self._ends[:, 2] - self._ends[:, 1]
        alike = self._order[_alike(self._documents, self._starts, self._stops, SETTINGS.alike)]
        groups = first_linked(count, np.concatenate([alike, np.arange(count).reshape(-1, 2)]))
        holders = np.bincount(np.unique(groups << 32 | self._ends[:, 0]) >> 32)[groups]
        usual = np.bincount(groups, lengths)[groups] / np.bincount(groups)[groups]
        return list(np.lexsort((abs(lengths - usual), groups, -usual, -holders)).tolist())

    def _is_explained(self, end: int) -> bool:
        """Whether the clusters that cross a link leave too little of it for another."""
        crossed = sum(stop - start for start, stop in union(self._crossed.get(end, ())))
        return bool(crossed) and self._length(end) - crossed < self._min_words

    def _followed(self, seed: int) -> list[_Core]:
        first, size = _Core(*self._ends[seed].tolist()), self._length(seed)
        places, waiting = defaultdict(list, {first.document: [first]}), deque([first])
        while waiting:
            place = waiting.popleft()
            for end, (start, stop), is_same in self._links_at(place, size):
                document, *there = self._ends[end ^ 1].tolist()
                known = [p for p in places[document] if p.start < there[1] and there[0] < p.end]
                full = next(
                    (p for p in known if SETTINGS.growth * (p.end - p.start) >= stop - start), None
                )
                span = (full.start, full.end) if full else self._across(end, start, stop, is_same)
                if not span:
                    continue
                self._crossed[end].append((start, stop))
                self._crossed[end ^ 1].append((max(span[0], there[0]), min(span[1], there[1])))
                other = next((p for p in known if p.start < span[1] and span[0] < p.end), None)
                if not other:
                    places[document].append(other := _Core(document, *span))
                    waiting.append(other)
                elif not full:
                    low, high = min(other.start, span[0]), max(other.end, span[1])
                    if high - low <= SETTINGS.growth * size:
                        other.start, other.end = low, high
                        waiting.append(other)
                if is_same:
                    self._is_taken[end // 2] = True
                    place.ends.append(end)
                    other.ends.append(end ^ 1)
        return [place for some in places.values() for place in some]

    def _links_at(self, place: _Core, size: int) -> Iterator[tuple[int, Span, bool]]:
        """Each end that leads on, what it has of the place, and whether it is the same passage."""
        low, high = self._documents.searchsorted([place.document, place.document + 1]).tolist()
        high = low + int(self._starts[low:high].searchsorted(place.end))
        rows = low + np.flatnonzero(self._stops[low:high] > place.start)
        for end, start, stop in zip(
            *(column[rows].tolist() for column in (self._order, self._starts, self._stops)),
            strict=True,
        ):
            shared = max(start, place.start), min(stop, place.end)
            words = shared[1] - shared[0]
            is_same = words >= max(SETTINGS.inside * (stop - start), SETTINGS.least_part * size)
            if is_same and not self._is_taken[end // 2]:
                yield end, shared, True
            elif words >= SETTINGS.carried * max(place.end - place.start, SETTINGS.inside * size):
                yield end, shared, False

    def _across(self, end: int, start: int, stop: int, is_same: bool) -> Span | None:
        """Where some words of a link stand at its other end."""
        (here, first, last), (there, low, high) = self._ends[[end, end ^ 1]].tolist()
        if (start, stop) == (first, last):
            return low, high
        scale = (high - low) / (last - first)
        guess = low + int((start - first) * scale), low + max(1, round((stop - first) * scale))
        slack = SETTINGS.slack + int(SETTINGS.slack_share * (last - first))
        low, high = max(low, guess[0] - slack), min(high, guess[1] + slack)
        found = projected(self._terms(here, start, stop), self._terms(there, low, high))
        if found:
            return low + found[0], low + found[1]
        return guess if is_same and guess[0] < guess[1] else None

    def _widened(self, place: _Core) -> Member:
        """A place is as long as its own links mostly are, unless they hold other passages too."""
        own = [
            self._ends[end, 1:].tolist()
            for end in place.ends
            if not self._is_explained(end) and len(union(self._crossed[end])) == 1
        ]
        own += [[place.start, place.end]] * (max(1, len(place.ends)) - len(own))
        start, end = -median_low(-one[0] for one in own), median_low(one[1] for one in own)
        return place.document, min(start, place.start), max(end, place.end)

    def _joined(self, places: Iterable[Member], size: int) -> list[Member]:
        """An edit may have cut one place in two. A refrain that comes twice stays two."""
        joined: list[Member] = []
        for document, start, end in sorted(places):
            if joined and joined[-1][0] == document:
                _, first, last = joined[-1]
                is_near = start - last < self._min_words and end - first <= SETTINGS.growth * size
                if is_near or start < last:
                    joined[-1] = document, first, max(last, end)
                    continue
            joined.append((document, start, end))
        return joined

    def _length(self, end: int) -> int:
        return int(self._ends[end, 2] - self._ends[end, 1])


@kernel
def _alike(documents: Ints, starts: Ints, stops: Ints, share: float) -> Ints:
    """For spans in order, rows of each with the next one that has nearly its extent."""
    rows, count = np.empty((len(starts), 2), np.int64), 0
    for one in range(len(starts)):
        size = stops[one] - starts[one]
        for other in range(one + 1, len(starts)):
            if (
                documents[other] != documents[one]
                or starts[other] - starts[one] > (1 - share) * size
            ):
                break
            shared = min(stops[one], stops[other]) - starts[other]
            if shared >= share * max(size, stops[other] - starts[other]):
                rows[count, 0], rows[count, 1], count = one, other, count + 1
                break
    return rows[:count]
