"""Sorting and searching that the probes share."""

import numpy as np

from .kernel import Hashes, Ints, checked_kernel, kernel, prefetch

# A probe mostly waits for memory. So this many take each step together, and their waits overlap.
BATCH = 128
_GUESSES, _GRID = 5, 2**14


def stable_order(values: Ints) -> Ints:
    """A stable argsort of values under 2**31. Packed with their places, they sort faster."""
    return np.sort(values.astype(np.int64) << 32 | np.arange(len(values))) & 0xFFFFFFFF


@checked_kernel
def hash_ranges(stored: Hashes, lowest: Hashes, highest: Hashes) -> tuple[Ints, Ints]:
    """The rows between each pair of bounds, both included.

    Hashes are spread evenly, so a hash's value says nearly where it is, and few pages are touched.
    """
    firsts, ends = np.zeros(len(lowest), np.int64), np.zeros(len(lowest), np.int64)
    density, last = len(stored) / 2.0**64, len(stored) - 1
    for batch in range(0, len(lowest) if len(stored) else 0, BATCH):
        stop = min(batch + BATCH, len(lowest))
        for guess in range(_GUESSES):
            # The first guess is far off anyway, so it may as well be one of a few cached rows.
            grid = -1 if guess else -_GRID
            for i in range(batch, stop):
                error = np.float64(lowest[i]) - np.float64(stored[firsts[i]])
                firsts[i] = max(0, min(firsts[i] + int(error * density), last)) & grid
                prefetch(stored, firsts[i])
        for i in range(batch, stop):
            firsts[i] = ends[i] = _gallop(stored, lowest[i], firsts[i], False)
            if firsts[i] <= last and stored[firsts[i]] <= highest[i]:
                ends[i] = _gallop(stored, highest[i], firsts[i], True)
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
    low, size = 0, len(starts)
    while size > 1:
        half = size >> 1
        low += half & -int(np.int64(starts[low + half] <= position))
        size -= half
    return low


@kernel
def slots_at(starts: Ints, positions: Ints) -> Ints:
    """The same for many tokens. They take each step together, so that none waits for its last."""
    slots, size = np.zeros(len(positions), np.uint32), len(starts)
    while size > 1:
        half = np.uint32(size >> 1)
        for at in range(len(positions)):
            slots[at] += half * np.uint32(starts[slots[at] + half] <= positions[at])
        size -= size >> 1
    return slots
