"""A Bloom filter over word 6-grams, with one hash, which tells what runs a segment cannot hold.

A search of a suffix array reads some forty pages, and nearly all find nothing.
"""

import numpy as np

from ...core.hashing import HALF, MIXER
from ...core.kernel import Hashes, Ints, kernel

WORDS = 6
_SHIFT = np.uint64(11)  # a term has left the 64 bits of the hash after six of these
_BITS_PER_WORD = 6


@kernel
def bloom_filter(tokens: Ints, terms: Hashes) -> Hashes:
    """Tokens are rows of `terms`."""
    bloom, state = np.zeros(len(tokens) * _BITS_PER_WORD // 64 + 1, np.uint64), np.uint64(0)
    for token in tokens:
        state = rolled(state, terms[token])
        row, bit = row_and_bit(state, len(bloom))
        bloom[row] |= bit
    return bloom


@kernel
def rolled(state: np.uint64, term: np.uint64) -> np.uint64:
    """The hash of the six words that end with this one."""
    return (state << _SHIFT) + term


@kernel
def row_and_bit(state: np.uint64, size: int) -> tuple[np.uint64, np.uint64]:
    mixed = (state ^ state >> HALF) * MIXER >> HALF
    return mixed * np.uint64(size) >> HALF, np.uint64(1) << (mixed & np.uint64(63))
