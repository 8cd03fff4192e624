"""The 64-bit hashes by which words are known everywhere, and hash tables and postings of them."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from .kernel import Bytes, Hashes, Ints, kernel, plain

_FNV_BASIS, _FNV_PRIME = np.uint64(0xCBF29CE484222325), np.uint64(0x100000001B3)
# A product with the golden ratio mixes bits upwards, and a shift by half brings them back down.
MIXER, HALF = np.uint64(0x9E3779B97F4A7C15), np.uint64(32)
FREE = -1
_ONE, _SIX, _LOW_SIX = np.uint64(1), np.uint64(6), np.uint64(63)


def hash_words(words: Sequence[str]) -> Hashes:
    """Hash each word. No word holds a NUL, so that can end each one."""
    utf8 = "\0".join([*words, ""]).encode()
    return _hash_each(np.frombuffer(utf8, np.uint8), len(words))


@kernel
def hash_pair(first: np.uint64, second: np.uint64) -> np.uint64:
    """The high bits are the well-mixed ones."""
    return (first * MIXER + second) * MIXER


@kernel
def hash_table(keys: int) -> Ints:
    """An empty table for so many keys, with open addressing. A slot holds an index of the keys."""
    return np.full(2 * keys + 1, FREE, np.int32)


@kernel
def find_slot(table: Ints, keys: Hashes, key: np.uint64) -> np.uint64:
    """The slot that leads to a key, or else the free one where it belongs."""
    slot = (key * MIXER >> HALF) * np.uint64(len(table)) >> HALF
    while table[slot] != FREE and keys[np.uint32(table[slot])] != key:
        slot = slot + _ONE if slot + _ONE < np.uint64(len(table)) else np.uint64(0)
    return slot


@kernel
def _hash_each(utf8: Bytes, count: int) -> Hashes:
    hashes = np.empty(count, np.uint64)
    word, state = 0, _FNV_BASIS
    for byte in utf8:
        if byte:
            state = (state ^ np.uint64(byte)) * _FNV_PRIME
        else:
            state = (state ^ state >> HALF) * MIXER
            hashes[word] = state ^ state >> HALF
            word, state = word + 1, _FNV_BASIS
    return hashes


class Postings(NamedTuple):
    """Query key i stands at `places[first[i] : first[i] + in_source[i]]`, in rising order."""

    places: Ints
    first: Ints
    in_source: Ints
    in_query: Ints


def postings(query: Hashes, source: Hashes) -> Postings:
    return Postings(*_postings(plain(query), plain(source)))


@kernel
def _postings(query: Hashes, source: Hashes) -> tuple[Ints, Ints, Ints, Ints]:
    # A key is known by the first query position that holds it. The last id is for all others.
    absent, table, shift = len(query), hash_table(2 * len(query)), np.uint64(58)
    while np.uint64(16 * len(query)) >> np.uint64(64) - shift:
        shift -= np.uint64(1)
    # Most keys of the source are not the query's, and one bit tells that with no branch.
    bloom = np.zeros(1 << 58 - np.int64(shift), np.uint64)
    ids, in_query = np.empty(absent + len(source), np.int32), np.zeros(absent + 1, np.int32)
    for at in range(absent):
        slot, bit = find_slot(table, query, query[at]), query[at] * MIXER >> shift
        bloom[bit >> _SIX] |= _ONE << (bit & _LOW_SIX)
        table[slot] = ids[at] = at if table[slot] == FREE else table[slot]
        in_query[np.uint32(ids[at])] += 1
    maybe, count = np.empty(len(source) + 1, np.uint32), np.uint64(0)
    for at in range(len(source)):
        maybe[count], bit = at, source[at] * MIXER >> shift
        count += bloom[bit >> _SIX] >> (bit & _LOW_SIX) & _ONE

    in_source, size = np.zeros(absent + 1, np.int32), np.int64(count)
    for row in range(size):
        found = table[find_slot(table, query, source[maybe[row]])]
        ids[absent + row] = found = absent if found == FREE else found
        in_source[np.uint32(found)] += 1
    first, total = np.empty(absent + 1, np.int32), 0
    for key_id in range(absent + 1):
        total += in_source[key_id]
        first[key_id] = total
    places = np.empty(len(source), np.int32)
    for row in range(size - 1, -1, -1):
        key = np.uint32(ids[absent + row])
        first[key] -= 1
        places[np.uint32(first[key])] = maybe[row]
    for at in range(absent):
        key = np.uint32(ids[at])
        first[at], in_source[at], in_query[at] = first[key], in_source[key], in_query[key]
    return places, first[:absent], in_source[:absent], in_query[:absent]
