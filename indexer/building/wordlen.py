"""The dictionary of word-length n-grams: positions in order of the code that starts there.

Sixteen digits fit in 64 bits. So one sort of plain numbers does nearly all the work, sooner than a
suffix array would be built.
"""

import numpy as np
from numba.cpython.unsafe.numbers import leading_zeros, trailing_zeros

from ...core.kernel import Bytes, Hashes, Ints, kernel
from ...warehouse.schema import LONGEST_NGRAM

_DIGITS = 16
assert LONGEST_NGRAM == 2 * _DIGITS


def sort_codes(lengths: Bytes) -> tuple[Ints, Ints]:
    """The positions by their next 32 digits, and how many each shares with the one before it.

    A separator has the length 0. It ends the code, and matches nothing.
    """
    if len(lengths) and lengths[-1]:
        raise ValueError("the lengths must end with a separator")
    grams, keys = np.empty((2, len(lengths)), np.uint64)
    position_digits = len(lengths).bit_length() // 4 + 1
    mask = np.uint64(16**position_digits - 1)
    _pack(lengths, mask, grams, keys)
    keys.sort()
    order = keys.astype(np.int32)
    order &= np.int32(min(int(mask), 2**31 - 1))
    keys &= ~mask
    shared = _shared_digits(keys)

    # Codes that agree as far as the keys go are few, and get a slower sort.
    is_tied = shared == _DIGITS - position_digits
    is_tied[:-1] |= is_tied[1:]
    ranks = np.flatnonzero(is_tied)
    positions = order[ranks]
    heads = grams[positions]
    tails = grams.take(positions + _DIGITS, mode="clip") * (heads & np.uint64(15) > 0)
    by_code = np.lexsort((tails, heads))
    order[ranks] = positions[by_code]
    deeper = _shared_digits(heads[by_code])
    deeper += _shared_digits(tails[by_code]) * (deeper == _DIGITS)
    shared[ranks] = np.maximum(shared[ranks], deeper)
    return order, shared


@kernel
def _pack(lengths: Bytes, mask: np.uint64, grams: Hashes, keys: Hashes) -> None:
    """Per position: its next 16 digits, and the same with the position for the last few."""
    gram = np.uint64(0)
    for at in range(len(lengths) - 1, -1, -1):
        gram = gram >> np.uint64(4) | np.uint64(lengths[at]) << np.uint64(60)
        gram = gram if lengths[at] else np.uint64(0)
        grams[at], keys[at] = gram, gram & ~mask | np.uint64(at)


@kernel
def _shared_digits(grams: Hashes) -> Ints:
    shared = np.zeros(len(grams), np.int32)
    for at in range(1, len(grams)):
        alike = np.int64(leading_zeros(grams[at] ^ grams[at - 1])) // 4
        shared[at] = min(alike, _DIGITS - np.int64(trailing_zeros(grams[at])) // 4)
    return shared
