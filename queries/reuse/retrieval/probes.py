"""Look a query up in a segment: its phrases, in their postings."""

from typing import NamedTuple
from weakref import WeakKeyDictionary

import numpy as np
from cachetools import cached

from ....core.hashing import HALF
from ....core.kernel import AHEAD, Flags, Hashes, Ints, checked_kernel, kernel, prefetch
from ....core.packed import bits_at, prefetch_bit
from ....core.searching import Slots, slot_at
from ....indexer.building.phrases import PhraseRange, bucket_and_mark, rest_of, shift_for
from ....warehouse.schema import BUCKETS, PHRASES
from ....warehouse.segment import Segment
from ...engine.searcher import SegmentReader


class Phrases(NamedTuple):
    """Those of language i are `keys[cuts[i] : cuts[i + 1]]`."""

    keys: Hashes
    cuts: Ints

    def only(self, ascending: Ints) -> "Phrases":
        return Phrases(self.keys[ascending], ascending.searchsorted(self.cuts))


def postings_in(reader: SegmentReader, languages: tuple[str, ...], phrases: Phrases) -> Ints:
    """Of the phrases that occur in the whole segment."""
    bits = 8 * reader.segment.mapped(PHRASES, "entry").nbytes
    tables = reader.kept(_directory, languages), reader.segment.mapped(BUCKETS, "bucket")
    return _find(*tables, *_entries(reader), bits, *phrases)


def unsearched(reader: SegmentReader, postings: Ints) -> Ints:
    """The same, each with the count of those in documents that are not searched."""
    return _unsearched(postings, *_entries(reader), reader.segment.starts, reader.searched)


def hits_in(
    reader: SegmentReader, postings: Ints, first_number: int, quotas: Ints, limits: Ints, rank: int
) -> Ints:
    """Rows of a phrase, a number and a word. They are each phrase's first places, up to its quota,
    in its first documents below a rank, up to its limit.
    """
    address, bits = _entries(reader)
    documents = slots_of(reader.segment), first_number, reader.ranked, rank
    return _hits(postings, address, bits, *documents, quotas, limits)


def documents_in(reader: SegmentReader, language: str, keys: Hashes, enough: int) -> Ints:
    """How many searched documents have each phrase, counted only until they are enough."""
    postings = postings_in(reader, (language,), Phrases(keys, np.array([0, len(keys)])))
    counts, documents = np.zeros(len(keys), np.int64), (slots_of(reader.segment), reader.searched)
    _count_documents(postings, *_entries(reader), *documents, enough, counts)
    return counts


@cached(WeakKeyDictionary(), key=lambda segment: segment)
def slots_of(segment: Segment) -> Slots:
    return Slots.of(segment.starts)


def _directory(reader: SegmentReader, languages: tuple[str, ...]) -> Ints:
    stretches = (PhraseRange(*reader.segment.entry.buckets.get(one, _NOWHERE)) for one in languages)
    return np.array([(*one, shift_for(one.spread)) for one in stretches], np.int64).reshape(-1, 6)


def _entries(reader: SegmentReader) -> tuple[int, int]:
    """Their address, and the bits of a position."""
    return reader.kept(_mapped)[1], reader.segment.entry.widths[PHRASES.name]


def _mapped(reader: SegmentReader) -> tuple[Hashes, int]:
    entries = reader.segment.mapped(PHRASES, "entry")
    return entries, entries.ctypes.data


# A row of postings has a phrase's index, the bit of its first entry, their number and their width.
_PHRASE, _BIT, _COUNT, _WIDTH = range(4)
_NOWHERE = PhraseRange(0, 0, 1, 0, 64)


