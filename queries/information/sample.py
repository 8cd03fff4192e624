"""A text to be measured, and the reference that it is measured by, as one sequence."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from ...core.kernel import Flags, Ints
from ...core.suffix_array import SEPARATOR, common_prefixes, matching_statistics, suffix_array
from .matches import longest_earlier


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
