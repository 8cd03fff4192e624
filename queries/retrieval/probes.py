"""Look a query up in a segment: its phrases in their postings, and its exact runs."""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from ...core.hashing import HALF
from ...core.kernel import AHEAD, Flags, Hashes, Ints, checked_kernel, prefetch
from ...core.ngrams import ngram_ids
from ...core.searching import slot_at, slots_at, stable_order
from ...indexer.analysis import Analysis
from ...indexer.building.bloom import may_contain
from ...indexer.building.phrases import POSITION_MASK, bucket_and_mark
from ...warehouse.schema import BLOOM, BUCKETS, PHRASES
from ..engine.searcher import Searcher, SegmentReader
from ..engine.suffix_index import SuffixIndex


class Phrases(NamedTuple):
    """Those of language i are `keys[cuts[i] : cuts[i + 1]]`."""

    keys: Hashes
    cuts: Ints

    def only(self, ascending: Ints) -> "Phrases":
        return Phrases(self.keys[ascending], ascending.searchsorted(self.cuts))


class PhraseIndex:
    def __init__(self, reader: SegmentReader, languages: tuple[str, ...]) -> None:
        segment = reader.segment
        directory = [segment.entry.buckets.get(language, (0, 0)) for language in languages]
        self._reader, self.is_whole = reader, reader.is_whole
        self._tables = (
            np.array(directory, np.int64).reshape(-1, 2),
            segment.mapped(BUCKETS, "bucket"),
            segment.mapped(PHRASES, "entry"),
        )

    def count(self, phrases: Phrases, counts: Ints) -> None:
        """Add each phrase's occurrences in the whole segment."""
        _count(*self._tables, *phrases, counts)

    def discount(self, phrases: Phrases, counts: Ints) -> None:
        """Take those away again that lie in documents that are not searched."""
        if not self.is_whole:
            *_, entries = self._tables
            _discount(entry_ranges(*self._tables, *phrases), entries, *self._documents, counts)

    def hits(self, phrases: Phrases, quotas: Ints, first_number: int) -> Ints:
        """Each phrase's first few places in each document. A row has phrase, number and word."""
        return _hits(*self._tables, *phrases, *self._documents, quotas, first_number)

    def first_hits(
        self, phrases: Phrases, quotas: Ints, first_number: int, ranks: Ints, rank: int, most: int
    ) -> Ints:
        """The same in the first `most` documents of those whose `ranks` are less than `rank`."""
        *_, entries = self._tables
        rows, starts = entry_ranges(*self._tables, *phrases), self._reader.segment.starts
        return _first_hits(rows, entries, starts, quotas, first_number, ranks, rank, most)

    @property
    def _documents(self) -> tuple[Ints, Flags]:
        return self._reader.segment.starts, self._reader.searched


