"""Phrases: pairs of content stems that follow each other once the stop words are gone."""

from typing import NamedTuple

import numpy as np

from ...core.hashing import HALF, hash_pair
from ...core.kernel import Flags, Hashes, Ints, kernel
from ...warehouse.schema import POSITION_BITS
from .vocabulary import Tokenised

POSITION_MASK = np.uint64(2**POSITION_BITS - 1)
_PER_BUCKET = 8  # entries, on average


class Dictionary(NamedTuple):
    """Each language has a sorted stretch of the entries, and a stretch of buckets that lead to it.

    A bucket has its first entry's row in its high half, and the marks of its keys in the low half.
    So one read tells where a phrase is, or mostly that it is nowhere. An empty one comes last.
    """

    entries: Hashes
    buckets: Hashes
    directory: dict[str, list[int]]  # by language, its first bucket and the one past its last


def phrase_dictionary(tokenised: Tokenised) -> Dictionary:
    stems, is_content = (np.array(tokenised.vocabulary[c]) for c in ("stem_hash", "is_content"))
    entries, row = np.empty(len(tokenised.tokens), np.uint64), 0
    buckets, directory, first = [], {}, 0
    for language, slots in tokenised.slots.items():
        starts, stops = tokenised.starts[slots], tokenised.starts[slots + 1]
        its = write_phrases(tokenised.tokens, starts, stops, stems, is_content, entries[row:])
        its.sort()
        buckets.append(_buckets(its, row))
        directory[language] = [first, first + len(buckets[-1])]
        row, first = row + len(its), first + len(buckets[-1])
    return Dictionary(
        entries[:row], np.concatenate([*buckets, [np.uint64(row) << HALF]]), directory
    )


@kernel
def write_phrases(
    tokens: Ints, starts: Ints, stops: Ints, stems: Hashes, is_content: Flags, entries: Hashes
) -> Hashes:
    """The phrases in some stretches of tokens, each as its key above its position.

    Tokens are rows of `stems` and `is_content`. `entries` needs room for one per token.
    """
    count = 0
    for text in range(len(starts)):
        stop = count
        for at in range(starts[text], stops[text]):
            entries[stop] = at
            stop += is_content[tokens[at]]
        for at in range(count, stop - 1):
            key = hash_pair(stems[tokens[entries[at]]], stems[tokens[entries[at + 1]]])
            entries[at] |= key & ~POSITION_MASK
        count = max(count, stop - 1)
    return entries[:count]


@kernel
def bucket_and_mark(key: np.uint64, buckets: int) -> tuple[int, np.uint64]:
    """The key's high bits pick the bucket, and its low ones two of the 32 bits of a mark."""
    bucket = int(np.int64((key >> HALF) * np.uint64(buckets) >> HALF))
    low, one, place = key >> np.uint64(POSITION_BITS), np.uint64(1), np.uint64(31)
    return bucket, one << (low & place) | one << (low >> np.uint64(5) & place)


@kernel
def _buckets(entries: Hashes, first_row: int) -> Hashes:
    buckets = np.zeros(len(entries) // _PER_BUCKET + 1, np.uint64)
    for entry in entries:
        bucket, mark = bucket_and_mark(entry, len(buckets))
        buckets[bucket] = (buckets[bucket] | mark) + (np.uint64(1) << HALF)
    row = np.uint64(first_row)
    for at in range(len(buckets)):
        size = buckets[at] >> HALF
        buckets[at] += row - size << HALF
        row += size
    return buckets
