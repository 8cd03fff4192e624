"""The 64-bit hashes by which words are known everywhere, and hash tables and postings of them."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from .kernel import Bytes, Hashes, Ints, kernel, plain

_FNV_BASIS, _FNV_PRIME = np.uint64(0xCBF29CE484222325), np.uint64(0x100000001B3)
# A product with the golden ratio mixes bits upwards, and a shift by half brings them back down.
MIXER, HALF = np.uint64(0x9E3779B97F4A7C15), np.uint64(32)
FREE = -1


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
def find_slot(table: Ints, keys: Hashes, key: np.uint64) -> int:
    """The slot that leads to a key, or else the free one where it belongs."""
    slot = int(np.int64((key * MIXER >> HALF) * np.uint64(len(table)) >> HALF))
    while table[slot] != FREE and keys[table[slot]] != key:
        slot = slot + 1 if slot + 1 < len(table) else 0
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
    absent, table = len(query), hash_table(2 * len(query))
    ids = np.empty(len(query) + len(source), np.int32)
    for at in range(len(ids)):
        slot = find_slot(table, query, query[at] if at < absent else source[at - absent])
        if at < absent and table[slot] == FREE:
            table[slot] = at
        ids[at] = absent if table[slot] == FREE else table[slot]

    in_query, in_source = np.zeros(absent + 1, np.int32), np.zeros(absent + 1, np.int32)
    for at in range(absent):
        in_query[ids[at]] += 1
    for at in range(absent, len(ids)):
        in_source[ids[at]] += 1
    first, total = np.empty(absent + 1, np.int32), 0
    for key_id in range(absent + 1):
        total += in_source[key_id]
        first[key_id] = total
    places = np.empty(len(source), np.int32)
    for place in range(len(source) - 1, -1, -1):
        first[ids[absent + place]] -= 1
        places[first[ids[absent + place]]] = place
    for at in range(absent):
        first[at], in_source[at], in_query[at] = (
            first[ids[at]],
            in_source[ids[at]],
            in_query[ids[at]],
        )
    return places, first[:absent], in_source[:absent], in_query[:absent]
