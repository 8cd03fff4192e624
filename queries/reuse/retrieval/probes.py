"""Look phrases up in their postings, in all the segments of a machine at once."""

from collections.abc import Iterator
from typing import NamedTuple
from weakref import WeakKeyDictionary

import numpy as np
from cachetools import cached

from ....core.hashing import HALF
from ....core.kernel import AHEAD, Hashes, Ints, checked_kernel, kernel
from ....core.packed import bits_at, number_at, prefetch_bit
from ....core.searching import Slots, with_room
from ....indexer.building.phrases import PhraseRange, bucket_and_mark, rest_of, shift_for
from ....warehouse.schema import BUCKETS, PHRASES
from ....warehouse.segment import Segment
from ...engine.reader import SegmentReader
from ...engine.searcher import Searcher
from ...engine.share import LocalReaders, Row


class Phrases(NamedTuple):
    """Those of language i are `keys[cuts[i] : cuts[i + 1]]`."""

    keys: Hashes
    cuts: Ints

    def only(self, ascending: Ints) -> "Phrases":
        return Phrases(self.keys[ascending], ascending.searchsorted(self.cuts))


# A row of postings has a phrase's index, a reader's place, and of the phrase's entries there the
# first bit, the number and the width. Each reader's rows stand together, in order of phrase.
_PHRASE, _READER, _BIT, _COUNT, _WIDTH = range(5)


def find_postings(searcher: Searcher, languages: tuple[str, ...], phrases: Phrases) -> Ints:
    """They count the documents that are not searched too."""
    return _joined(searcher.together(_postings_in, languages, phrases), 5)


def occurrences(postings: Ints, phrases: int) -> Ints:
    counts = np.zeros(phrases, np.int64)
    _add_counts(postings, counts)
    return counts


def unsearched(searcher: Searcher, postings: Ints, phrases: int) -> Ints:
    """The occurrences in documents that are not searched."""
    return sum(searcher.together(_unsearched_in, postings, phrases), np.zeros(phrases, np.int64))


def find_hits(searcher: Searcher, postings: Ints, quotas: Ints, limits: Ints, rank: int) -> Ints:
    """Rows of a phrase, a number and a word. They are each phrase's first places, up to its quota,
    in the first documents of each segment that are below a rank, up to its limit.
    """
    given = postings, np.array(searcher.bases), quotas, limits, rank
    return _joined(searcher.together(_hits_in, *given) if len(postings) else [], 3, np.int32)


def count_documents(searcher: Searcher, language: str, keys: Hashes, enough: int) -> Ints:
    """How many searched documents have each phrase, counted only until they are enough."""
    shares = searcher.together(_documents_in, language, keys, enough)
    return np.minimum(sum(shares, np.zeros(len(keys), np.int64)), enough)


def followed(searcher: Searcher, languages: tuple[str, ...], phrases: Phrases, words: Ints) -> Ints:
    """Rows of a reader and a phrase that the next one follows there, as it does at these words."""
    return _joined(searcher.together(_followed_in, languages, phrases, words), 2)


@cached(WeakKeyDictionary(), key=lambda segment: segment)
def slots_of(segment: Segment) -> Slots:
    return Slots.of(segment.starts)


def _joined(shares: list[Ints], columns: int, kind: type = np.int64) -> Ints:
    return (
        shares[0] if len(shares) == 1 else np.concatenate([np.empty((0, columns), kind), *shares])
    )


def _postings_in(share: LocalReaders, languages: tuple[str, ...], phrases: Phrases) -> Ints:
    return _find(share.table(_dictionaries, languages), *phrases)


def _unsearched_in(share: LocalReaders, postings: Ints, phrases: int) -> Ints:
    _unsearched(postings, share.table(_documents), counts := np.zeros(phrases, np.int64))
    return counts


def _hits_in(share: LocalReaders, postings: Ints, *given: object) -> Ints:
    return _hits(postings, share.table(_documents), *given)  # type: ignore[arg-type]


def _documents_in(share: LocalReaders, language: str, keys: Hashes, enough: int) -> Ints:
    postings = _postings_in(share, (language,), Phrases(keys, np.array([0, len(keys)])))
    counts = np.zeros(len(keys), np.int64)
    _count_documents(postings, share.table(_documents), enough, counts)
    return counts


def _followed_in(
    share: LocalReaders, languages: tuple[str, ...], phrases: Phrases, words: Ints
) -> Ints:
    return _followed(_postings_in(share, languages, phrases), share.table(_documents), words)


# The two tables of a share open alike: a reader's place, its entries, and the bits of a position.
_ENTRIES, _POSITION_BITS = 1, 2
_LANGUAGE, _BUCKETS, _SIZE, _SPREAD, _SHIFT, _FIRST_BIT, _ENTRY_BITS, _END_BIT = range(3, 11)
_TOKENS, _STARTS, _FIRSTS, _BLOCK_BITS, _RANKS, _SEARCHED, _IS_WHOLE = range(3, 10)


