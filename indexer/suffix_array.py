"""Suffix arrays over any alphabet, in linear time, with their common prefixes.

The sort is SA-IS, from Nong, Zhang and Chan, "Two Efficient Algorithms for Linear Time Suffix Array
Construction". A suffix is "small" if it sorts before the next one. A "valley" is a small suffix
after a large one; once the valleys are in order, two sweeps put every other suffix in its place.
"""

import numpy as np

from ..warehouse.schema import SEPARATOR
from .kernel import Ints, kernel


def suffix_array(symbols: Ints) -> Ints:
    """The start of each suffix, in order. Memory grows with the largest symbol."""
    symbols = np.require(symbols, np.int32, ["C", "A", "W"])
    if len(symbols) < 2:
        return np.arange(len(symbols), dtype=np.int32)
    buckets = np.concatenate([[0], np.bincount(symbols).cumsum()]).astype(np.int32)
    valleys = _valleys(symbols)
    order = np.empty(len(symbols), np.int32)
    # A sweep from valleys in any order sorts the stretches between them.
    _induce(symbols, buckets, valleys, order)
    names, distinct = _name_stretches(symbols, valleys, order)
    by_suffix = suffix_array(names) if distinct < len(names) else _inverse(names)
    _induce(symbols, buckets, valleys[by_suffix], order)
    return np.abs(order, out=order)


def common_prefixes(symbols: Ints, order: Ints) -> Ints:
    """The LCP array: how many symbols each suffix shares with the one before it in `order`.

    The symbols end with a separator. Separators match nothing, so no run leaves its document.
    """
    if len(symbols) != len(order) or (len(symbols) and symbols[-1] != SEPARATOR):
        raise ValueError("the symbols must end with a separator, and have one suffix each")
    return _common_prefixes(np.require(symbols, np.int32, ["C", "A", "W"]), order)


@kernel
def _valleys(symbols: Ints) -> Ints:
    valleys = np.empty(len(symbols) // 2 + 2, np.int32)
    first, small = len(valleys), False
    for at in range(len(symbols) - 2, -1, -1):
        was_small = small
        small = (symbols[at] < symbols[at + 1]) | ((symbols[at] == symbols[at + 1]) & small)
        valleys[first - 1] = at + 1
        first -= was_small & (not small)
    return valleys[first:].copy()


@kernel
def _induce(symbols: Ints, buckets: Ints, valleys: Ints, order: Ints) -> None:
    """Place all suffixes from the valleys. Small ones are left negated."""
    order[:] = 0
    ends = buckets[1:].copy()
    for valley in valleys[::-1]:
        ends[symbols[valley]] -= 1
        order[ends[symbols[valley]]] = valley

    heads, last = buckets.copy(), len(symbols) - 1
    order[heads[symbols[last]]] = last
    heads[symbols[last]] += 1
    for rank in range(len(order)):
        at = order[rank]
        if at > 0 and symbols[at - 1] >= symbols[at]:
            order[heads[symbols[at - 1]]] = at - 1
            heads[symbols[at - 1]] += 1

    ends = buckets[1:].copy()
    for rank in range(last, -1, -1):
        at, small = abs(order[rank]), order[rank] < 0
        if at > 0 and symbols[at - 1] < symbols[at] + small:
            ends[symbols[at - 1]] -= 1
            order[ends[symbols[at - 1]]] = 1 - at


@kernel
def _name_stretches(symbols: Ints, valleys: Ints, order: Ints) -> tuple[Ints, int]:
    """Rank each stretch from one valley to the next, equal ones alike; and count the ranks."""
    # Valleys are never neighbours, so half a position is a place of its own: a size, then a name.
    notes = np.zeros(len(symbols) // 2 + 1, np.int32)
    for i in range(len(valleys) - 1):
        notes[valleys[i] // 2] = valleys[i + 1] - valleys[i] + 1
    distinct, previous, previous_size = 0, 0, -1
    for entry in order:
        at = -entry
        if at > 0 and symbols[at - 1] > symbols[at]:
            size, same = notes[at // 2], 0
            if size == previous_size:
                while same < size and symbols[at + same] == symbols[previous + same]:
                    same += 1
            distinct += size == 0 or same < size
            notes[at // 2], previous, previous_size = distinct - 1, at, size
    names = np.empty(len(valleys), np.int32)
    for i, valley in enumerate(valleys):
        names[i] = notes[valley // 2]
    return names, distinct


def _inverse(permutation: Ints) -> Ints:
    inverse = np.empty_like(permutation)
    inverse[permutation] = np.arange(len(permutation), dtype=permutation.dtype)
    return inverse


@kernel
def _common_prefixes(symbols: Ints, order: Ints) -> Ints:
    """In the text's order a prefix shrinks by one at most, so no symbol is compared twice."""
    shared = np.empty(len(order), np.int32)
    for rank in range(len(order)):
        shared[order[rank]] = order[max(0, rank - 1)]
    size = 0
    for at in range(len(order)):
        before = shared[at]
        while symbols[at + size] == symbols[before + size] != SEPARATOR:
            size += 1
        shared[at] = size
        size = max(0, size - 1)
    lcp = np.empty(len(order), np.int32)
    for rank in range(len(order)):
        lcp[rank] = shared[order[rank]]
    return lcp
