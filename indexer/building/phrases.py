"""Phrases: pairs of content stems that follow each other once the stop words are gone.

In a script without spaces, a phrase has as many letters as make about two words.
"""

from typing import NamedTuple

import numpy as np

from ...core.hashing import HALF, hash_pair
from ...core.kernel import Flags, Floats, Hashes, Ints, kernel
from ...core.packed import packed, readable
from ...warehouse.schema import POSITION_BITS
from ..analysis.lengths import ALL_WHOLE, word_lengths
from .vocabulary import Tokenised

POSITION_MASK = np.uint64(2**POSITION_BITS - 1)
PHRASE_LENGTH = 1.75  # words of English, at least
_LOW_BITS = np.uint64(32 - POSITION_BITS)  # of a key, that have no say in its bucket
_PER_BUCKET = 8  # entries, on average


class PhraseRange(NamedTuple):
    """One language's phrases. An entry has the rest of its key above its position."""

    first: int  # bucket
    stop: int
    spread: int  # the buckets, as far as entries rely on them
    bit: int  # at which its entry of row 0 starts
    width: int  # of an entry


class Dictionary(NamedTuple):
    """Each language has a sorted stretch of the entries, and a stretch of buckets that lead to it.

    A bucket has its first entry's row in its high half, and the marks of its keys in the low half.
    So one read tells where a phrase is, or mostly that it is nowhere. An empty one comes last.
    """

    entries: Hashes
    buckets: Hashes
    directory: dict[str, list[int]]  # by language, a `PhraseRange`


def phrase_dictionary(tokenised: Tokenised) -> Dictionary:
    stems, is_content = (np.array(tokenised.vocabulary[c]) for c in ("stem_hash", "is_content"))
    room, bits = np.empty(len(tokenised.tokens), np.uint64), tokenised.position_bits
    lengths = word_lengths(tokenised.vocabulary["word"])
    lengths = ALL_WHOLE if lengths is None else lengths
    entries, buckets, directory = list[Hashes](), list[Hashes](), {}
    for language, slots in tokenised.slots.items():
        starts, stops = tokenised.starts[slots], tokenised.starts[slots + 1]
        its = write_phrases(tokenised.tokens, starts, stops, stems, is_content, lengths, room)
        its.sort()
        first, count = sum(map(len, buckets)), len(its) // _PER_BUCKET + 1
        width = readable(bits + 64 - POSITION_BITS - shift_for(count))
        directory[language] = [
            *PhraseRange(first, first + count, count, 64 * sum(map(len, entries)), width)
        ]
        buckets.append(_into_buckets(its, count, shift_for(count), bits))
        entries.append(packed(its, width).view(np.uint64))
    return Dictionary(np.concatenate(entries), np.concatenate(buckets), directory)


def shift_for(spread: int) -> int:
    """The bits of a key that its bucket tells."""
    return spread.bit_length() - 1


@kernel
def write_phrases(
    tokens: Ints,
    starts: Ints,
    stops: Ints,
    stems: Hashes,
    is_content: Flags,
    lengths: Floats,
    entries: Hashes,
) -> Hashes:
    """The phrases in some stretches of tokens, each as its key above its position.

    Tokens are rows of `stems`, `is_content` and `lengths`, which may be `ALL_WHOLE`.
    `entries` needs room for one per token.
    """
    count = 0
    for text in range(len(starts)):
        stop = count
        for at in range(starts[text], stops[text]):
            entries[stop] = at
            stop += is_content[tokens[at]]
        if len(lengths):
            count = _keyed_by_length(tokens, stems, lengths, entries, count, stop)
            continue
        for at in range(count, stop - 1):
            key = hash_pair(stems[tokens[entries[at]]], stems[tokens[entries[at + 1]]])
            entries[at] |= key & ~POSITION_MASK
        count = max(count, stop - 1)
    return entries[:count]


@kernel
def _keyed_by_length(
    tokens: Ints, stems: Hashes, lengths: Floats, entries: Hashes, first: int, stop: int
) -> int:
    """Gives the first of the entries from which too little is left for a phrase."""
    for at in range(first, stop):
        key, length, last = stems[tokens[entries[at]]], lengths[tokens[entries[at]]], at
        while length < PHRASE_LENGTH:
            last += 1
            if last == stop:
                return at
            key = hash_pair(key, stems[tokens[entries[last]]])
            length += lengths[tokens[entries[last]]]
        entries[at] |= key & ~POSITION_MASK
    return stop


@kernel
def bucket_and_mark(key: np.uint64, buckets: int) -> tuple[int, np.uint64]:
    """The key's high bits pick the bucket, and its low ones two of the 32 bits of a mark."""
    bucket = int(np.int64((key >> HALF) * np.uint64(buckets) >> HALF))
    low, one, place = key >> np.uint64(POSITION_BITS), np.uint64(1), np.uint64(31)
    return bucket, one << (low & place) | one << (low >> np.uint64(5) & place)


@kernel
def rest_of(key: np.uint64, spread: int, shift: int) -> np.uint64:
    """It tells a key from the others of its bucket, and keeps their order."""
    within = (key >> HALF) * np.uint64(spread) << HALF >> HALF >> np.uint64(shift)
    return within << _LOW_BITS | key << HALF >> HALF >> np.uint64(POSITION_BITS)


@kernel
def _into_buckets(entries: Hashes, count: int, shift: int, position_bits: int) -> Hashes:
    """The buckets of entries that are in order, each of which keeps only the rest of its key."""
    buckets = np.zeros(count + 1, np.uint64)
    for at in range(len(entries)):
        bucket, mark = bucket_and_mark(entries[at], count)
        buckets[bucket] = (buckets[bucket] | mark) + (np.uint64(1) << HALF)
        rest = rest_of(entries[at], count, shift)
        entries[at] = rest << np.uint64(position_bits) | entries[at] & POSITION_MASK
    row = np.uint64(0)
    for at in range(len(buckets)):
        size = buckets[at] >> HALF
        buckets[at] += row - size << HALF
        row += size
    return buckets