def _dictionaries(reader: SegmentReader, languages: tuple[str, ...]) -> Iterator[Row]:
    segment = reader.segment
    entries, buckets = segment.mapped(PHRASES, "entry"), segment.mapped(BUCKETS, "bucket")
    for at, language in enumerate(languages):
        if language in segment.entry.buckets:
            its = PhraseRange(*segment.entry.buckets[language])
            own = buckets[its.first : its.stop + 1]
            where = own, len(own) - 1, its.spread, shift_for(its.spread), its.bit, its.width
            yield entries, segment.entry.widths[PHRASES.name], at, *where, 8 * entries.nbytes


def _documents(reader: SegmentReader) -> Iterator[Row]:
    segment = reader.segment
    entries = segment.mapped(PHRASES, "entry"), segment.entry.widths[PHRASES.name]
    seen = reader.ranked, reader.searched, reader.is_whole
    yield *entries, segment.entry.tokens, *slots_of(segment), *seen


@checked_kernel
def _find(dictionaries: Ints, keys: Hashes, cuts: Ints) -> Ints:
    rows, found = np.empty((4 * len(keys) + 1, 5), np.int64), 0
    for one in dictionaries:
        first, stop = cuts[one[_LANGUAGE]], cuts[one[_LANGUAGE] + 1]
        rows = with_room(rows, found + stop - first + 1)
        if one[_SIZE] > 0:
            found = _find_in(one, keys, first, stop, rows, found)
    return rows[:found]


