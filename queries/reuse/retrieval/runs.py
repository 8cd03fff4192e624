"""The runs of n words that a query shares with stored documents, from the suffix arrays."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any, NamedTuple, Self, TypeVar

import numpy as np

from ....core.intervals import covered
from ....core.kernel import Flags, Hashes, Ints, checked_kernel, plain
from ....core.ngrams import ngram_hashes
from ....core.packed import Packed
from ....core.searching import slot_at
from ....indexer.building.bloom import may_contain
from ....warehouse.schema import BLOOM, SUFFIXES, TOKENS, VOCABULARY
from ...engine.searcher import Searcher, SegmentReader
from ...engine.suffix_index import SuffixIndex, postings_between
from .phrases import repeats_of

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


_NONE = Ranges(*np.empty((3, 0), np.int64))


@dataclass(frozen=True, eq=False)
class Runs:
    searcher: Searcher
    terms: Hashes
    n: int
    ranges: list[Ranges]  # by reader

    @classmethod
    def of(cls, searcher: Searcher, terms: Hashes, n: int, possible: Flags | None = None) -> Self:
        """`possible` has the words at which a shared run may start, if that is known."""
        if n > len(terms):
            return cls(searcher, terms, n, [_NONE] * len(searcher.readers))
        if possible is None:
            return cls(searcher, terms, n, searcher.each(_ranges_in, terms, n))
        if not len(places := np.flatnonzero(possible)):
            return cls(searcher, terms, n, [_NONE] * len(searcher.readers))
        return cls(searcher, terms, n, searcher.each(_ranges_at, *_compact(terms, places, n), n))

    def only(self, starts: Flags) -> "Runs":
        """Those that start at some words."""
        kept = [one.only(starts[one.places]) if len(one.places) else one for one in self.ranges]
        return Runs(self.searcher, self.terms, self.n, kept)

    def outside(self, words: Flags) -> "Runs":
        """Those that hold none of some words."""
        return self.only(clear_of(words, self.n)) if words.any() else self

    def occurrences(self) -> Ints:
        """By word, also in documents that are not searched."""
        counts = np.zeros(len(self.terms), np.int64)
        for places, firsts, ends in self.ranges:
            counts[places] += ends - firsts
        return counts

    def each(self, work: Callable[..., Made], *shared: Any) -> list[Made]:
        """`work(reader, its first number, its ranges, *shared)` for each that has any."""
        both = zip(self.searcher.bases, self.ranges, strict=False)
        own = [(base, some) if len(some.places) else None for base, some in both]
        return self.searcher.each(work, *shared, own=own) if any(own) else []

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


def _ranges_in(reader: SegmentReader, terms: Hashes, n: int) -> Ranges:
    places = may_contain(reader.segment.mapped(BLOOM, "bits"), terms, n)
    return _ranges_at(reader, *_compact(terms, places, n), n) if len(places) else _NONE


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
    rows = np.repeat(firsts - counts.cumsum() + counts, counts) + np.arange(counts.sum())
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
