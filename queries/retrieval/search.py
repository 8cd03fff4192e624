"""Sorting and searching that the probes share."""

import numpy as np

from ...indexer.kernel import Hashes, Ints, checked_kernel


def stable_order(values: Ints) -> Ints:
    """A stable argsort of values under 2**31. Packed with their places, they sort faster."""
    return np.sort(values.astype(np.int64) << 32 | np.arange(len(values))) & 0xFFFFFFFF


@checked_kernel
def hash_ranges(stored: Hashes, lowest: Hashes, highest: Hashes) -> tuple[Ints, Ints]:
    """The rows between each pair of bounds, both included.

    Hashes are spread evenly, so a hash's value says nearly where it is, and few pages are touched.
    """
    firsts, ends = np.empty(len(lowest), np.int64), np.empty(len(lowest), np.int64)
    density = len(stored) / 2.0**64
    for i in range(len(lowest) if len(stored) else 0):
        guess = min(int(lowest[i] * density), len(stored) - 1)
        for _ in range(2):
            guess += int((np.float64(lowest[i]) - np.float64(stored[guess])) * density)
            guess = max(0, min(guess, len(stored) - 1))
        firsts[i] = _gallop(stored, lowest[i], guess, False)
        ends[i] = _gallop(stored, highest[i], firsts[i], True)
    if not len(stored):
        firsts[:] = ends[:] = 0
    return firsts, ends


@checked_kernel
def _gallop(stored: Hashes, bound: np.uint64, guess: int, past: bool) -> int:
    """The first row that reaches a bound, or that is past it, by doubling steps from a guess."""
    low, high, step = guess, guess, 4
    while low > 0 and (stored[low - 1] > bound or (stored[low - 1] == bound and not past)):
        low, high, step = max(0, low - step), low - 1, step * 2
    while high < len(stored) and (stored[high] < bound or (stored[high] == bound and past)):
        low, high, step = high + 1, min(len(stored), high + step), step * 2
    while low < high:
        middle = (low + high) // 2
        if stored[middle] < bound or (stored[middle] == bound and past):
            low = middle + 1
        else:
            high = middle
    return low


@checked_kernel
def slot_at(starts: Ints, position: int | np.int64) -> int:
    """The document that holds a token. Past the last token, it is one that does not exist."""
    low, high = 0, len(starts)
    while high - low > 1:
        middle = (low + high) // 2
        low, high = (middle, high) if starts[middle] <= position else (low, middle)
    return low
