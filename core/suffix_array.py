"""Suffix arrays over any alphabet, their LCP arrays, and longest matches.

Large arrays are made outside the kernels, because numpy asks for huge pages and numba does not.
"""

import numpy as np

from .hashing import HALF
from .induced_sort import induced_sort
from .kernel import AHEAD, Flags, Hashes, Ints, kernel, prefetch

# The symbol after each sequence, which matches nothing. In a segment it is the vocabulary's row 0.
SEPARATOR = 0

_LOW = np.uint64(2**32 - 1)
_COMPARED = 16  # symbols of two neighbours, beyond which their LCP is found in the text's order


def suffix_array(symbols: Ints) -> Ints:
    """The start of each suffix, in order. Memory grows with the largest symbol.

    A suffix's arithmetic code, under the symbols' frequencies, sorts as it does. So one sort of
    plain numbers settles all but the repeats, and those alone get a true suffix sort.
    """
    symbols = np.require(symbols, np.int32, ["C", "A", "W"])
    if len(symbols) < 2:
        return np.arange(len(symbols), dtype=np.int32)
    if symbols.min() < 0:
        raise ValueError("symbols must not be negative")
    counts = count_symbols(symbols, np.zeros(symbols.max() + 1, np.uint64))
    shares = (counts << HALF) // np.uint64(len(symbols) + 1)
    spans = (shares.cumsum() - shares) << HALF | shares
    mask = np.uint64(2 ** len(symbols).bit_length() - 1)
    keys = _codes(symbols, spans, mask, np.empty(len(symbols), np.uint64))
    keys.sort()
    order, is_tied = np.empty(len(keys), np.int32), np.zeros(len(keys) + 1, np.bool_)
    if _note_ties(keys, mask, order, is_tied):
        # Each run of tied positions, and the one after it, is a text whose symbols are the codes.
        ranks = np.empty(len(keys), np.int32)
        size, tied = _tied_text(keys, mask, is_tied, ranks)
        keys[:size].sort()
        positions, names = (keys[:size] >> HALF).astype(np.int32), keys[:size].astype(np.int32)
        del keys
        by_suffix = positions.take(induced_sort(names))
        order[ranks[:tied]] = by_suffix[is_tied[by_suffix]]
    return order


@kernel
def count_symbols(symbols: Ints, counts: Hashes) -> Hashes:
    for at in range(len(symbols)):
        counts[np.uint32(symbols[at])] += np.uint64(1)
    return counts


@kernel
def _codes(symbols: Ints, spans: Hashes, mask: np.uint64, keys: Hashes) -> Hashes:
    """Each above its position. A symbol's span has its start in the high half, and its size."""
    code = np.uint64(0)
    for at in range(len(symbols) - 1, -1, -1):
        span = spans[np.uint32(symbols[at])]
        size = span & _LOW
        code = span - size + size * (code >> HALF) + (size * (code & _LOW) >> HALF)
        keys[np.uint64(at)] = code & ~mask | np.uint64(at)
    return keys


@kernel
def _note_ties(keys: Hashes, mask: np.uint64, order: Ints, is_tied: Flags) -> int:
    ties, spare = 0, np.uint64(len(keys))
    order[0] = keys[0] & mask
    for rank in range(1, len(keys)):
        key, before = keys[np.uint64(rank)], keys[np.uint64(rank - 1)]
        order[np.uint64(rank)], is_tie = key & mask, key ^ before <= mask
        is_tied[key & mask if is_tie else spare] = is_tied[before & mask if is_tie else spare] = (
            True
        )
        ties += is_tie
    is_tied[spare] = False
    return ties


@kernel
def _tied_text(keys: Hashes, mask: np.uint64, is_tied: Flags, ranks: Ints) -> tuple[int, int]:
    """Write the tied ranks, and over the keys each position of that text above its symbol."""
    size = tied = name = 0
    before = ~keys[0]
    for rank in range(len(keys)):
        prefetch(is_tied, keys[min(rank + AHEAD, len(keys) - 1)] & mask)
        key = keys[np.uint64(rank)]
        at = np.int64(key & mask)
        is_in = is_tied[at] | is_tied[at - 1]
        name += is_in & (key ^ before > mask)
        before, keys[np.uint64(size)], ranks[np.uint64(tied)] = key, at << 32 | name, rank
        size, tied = size + is_in, tied + is_tied[at]
    return size, tied