@checked_kernel
def entry_ranges(
    directory: Ints, buckets: Hashes, entries: Hashes, keys: Hashes, cuts: Ints
) -> Ints:
    """A row for each key that may occur: its index, its first entry, and the one past its last.

    Each loop asks ahead for what it will read, so that the waits for memory overlap.
    """
    rows, found = np.empty((len(keys) + 1, 3), np.int64), 0
    last = len(keys) - 1
    for language in range(len(directory)):
        first, size = directory[language, 0], directory[language, 1] - directory[language, 0]
        asked = range(cuts[language], cuts[language + 1] if size else 0)
        for i in asked:
            prefetch(buckets, first + bucket_and_mark(keys[min(i + AHEAD, last)], size)[0])
            bucket, mark = bucket_and_mark(keys[i], size)
            rows[found, 0], rows[found, 1] = i, first + bucket
            found += buckets[first + bucket] & mark == mark
    for row in range(found):
        bucket = rows[row, 1]
        rows[row, 1], rows[row, 2] = buckets[bucket] >> HALF, buckets[bucket + 1] >> HALF
    for row in range(found):
        soon = min(row + AHEAD // 2, found - 1)
        prefetch(entries, rows[soon, 1])
        prefetch(entries, rows[soon, 2] - 1)
        key, size = keys[rows[row, 0]], rows[row, 2] - rows[row, 1]
        low = high = rows[row, 1]
        while size > 1:
            half = size >> 1
            low += half * (entries[low + half] < key)
            high += half * (entries[high + half] <= key | POSITION_MASK)
            size -= half
        rows[row, 1] = low + (entries[low] < key)
        rows[row, 2] = high + (entries[high] <= key | POSITION_MASK)
    return rows[:found]


@checked_kernel
def _count(
    directory: Ints, buckets: Hashes, entries: Hashes, keys: Hashes, cuts: Ints, counts: Ints
) -> None:
    rows = entry_ranges(directory, buckets, entries, keys, cuts)
    for row in range(len(rows)):
        counts[rows[row, 0]] += rows[row, 2] - rows[row, 1]


@checked_kernel
def _discount(rows: Ints, entries: Hashes, starts: Ints, searched: Flags, counts: Ints) -> None:
    for row in range(len(rows)):
        for at in range(rows[row, 1], rows[row, 2]):
            slot = slot_at(starts, np.int64(entries[at] & POSITION_MASK))
            counts[rows[row, 0]] -= not searched[slot]


@checked_kernel
def _hits(
    directory: Ints,
    buckets: Hashes,
    entries: Hashes,
    keys: Hashes,
    cuts: Ints,
    starts: Ints,
    searched: Flags,
    quotas: Ints,
    first_number: int,
) -> Ints:
    rows, most = entry_ranges(directory, buckets, entries, keys, cuts), 0
    for row in range(len(rows)):
        most += rows[row, 2] - rows[row, 1]
    phrases, positions, count = np.empty(most, np.int32), np.empty(most, np.int64), 0
    for row in range(len(rows)):
        for at in range(rows[row, 1], rows[row, 2]):
            phrases[count], positions[count] = rows[row, 0], entries[at] & POSITION_MASK
            count += 1
    slots = slots_at(starts, positions)
    hits, count, taken = np.empty((most, 3), np.int32), 0, 0
    for at in range(most):
        phrase, slot = phrases[at], slots[at]
        taken = 1 + taken * ((phrase == phrases[at - 1]) & (slot == slots[at - 1]))
        hits[count, 0], hits[count, 1] = phrase, first_number + slot
        hits[count, 2] = positions[at] - starts[slot]
        count += searched[slot] & (taken <= quotas[phrase])
    return hits[:count]


@checked_kernel
def _first_hits(
    rows: Ints,
    entries: Hashes,
    starts: Ints,
    quotas: Ints,
    first_number: int,
    ranks: Ints,
    rank: int,
    most: int,
) -> Ints:
    size = 0
    for row in range(len(rows)):
        size += min(rows[row, 2] - rows[row, 1], most * quotas[rows[row, 0]])
    hits, count = np.empty((size, 3), np.int32), 0
    for row in range(len(rows)):
        phrase, holders, last, taken = rows[row, 0], 0, -1, 0
        for at in range(rows[row, 1], rows[row, 2]):
            position = np.int64(entries[at] & POSITION_MASK)
            slot = slot_at(starts, position)
            if ranks[slot] >= rank:
                continue
            if slot != last:
                holders, last, taken = holders + 1, slot, 0
            if holders > most:
                break
            if taken < quotas[phrase]:
                hits[count, 0], hits[count, 1] = phrase, first_number + slot
                hits[count, 2] = position - starts[slot]
                count, taken = count + 1, taken + 1
    return hits[:count]


# Rows that one n-gram may give, for a query that keeps repeating it.
_FAN_OUT = 100_000


class Runs(NamedTuple):
    """Each n-gram of the query in each document of one segment, at its first place there."""

    numbers: Ints  # of the documents
    places: Ints  # in the query
    positions: Ints  # in the document


def exact_runs(query: Analysis, searcher: Searcher, n: int) -> Iterator[Runs]:
    """Those of each segment that may have any."""
    possible = [
        may_contain(reader.segment.mapped(BLOOM, "bits"), query.terms, n)
        for reader in searcher.readers
    ]
    if not any(map(len, possible)):
        return
    (grams,) = ngram_ids([query.terms], n)
    _, ids, repeats = np.unique(grams, return_inverse=True, return_counts=True)
    by_gram, firsts = stable_order(ids), repeats.cumsum() - repeats
    found = []
    for reader, base, left in zip(searcher.readers, searcher.bases, possible, strict=False):
        if len(left := left[by_gram[firsts[ids[left]]] == left]):  # each n-gram once
            index = SuffixIndex.of_terms(reader.segment, query.terms)
            grams, slots, _, positions = index.postings(left, n, reader.searched)
            found.append((ids[left[grams]], base + slots, positions))
    holders = sum(np.bincount(grams, minlength=len(firsts)) for grams, _, _ in found)
    repeats = np.minimum(repeats, np.maximum(1, _FAN_OUT // np.maximum(1, holders)))
    for grams, numbers, positions in found:
        rows = np.repeat(np.arange(len(grams)), repeats[grams])
        nth = np.arange(len(rows)) - np.searchsorted(rows, rows)
        yield Runs(numbers[rows], by_gram[firsts[grams[rows]] + nth], positions[rows])