@kernel
def _find_in(one: Ints, keys: Hashes, first: int, stop: int, rows: Ints, found: int) -> int:
    """Each loop asks ahead for what it will read, so that the waits for memory overlap."""
    buckets, size, entries, width = one[_BUCKETS], one[_SIZE], one[_ENTRIES], one[_ENTRY_BITS]
    maybe = found
    for i in range(first, stop):
        prefetch_bit(buckets, 64 * bucket_and_mark(keys[min(i + AHEAD, stop - 1)], size)[0])
        bucket, mark = bucket_and_mark(keys[i], size)
        rows[maybe, _PHRASE], rows[maybe, _BIT] = i, bucket
        maybe += number_at(buckets, bucket, np.uint64) & mark == mark
    for row in range(found, maybe):
        begin = np.int64(number_at(buckets, rows[row, _BIT], np.uint64) >> HALF)
        end = np.int64(number_at(buckets, rows[row, _BIT] + 1, np.uint64) >> HALF)
        if end <= begin or one[_FIRST_BIT] + end * width > one[_END_BIT]:
            raise IndexError
        rows[row, _BIT], rows[row, _COUNT] = one[_FIRST_BIT] + begin * width, end - begin
    mask, ask, position_bits = ~np.uint64(0) >> np.uint64(64 - width), found, one[_POSITION_BITS]
    for row in range(found, maybe):
        while ask < min(row + AHEAD // 2, maybe):
            prefetch_bit(entries, rows[ask, _BIT])
            prefetch_bit(entries, rows[ask, _BIT] + rows[ask, _COUNT] * width)
            ask += 1
        i, bit, left = rows[row, _PHRASE], rows[row, _BIT], rows[row, _COUNT]
        least = rest_of(keys[i], one[_SPREAD], one[_SHIFT]) << np.uint64(position_bits)
        most, low, high = least | np.uint64((1 << position_bits) - 1), 0, 0
        while left > 1:
            half = left >> 1
            low += half * (bits_at(entries, bit + (low + half) * width) & mask < least)
            high += half * (bits_at(entries, bit + (high + half) * width) & mask <= most)
            left -= half
        low += bits_at(entries, bit + low * width) & mask < least
        high += bits_at(entries, bit + high * width) & mask <= most
        rows[found, _PHRASE], rows[found, _READER], rows[found, _BIT] = i, one[0], bit + low * width
        rows[found, _COUNT], rows[found, _WIDTH] = high - low, width
        found += high > low
    return found


@checked_kernel
def _add_counts(postings: Ints, counts: Ints) -> None:
    for row in range(len(postings)):
        counts[postings[row, _PHRASE]] += postings[row, _COUNT]


@kernel
def of_phrases(postings: Ints, places: Ints) -> Ints:
    """Those of the phrases that have a place in a shorter list, under that. The others have -1."""
    kept, count = np.empty((len(postings) + 1, 5), np.int64), 0
    for row in range(len(postings)):
        for column in range(5):
            kept[count, column] = postings[row, column]
        kept[count, _PHRASE] = places[postings[row, _PHRASE]]
        count += kept[count, _PHRASE] >= 0
    return kept[:count]


@kernel
def _row_of(readers: Ints, place: int, guess: int) -> int:
    """A reader's row in a share's table, or -1 if it is on another machine."""
    at = max(guess, 0)
    while at > 0 and readers[at, 0] > place:
        at -= 1
    while at + 1 < len(readers) and readers[at, 0] < place:
        at += 1
    return at if readers[at, 0] == place else -1


@kernel
def _position(readers: Ints, at: int, bit: int) -> int:
    bits = np.int64(bits_at(readers[at, _ENTRIES], bit))
    position = int(bits & ((1 << readers[at, _POSITION_BITS]) - 1))
    if position >= readers[at, _TOKENS]:
        raise IndexError
    return position


@kernel
def _slot(readers: Ints, at: int, position: int) -> int:
    block = position >> readers[at, _BLOCK_BITS]
    slot = int(np.int64(number_at(readers[at, _FIRSTS], block, np.int32)))
    while number_at(readers[at, _STARTS], slot + 1, np.int64) <= position:
        slot += 1
    return slot


@checked_kernel
def _unsearched(postings: Ints, readers: Ints, counts: Ints) -> None:
    at = 0
    for row in range(len(postings)):
        at = _row_of(readers, postings[row, _READER], at)
        for nth in range(0 if at < 0 or readers[at, _IS_WHOLE] else postings[row, _COUNT]):
            position = _position(readers, at, postings[row, _BIT] + nth * postings[row, _WIDTH])
            is_searched = number_at(readers[at, _SEARCHED], _slot(readers, at, position), np.uint8)
            counts[postings[row, _PHRASE]] += is_searched == 0


@checked_kernel
def _count_documents(postings: Ints, readers: Ints, enough: int, counts: Ints) -> None:
    at = 0
    for row in range(len(postings)):
        at, phrase, last = _row_of(readers, postings[row, _READER], at), postings[row, _PHRASE], -1
        for nth in range(postings[row, _COUNT]):
            if counts[phrase] == enough:
                break
            position = _position(readers, at, postings[row, _BIT] + nth * postings[row, _WIDTH])
            slot = _slot(readers, at, position)
            is_searched = number_at(readers[at, _SEARCHED], slot, np.uint8) != 0
            counts[phrase], last = counts[phrase] + (is_searched & (slot != last)), slot


@checked_kernel
def _hits(
    postings: Ints, readers: Ints, bases: Ints, quotas: Ints, limits: Ints, rank: int
) -> Ints:
    size = 1
    for row in range(len(postings)):
        phrase = postings[row, _PHRASE]
        size += min(postings[row, _COUNT], limits[phrase] * quotas[phrase])
    hits, count, at = np.empty((size, 3), np.int32), 0, 0
    for row in range(len(postings)):
        at = _row_of(readers, postings[row, _READER], at)
        if at < 0:
            continue
        prefetch_bit(readers[at, _ENTRIES], postings[min(row + 4, len(postings) - 1), _BIT])
        phrase, base = postings[row, _PHRASE], bases[postings[row, _READER]]
        holders, last, taken, quota, limit = 0, -1, 0, quotas[phrase], limits[phrase]
        for nth in range(postings[row, _COUNT]):
            position = _position(readers, at, postings[row, _BIT] + nth * postings[row, _WIDTH])
            slot = _slot(readers, at, position)
            is_below = number_at(readers[at, _RANKS], slot, np.int64) < rank
            holders += is_below & (slot != last)
            if holders > limit:
                break
            taken, last = 1 + taken * (slot == last), slot
            hits[count, 0], hits[count, 1] = phrase, base + slot
            hits[count, 2] = position - number_at(readers[at, _STARTS], slot, np.int64)
            count += is_below & (taken <= quota)
    return hits[:count]


@checked_kernel
def _followed(postings: Ints, readers: Ints, words: Ints) -> Ints:
    rows, count, at = np.empty((len(postings), 2), np.int64), 0, 0
    for row in range(len(postings) - 1):
        phrase, reader = postings[row, _PHRASE], postings[row, _READER]
        if postings[row + 1, _PHRASE] != phrase + 1 or postings[row + 1, _READER] != reader:
            continue
        at, gap, i, j = _row_of(readers, reader, at), words[phrase + 1] - words[phrase], 0, 0
        while i < postings[row, _COUNT] and j < postings[row + 1, _COUNT]:
            here = _position(readers, at, postings[row, _BIT] + i * postings[row, _WIDTH]) + gap
            there = _position(readers, at, postings[row + 1, _BIT] + j * postings[row + 1, _WIDTH])
            if here == there:
                rows[count, 0], rows[count, 1] = reader, phrase
                count += 1
                break
            i, j = i + (here < there), j + (here > there)
    return rows[:count]
