"""The runs of n words that a query shares with stored documents, from the suffix arrays."""

from collections import ChainMap
from collections.abc import Callable
from dataclasses import dataclass
from itertools import pairwise
from typing import Any, NamedTuple, Self, TypeVar

import numpy as np

from ....core.intervals import covered, spread
from ....core.kernel import Flags, Hashes, Ints, checked_kernel, plain
from ....core.ngrams import ngram_hashes
from ....core.packed import Packed
from ....core.searching import slot_at
from ....indexer.building.bloom import WORDS as BLOOM_WORDS
from ....warehouse.schema import SUFFIXES, TOKENS, VOCABULARY
from ...engine.reader import SegmentReader
from ...engine.searcher import Searcher
from ...engine.share import LocalReaders
from ...engine.suffix_index import SuffixIndex, postings_between
from .phrases import repeats_of
from .sifting import passing, swept

Made = TypeVar("Made")

_GRAIN = 256  # words of a long run for each seed
_FAN_OUT = 100_000  # rows that one run may give, for a query that keeps repeating it


class Ranges(NamedTuple):
    """Places in the query, and for each the suffixes of one segment that open with its run."""

    places: Ints
    firsts: Ints
    ends: Ints

    def only(self, kept: Flags) -> "Ranges":
        return Ranges(self.places[kept], self.firsts[kept], self.ends[kept])


@dataclass(frozen=True, eq=False)
class Runs:
    searcher: Searcher
    terms: Hashes
    n: int
    ranges: dict[int, Ranges]  # by the place of each reader that has any

    @classmethod
    def of(cls, searcher: Searcher, terms: Hashes, n: int, possible: Flags | None = None) -> Self:
        """`possible` has the words at which a shared run may start, if that is known."""
        if n > len(terms) or (possible is not None and not possible.any()):
            return cls(searcher, terms, n, {})
        if possible is None and n >= BLOOM_WORDS:
            return cls._found(searcher, terms, n, searcher.together(_sifted_in, plain(terms), n))
        places = np.arange(len(terms) - n + 1) if possible is None else np.flatnonzero(possible)
        asked = _compact(terms, places, n)
        return cls._found(searcher, terms, n, searcher.together(_all_in, *asked, n))

    @classmethod
    def among(cls, searcher: Searcher, terms: Hashes, n: int, possible: Ints) -> Self:
        """`possible` has rows of a reader and a word at which a run may start, in order."""
        found = searcher.together(_sifted_in, plain(terms), n, possible) if len(possible) else []
        return cls._found(searcher, terms, n, found)

    @classmethod
    def _found(
        cls, searcher: Searcher, terms: Hashes, n: int, shares: list[dict[int, Ranges]]
    ) -> Self:
        return cls(searcher, terms, n, _filled(dict(ChainMap(*shares))))

    def only(self, starts: Flags) -> "Runs":
        """Those that start at some words."""
        kept = {at: one.only(starts[one.places]) for at, one in self.ranges.items()}
        return Runs(self.searcher, self.terms, self.n, _filled(kept))

    def at(self, place: int) -> "Runs":
        """The one that starts at a word, as a query of its own."""
        found = {}
        for at, (places, firsts, ends) in self.ranges.items():
            rows = slice(*places.searchsorted((place, place + 1)))
            found[at] = Ranges(places[rows] - place, firsts[rows], ends[rows])
        return Runs(self.searcher, self.terms[place : place + self.n], self.n, _filled(found))

    def outside(self, words: Flags) -> "Runs":
        """Those that hold none of some words."""
        return self.only(clear_of(words, self.n)) if words.any() else self

    def occurrences(self) -> Ints:
        """By word, also in documents that are not searched."""
        counts = np.zeros(len(self.terms), np.int64)
        for places, firsts, ends in self.ranges.values():
            counts[places] += ends - firsts
        return counts

    def each(self, work: Callable[..., Made], *shared: Any) -> list[Made]:
        """`work(reader, its first number, its ranges, *shared)` for each that has any."""
        own = {at: (self.searcher.bases[at], some) for at, some in self.ranges.items()}
        return self.searcher.each(work, *shared, own=own) if own else []

    def starts(self, rank: int) -> Ints:
        """Where runs start in the documents below a rank: its number, our word and its word."""
        return _joined(self._bounded(self.occurrences()).each(_starts_in, self.terms, rank))

    def firsts(self) -> Ints:
        """Each run in each document that has it: its number, our word and its first word."""
        holders = np.minimum(self.occurrences(), self.searcher.documents)
        return _joined(self._bounded(holders).each(_firsts_in))

    def _bounded(self, rows: Ints) -> "Runs":
        """Without the later places of a run that the query keeps repeating."""
        if rows.sum() <= _FAN_OUT:
            return self
        hashes = ngram_hashes(self.terms, self.n)
        _, earlier, _ = repeats_of(hashes, np.array([0, len(hashes)]))
        return self.only(earlier * rows[: len(hashes)] <= _FAN_OUT)