@checked_kernel
def _find(
    directory: Ints,
    buckets: Hashes,
    address: int,
    position_bits: int,
    bits: int,
    keys: Hashes,
    cuts: Ints,
) -> Ints:
    """Each loop asks ahead for what it will read, so that the waits for memory overlap."""
    rows, found, last = np.empty((len(keys) + 1, 4), np.int64), 0, len(keys) - 1
    for language in range(len(directory)):
        first, size = directory[language, 0], directory[language, 1] - directory[language, 0]
        spread, start, width = (
            directory[language, 2],
            directory[language, 3],
            directory[language, 4],
        )
        maybe = found
        for i in range(cuts[language], cuts[language + 1] if size else 0):
            prefetch(buckets, first + bucket_and_mark(keys[min(i + AHEAD, last)], size)[0])
            bucket, mark = bucket_and_mark(keys[i], size)
            rows[maybe, _PHRASE], rows[maybe, _BIT] = i, first + bucket
            maybe += buckets[first + bucket] & mark == mark
        for row in range(found, maybe):
            begin = np.int64(buckets[rows[row, _BIT]] >> HALF)
            end = np.int64(buckets[rows[row, _BIT] + 1] >> HALF)
            if end <= begin or start + end * width > bits:
                raise IndexError
            rows[row, _BIT], rows[row, _COUNT] = start + begin * width, end - begin
        mask, ask = ~np.uint64(0) >> np.uint64(64 - width), found
        for row in range(found, maybe):
            while ask < min(row + AHEAD // 2, maybe):
                prefetch_bit(address, rows[ask, _BIT])
                prefetch_bit(address, rows[ask, _BIT] + rows[ask, _COUNT] * width)
                ask += 1
            i, bit, left = rows[row, _PHRASE], rows[row, _BIT], rows[row, _COUNT]
            least = rest_of(keys[i], spread, directory[language, 5]) << np.uint64(position_bits)
            most, low, high = least | np.uint64((1 << position_bits) - 1), 0, 0
            while left > 1:
                half = left >> 1
                low += half * (bits_at(address, bit + (low + half) * width) & mask < least)
                high += half * (bits_at(address, bit + (high + half) * width) & mask <= most)
                left -= half
            low += bits_at(address, bit + low * width) & mask < least
            high += bits_at(address, bit + high * width) & mask <= most
            rows[found, _PHRASE], rows[found, _BIT] = i, bit + low * width
            rows[found, _COUNT], rows[found, _WIDTH] = high - low, width
            found += high > low
    return rows[:found]


@kernel
def add_counts(postings: Ints, sign: int, counts: Ints) -> None:
    for row in range(len(postings)):
        counts[postings[row, _PHRASE]] += sign * postings[row, _COUNT]


@kernel
def of_phrases(postings: Ints, places: Ints) -> Ints:
    """Those of the phrases that have a place in a shorter list, under that. The others have -1."""
    kept, count = np.empty((len(postings) + 1, 4), np.int64), 0
    for row in range(len(postings)):
        for column in range(4):
            kept[count, column] = postings[row, column]
        kept[count, _PHRASE] = places[postings[row, _PHRASE]]
        count += kept[count, _PHRASE] >= 0
    return kept[:count]


@kernel
def _position(address: int, position_bits: int, bit: int) -> int:
    return int(np.int64(bits_at(address, bit))) & ((1 << position_bits) - 1)


@checked_kernel
def _unsearched(postings: Ints, address: int, bits: int, starts: Ints, searched: Flags) -> Ints:
    hidden = postings.copy()
    for row in range(len(postings)):
        for nth in range(postings[row, _COUNT]):
            bit = postings[row, _BIT] + nth * postings[row, _WIDTH]
            slot = slot_at(starts, _position(address, bits, bit))
            hidden[row, _COUNT] -= searched[slot]
    return hidden


@checked_kernel
def _count_documents(
    postings: Ints,
    address: int,
    bits: int,
    slots: Slots,
    searched: Flags,
    enough: int,
    counts: Ints,
) -> None:
    starts, firsts, shift = slots
    for row in range(len(postings)):
        phrase, bit, last = postings[row, _PHRASE], postings[row, _BIT], -1
        for nth in range(postings[row, _COUNT]):
            position = _position(address, bits, bit + nth * postings[row, _WIDTH])
            slot = int(np.int64(firsts[position >> shift]))
            while starts[slot + 1] <= position:
                slot += 1
            counts[phrase], last = counts[phrase] + (searched[slot] & (slot != last)), slot
            if counts[phrase] == enough:
                break


@checked_kernel
def _hits(
    postings: Ints,
    address: int,
    bits: int,
    slots: Slots,
    first_number: int,
    ranks: Ints,
    rank: int,
    quotas: Ints,
    limits: Ints,
) -> Ints:
    (starts, firsts, shift), size = slots, 1
    for row in range(len(postings)):
        phrase = postings[row, _PHRASE]
        size += min(postings[row, _COUNT], limits[phrase] * quotas[phrase])
    hits, count = np.empty((size, 3), np.int32), 0
    for row in range(len(postings)):
        prefetch_bit(address, postings[min(row + AHEAD // 4, len(postings) - 1), _BIT])
        phrase, holders, last, taken = postings[row, _PHRASE], 0, -1, 0
        quota, limit = quotas[phrase], limits[phrase]
        bit, width = postings[row, _BIT], postings[row, _WIDTH]
        for nth in range(postings[row, _COUNT]):
            position = _position(address, bits, bit + nth * width)
            slot = int(np.int64(firsts[position >> shift]))
            while starts[slot + 1] <= position:
                slot += 1
            is_below = ranks[slot] < rank
            holders += is_below & (slot != last)
            if holders > limit:
                break
            taken, last = 1 + taken * (slot == last), slot
            hits[count, 0], hits[count, 1] = phrase, first_number + slot
            hits[count, 2] = position - starts[slot]
            count += is_below & (taken <= quota)
    return hits[:count]
