"""Match lengths, recurrence times, and the parsings that are built on them."""

import numpy as np

from ...core.hashing import find_slot, hash_table
from ...core.kernel import Ints, kernel


@kernel
def longest_earlier(order: Ints, lcp: Ints) -> Ints:
    """Per place, the longest match that starts before it. The two may overlap.

    That match is with the nearest suffix on either side in `order` that starts earlier. A suffix
    waits on the stack until the one on its right is found.
    """
    longest = np.zeros(len(order), np.int32)
    waiting = np.empty(len(order), np.int32)
    with_below = np.empty(len(order), np.int32)
    height = 0
    for rank in range(len(order) + 1):
        at, shared = (order[rank], lcp[rank]) if rank < len(order) else (np.int32(-1), np.int32(0))
        while height and waiting[height - 1] > at:
            height -= 1
            longest[waiting[height]] = max(shared, with_below[height])
            shared = min(shared, with_below[height])
        waiting[height], with_below[height] = at, shared if height else 0
        height += 1
    return longest


@kernel
def phrase_starts(matches: Ints, extra: int) -> Ints:
    """Cut greedily: each phrase is the match at its start and `extra` symbols, and never empty."""
    starts = np.empty(len(matches), np.int32)
    count = at = 0
    while at < len(matches):
        starts[count] = at
        count += 1
        at += max(1, matches[at] + extra)
    return starts[:count]


@kernel
def lz78_starts(symbols: Ints) -> Ints:
    """Each phrase is the shortest that is not yet one. The trie's edges lie in a hash table."""
    table, edges = hash_table(len(symbols)), np.empty(len(symbols) + 1, np.uint64)
    starts = np.zeros(len(symbols) + 2, np.int32)  # phrase p, from 1, ends at starts[p]
    count = phrase = 0
    for at, symbol in enumerate(symbols):
        edge = np.uint64(phrase << 32 | symbol)
        slot = find_slot(table, edges, edge)
        phrase = max(0, table[slot])
        if not phrase:
            count += 1
            table[slot], edges[count], starts[count] = count, edge, at + 1
    return starts[: count + (phrase != 0)]


@kernel
def waits(blocks: Ints, searched: Ints, distinct: int) -> Ints:
    """How far past each block's own place it next stands among `searched`; 0 if nowhere.

    The search goes round from the end to the start. Blocks are numbered below `distinct`.
    """
    following = np.zeros(distinct, np.int32)
    for at in range(len(searched) - 1, -1, -1):
        following[searched[at]] = at + len(searched)
    found = np.zeros(len(blocks), np.int32)
    for at in range(len(searched) - 1, -1, -1):
        for own in range(at, len(blocks), len(searched)):
            found[own] = max(0, following[blocks[own]] - at)
        following[searched[at]] = at
    return found
