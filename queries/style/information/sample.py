"""A text and its reference as one sequence, with their matches, recurrences and parsings."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from ....core.hashing import find_slot, hash_table
from ....core.kernel import Flags, Ints, kernel
from ....core.suffix_array import SEPARATOR, common_prefixes, matching_statistics, suffix_array


@dataclass(frozen=True, eq=False)
class Sorted:
    """Places in the order of their suffixes, with what each shares with the one before it."""

    order: Ints
    lcp: Ints

    @classmethod
    def of(cls, symbols: Ints) -> "Sorted":
        order = suffix_array(symbols)
        return cls(order, common_prefixes(symbols, order))


class Sample:
    """The text, then the reference if there is one, with a separator after each.

    Symbols are numbered from 1, the commonest first. A text alone is its own reference.
    """

    def __init__(self, text: Ints, reference: Ints | None = None) -> None:
        sequences = [text] if reference is None else [text, reference]
        numbers = _numbered(np.concatenate(sequences))
        self.symbols = np.insert(numbers, np.cumsum(list(map(len, sequences))), SEPARATOR)
        self.is_cross = reference is not None
        self.size, self.reference_size = len(text), len(sequences[-1])

    @cached_property
    def is_reference(self) -> Flags:
        flags = np.zeros(len(self.symbols), np.bool_)
        flags[-1 - self.reference_size : -1] = True
        return flags

    @cached_property
    def suffixes(self) -> Sorted:
        return Sorted.of(self.symbols)

    @cached_property
    def contexts(self) -> Sorted:
        """The same for what precedes each place, read from right to left."""
        backwards = Sorted.of(np.append(self.symbols[-2::-1], np.int32(SEPARATOR)))
        return Sorted(len(self.symbols) - 1 - backwards.order, backwards.lcp)

    @cached_property
    def matches(self) -> Ints:
        """Per place of the text, its longest match in the reference, or else earlier in itself."""
        order, lcp = self.suffixes.order, self.suffixes.lcp
        if self.is_cross:
            return matching_statistics(order, lcp, self.size)[0]
        return longest_earlier(order, lcp)[: self.size]


def _numbered(symbols: Ints) -> Ints:
    if symbols.dtype.itemsize == 8:  # hashes are too large to count by
        symbols = np.unique(symbols, return_inverse=True)[1]
    counts = np.bincount(symbols)
    present = np.flatnonzero(counts)
    numbers = np.zeros(len(counts), np.int32)
    numbers[present[np.argsort(-counts[present], kind="stable")]] = np.arange(1, len(present) + 1)
    return numbers[symbols]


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
