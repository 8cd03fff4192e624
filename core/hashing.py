"""The 64-bit hashes by which terms, stems and phrases are known everywhere, and a hash table."""

from collections.abc import Sequence

import numpy as np

from .kernel import Bytes, Hashes, Ints, kernel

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
