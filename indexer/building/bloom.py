"""A Bloom filter over word 6-grams, with one hash, which tells what runs a segment cannot hold.

A search of a suffix array reads some forty pages, and nearly all find nothing.
"""

import numpy as np

from ...core.hashing import HALF, MIXER
from ...core.kernel import Hashes, Ints, kernel

_WORDS = 6
_SHIFT = np.uint64(11)  # a term has left the 64 bits of the hash after six of these
_BITS_PER_WORD = 6


@kernel
def bloom_filter(tokens: Ints, terms: Hashes) -> Hashes:
    """Tokens are rows of `terms`."""
    bloom, state = np.zeros(len(tokens) * _BITS_PER_WORD // 64 + 1, np.uint64), np.uint64(0)
    for token in tokens:
        state, row, bit = _roll(state, terms[token], len(bloom))
        bloom[row] |= bit
    return bloom


@kernel
def may_contain(bloom: Hashes, terms: Hashes, n: int) -> Ints:
    """The places of the n-grams that may be in the segment. A short one always may."""
    places, count = np.empty(len(terms) + 1, np.int64), 0
    state, passed = np.uint64(0), 0
    for at in range(len(terms) if len(bloom) else 0):
        state, row, bit = _roll(state, terms[at], len(bloom))
        passed = (passed + 1) * (bloom[row] & bit != 0)
        places[count] = at + 1 - n
        count += (at + 1 >= n) & (passed > n - _WORDS)
    return places[:count].copy()


@kernel
def _roll(state: np.uint64, term: np.uint64, size: int) -> tuple[np.uint64, np.uint64, np.uint64]:
    state = (state << _SHIFT) + term
    mixed = (state ^ state >> HALF) * MIXER >> HALF
    return state, mixed * np.uint64(size) >> HALF, np.uint64(1) << (mixed & np.uint64(63))