def common_prefixes(symbols: Ints, order: Ints) -> Ints:
    """The LCP array: how many symbols each suffix shares with the one before it in `order`.

    The symbols end with a separator. Separators match nothing, so no run leaves its document.
    """
    if len(symbols) != len(order) or (len(symbols) and symbols[-1] != SEPARATOR):
        raise ValueError("the symbols must end with a separator, and have one suffix each")
    symbols, lcp = np.require(symbols, np.int32, ["C", "A", "W"]), np.empty(len(order), np.int32)
    long = _short_prefixes(symbols, order, lcp, np.empty(len(order), np.int64))
    long.sort()
    _long_prefixes(symbols, order, long, lcp)
    return lcp


def block_ids(order: Ints, lcp: Ints, n: int) -> Ints:
    """Per position, a number for the n symbols that start there. Equal blocks get the same."""
    ids = np.empty_like(order)
    ids[order] = np.cumsum(lcp < n, dtype=order.dtype) - 1
    return ids


@kernel
def matching_statistics(order: Ints, lcp: Ints, first: int) -> tuple[Ints, Ints]:
    """Per position before `first`, the length and earliest place of its longest match after."""
    lengths, places = np.zeros(first, np.int32), np.zeros(first, np.int32)
    # The reference's suffixes that a sweep has passed, in groups by what they share with this one.
    shared, earliest = np.empty(len(order), np.int32), np.empty(len(order), np.int32)
    for backwards in range(2):
        height = 0
        for step in range(len(order)):
            rank = len(order) - 1 - step if backwards else step
            depth = lcp[rank + backwards] if height else 0
            if height and shared[height - 1] >= depth:
                while height > 1 and shared[height - 2] >= depth:
                    height -= 1
                    earliest[height - 1] = min(earliest[height - 1], earliest[height])
                shared[height - 1] = depth
            at = order[rank]
            if at >= first:
                shared[height], earliest[height] = len(order), at
                height += 1
            elif height:
                length, place = shared[height - 1], earliest[height - 1]
                if length > lengths[at] or (length == lengths[at] and place < places[at]):
                    lengths[at], places[at] = length, place
    return lengths, places


@kernel
def _short_prefixes(symbols: Ints, order: Ints, lcp: Ints, long: Ints) -> Ints:
    """Give the position and the rank of each that may be longer."""
    count, last, before = 0, len(order) - 1, np.uint32(len(order) - 1)
    for rank in range(len(order)):
        prefetch(symbols, order[min(rank + AHEAD, last)])
        at, size = np.uint32(order[np.uint64(rank)]), np.uint32(0)
        if max(at, before) + 4 < last:  # most share under four, which takes no branch to find
            is_same = True
            for step in range(np.uint32(4)):
                symbol = symbols[at + step]
                is_same &= (symbol == symbols[before + step]) & (symbol != SEPARATOR)
                size = np.uint32(size + is_same)
        if size == 4 or max(at, before) + 4 >= last:
            while size < _COMPARED and symbols[at + size] == symbols[before + size] != SEPARATOR:
                size = np.uint32(size + 1)
            if size == _COMPARED:
                long[count], count = np.int64(at) << 32 | rank, count + 1
        lcp[np.uint64(rank)], before = size, at
    return long[:count]


@kernel
def _long_prefixes(symbols: Ints, order: Ints, long: Ints, lcp: Ints) -> None:
    """In the text's order a prefix shrinks by one at most, so no symbol is compared twice."""
    end = 0
    for row in range(len(long)):
        prefetch(order, long[min(row + AHEAD, len(long) - 1)] & 0xFFFFFFFF)
        at, rank = long[row] >> 32, long[row] & 0xFFFFFFFF
        size, before = max(_COMPARED, end - at), order[rank - 1]
        while symbols[at + size] == symbols[before + size] != SEPARATOR:
            size += 1
        lcp[rank], end = size, at + size
