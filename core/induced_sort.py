"""SA-IS, from Nong, Zhang and Chan, "Two Efficient Algorithms for Linear Time Suffix Array
Construction". A suffix is S-type if it sorts before the next one, and else L-type. An LMS position
is that of an S-type suffix after an L-type one. From their order, two sweeps induce the rest.
"""

import numpy as np

from .kernel import AHEAD, Ints, kernel, prefetch


def induced_sort(symbols: Ints) -> Ints:
    """The start of each suffix, in order, in linear time whatever the symbols."""
    if len(symbols) < 2:
        return np.arange(len(symbols), dtype=np.int32)
    buckets = _buckets(symbols, np.zeros(symbols.max() + 2, np.int32))
    lms = _lms_positions(symbols, np.empty(len(symbols) // 2 + 2, np.int32))
    order = np.empty(len(symbols), np.int32)
    # A sweep from the LMS positions in any order sorts the substrings between them.
    _induce(symbols, buckets, lms, order)
    names = np.empty_like(lms)
    distinct = _name_lms_substrings(symbols, lms, order, np.zeros_like(order[::2]), names)
    by_suffix = induced_sort(names) if distinct < len(names) else _inverse(names)
    _induce(symbols, buckets, lms[by_suffix], order)
    return np.abs(order, out=order)


@kernel
def _buckets(symbols: Ints, buckets: Ints) -> Ints:
    """The first rank of each symbol's suffixes. numpy would count in a copy of twice the size."""
    for symbol in symbols:
        buckets[symbol + 1] += 1
    for symbol in range(1, len(buckets)):
        buckets[symbol] += buckets[symbol - 1]
    return buckets


@kernel
def _lms_positions(symbols: Ints, lms: Ints) -> Ints:
    first, small = len(lms), False
    for at in range(len(symbols) - 2, -1, -1):
        was_small = small
        small = (symbols[at] < symbols[at + 1]) | ((symbols[at] == symbols[at + 1]) & small)
        lms[first - 1] = at + 1
        first -= was_small & (not small)
    return lms[first:]


@kernel
def _induce(symbols: Ints, buckets: Ints, lms: Ints, order: Ints) -> None:
    """Place all suffixes from the LMS positions. S-type ones are left negated."""
    order[:] = 0
    ends = buckets[1:].copy()
    for i in range(len(lms) - 1, -1, -1):
        prefetch(symbols, lms[max(i - AHEAD, 0)])
        position = lms[i]
        ends[symbols[position]] -= 1
        order[ends[symbols[position]]] = position

    heads, last = buckets.copy(), len(symbols) - 1
    order[heads[symbols[last]]] = last
    heads[symbols[last]] += 1
    for rank in range(len(order)):
        prefetch(symbols, order[min(rank + AHEAD, last)])
        at = order[rank]
        if at > 0 and symbols[at - 1] >= symbols[at]:
            order[heads[symbols[at - 1]]] = at - 1
            heads[symbols[at - 1]] += 1

    ends = buckets[1:].copy()
    for rank in range(last, -1, -1):
        prefetch(symbols, abs(order[max(rank - AHEAD, 0)]))
        at, small = abs(order[rank]), order[rank] < 0
        if at > 0 and symbols[at - 1] < symbols[at] + small:
            ends[symbols[at - 1]] -= 1
            order[ends[symbols[at - 1]]] = 1 - at


@kernel
def _name_lms_substrings(symbols: Ints, lms: Ints, order: Ints, notes: Ints, names: Ints) -> int:
    """Rank the substrings between LMS positions, equal ones alike; and count the ranks."""
    # LMS positions are never neighbours, so half of each is a place for a size, and then a name.
    for i in range(len(lms) - 1):
        notes[lms[i] // 2] = lms[i + 1] - lms[i] + 1
    distinct, previous, previous_size = 0, 0, -1
    for rank in range(len(order)):
        at, soon = -order[rank], max(0, -order[min(rank + AHEAD, len(order) - 1)])
        prefetch(symbols, soon)
        prefetch(notes, soon // 2)
        if at > 0 and symbols[at - 1] > symbols[at]:
            size, same = notes[at // 2], 0
            if size == previous_size:
                while same < size and symbols[at + same] == symbols[previous + same]:
                    same += 1
            distinct += size == 0 or same < size
            notes[at // 2], previous, previous_size = distinct - 1, at, size
    for i, position in enumerate(lms):
        names[i] = notes[position // 2]
    return distinct


def _inverse(permutation: Ints) -> Ints:
    inverse = np.empty_like(permutation)
    inverse[permutation] = np.arange(len(permutation), dtype=permutation.dtype)
    return inverse