def clear_of(words: Flags, n: int) -> Flags:
    """By word, whether a run that starts there holds none of some words."""
    places = np.flatnonzero(words)
    if not len(places):
        return ~words
    return ~covered(len(words), np.maximum(0, places - n + 1), places + 1)


def _joined(rows: list[Ints]) -> Ints:
    return np.concatenate([np.empty((0, 3), np.int64), *rows])


def _filled(ranges: dict[int, Ranges]) -> dict[int, Ranges]:
    return {at: ranges[at] for at in sorted(ranges) if len(ranges[at].places)}


def _all_in(share: LocalReaders, *asked: Any) -> dict[int, Ranges]:
    return {at: _ranges_at(reader, *asked) for at, reader in share.readers.items()}


def _sifted_in(
    share: LocalReaders, terms: Hashes, n: int, possible: Ints | None = None
) -> dict[int, Ranges]:
    """Only the suffix arrays of the segments whose Bloom filters pass a run are searched."""
    rows = swept(share, terms, n) if possible is None else passing(share, terms, n, possible)
    firsts = np.flatnonzero(np.diff(rows[:, 0], prepend=-1)).tolist()
    return {
        at: _ranges_at(share.readers[at], *_compact(terms, rows[first:stop, 1].copy(), n), n)
        for first, stop in pairwise([*firsts, len(rows)])
        for at in [int(rows[first, 0])]
    }


def _compact(terms: Hashes, places: Ints, n: int) -> tuple[Hashes, Ints, Ints]:
    """Only the terms of some runs, so that few are looked up; the places, and those among them."""
    words = np.flatnonzero(covered(len(terms), places, places + n))
    return terms[words], places, words.searchsorted(places)


def _ranges_at(reader: SegmentReader, terms: Hashes, places: Ints, within: Ints, n: int) -> Ranges:
    firsts, ends = SuffixIndex.of_terms(reader.segment, terms).ranges(within, n)
    return Ranges(places, firsts, ends).only(firsts < ends)


def _firsts_in(reader: SegmentReader, base: int, ranges: Ranges) -> Ints:
    _, once, ids = np.unique(ranges.firsts, return_index=True, return_inverse=True)
    given = ranges.firsts[once], ranges.ends[once], reader.segment.starts, reader.searched
    runs, slots, _, words = postings_between(reader.segment.packed(SUFFIXES), *given)
    firsts = runs.searchsorted(ids)
    counts = runs.searchsorted(ids, "right") - firsts
    rows = spread(firsts, counts)
    return np.column_stack([base + slots[rows], np.repeat(ranges.places, counts), words[rows]])


def _starts_in(reader: SegmentReader, base: int, ranges: Ranges, terms: Hashes, rank: int) -> Ints:
    segment = reader.segment
    text = segment.packed(TOKENS), segment.mapped(VOCABULARY, "term_hash"), segment.packed(SUFFIXES)
    rows = _run_starts(*text, plain(terms), *ranges, segment.starts, reader.ranked, rank)
    rows[:, 0] += base
    return rows


@checked_kernel
def _run_starts(
    tokens: Packed,
    vocabulary: Hashes,
    order: Packed,
    query: Hashes,
    places: Ints,
    firsts: Ints,
    ends: Ints,
    starts: Ints,
    ranks: Ints,
    rank: int,
) -> Ints:
    """Rows of a slot, a word of the query and a word there. What goes on with a run is left out."""
    found = [(0, 0, 0)][:0]
    for i, place in enumerate(places):
        may_go_on = place % _GRAIN != 0 and i > 0 and places[i - 1] == place - 1
        for at in range(firsts[i], ends[i]):
            position = np.int64(order[at])
            # Before a document stands a separator, which is no word of the query.
            if may_go_on and position and vocabulary[tokens[position - 1]] == query[place - 1]:
                continue
            slot = slot_at(starts, position)
            if ranks[slot] < rank:
                found.append((slot, place, position - starts[slot]))
    rows = np.empty((len(found), 3), np.int64)
    for row, (slot, place, word) in enumerate(found):
        rows[row, 0], rows[row, 1], rows[row, 2] = slot, place, word
    return rows
