"""64-bit hashes by which terms, stems and phrases are known in every segment and query."""

from collections.abc import Sequence

import numpy as np

from .kernel import Bytes, Hashes, kernel

_FNV_BASIS, _FNV_PRIME = np.uint64(0xCBF29CE484222325), np.uint64(0x100000001B3)
# A product with the golden ratio mixes bits upwards, and a shift by half brings them back down.
MIXER, HALF = np.uint64(0x9E3779B97F4A7C15), np.uint64(32)


def hash_words(words: Sequence[str]) -> Hashes:
    """Hash each word. No word holds a NUL, so that can end each one."""
    utf8 = "\0".join([*words, ""]).encode()
    return _hash_each(np.frombuffer(utf8, np.uint8), len(words))


def hash_pairs(first: Hashes, second: Hashes) -> Hashes:
    """Hash ordered pairs of hashes. The high bits are the well-mixed ones."""
    return (first * MIXER + second) * MIXER


hash_pair = kernel(hash_pairs)  # for other kernels, a pair at a time


def hash_grams(terms: Hashes, size: int) -> Hashes:
    """The hash of each stretch of `size` terms, by doubling."""
    grams, length = terms, 1
    while length < size:
        step = min(length, size - length)
        grams = hash_pairs(grams[:-step] ^ grams[:-step] >> HALF, grams[step:])
        length += step
    return grams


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
