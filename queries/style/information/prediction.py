"""Predict each symbol from the reference's symbols that stand in the same context.

Frequencies in small contexts flatter the text that they were counted in. So a symbol never counts
towards its own prediction, and a context is blended with the wider ones by the weight that
predicts the reference best. Entropy and cross entropy then err alike, and their difference less.
"""

from collections.abc import Iterable

import numpy as np

from ....core.kernel import Flags, Floats, Ints, kernel
from .settings import ENTROPY

# Occurrences per distinct symbol at which a context is trusted as much as the wider ones.
_DOUBTS = 2.0 ** np.arange(-2, 14, dtype=np.float32)[:, None]


def surprisals(symbols: Ints, is_reference: Flags, partitions: Iterable[Flags]) -> Floats:
    """The bits that each symbol costs. A partition flags where its segments start.

    The symbols are sorted so that each context is one segment, and the partitions grow finer.
    """
    alphabet = max(1, int(symbols.max()))
    least = np.float32(1 / alphabet / len(symbols))  # what the reference never shows is not banned
    known = np.flatnonzero(is_reference)
    tried = known[:: 1 + len(known) // ENTROPY.tuning_sample].copy()
    chances = np.full(len(symbols), 1 / alphabet, np.float32)
    shares, support = np.empty_like(chances), np.empty_like(chances)
    for starts in partitions:
        _count_segments(symbols, is_reference, starts, alphabet, shares, support)
        trials = _blend(chances[tried], shares[tried], support[tried], _DOUBTS)
        bits = -np.log2(np.vstack([chances[tried], trials]).clip(least)).sum(axis=1, dtype=float)
        # A gain of under a bit in all is chance, or rounding.
        if bits.min() < bits[0] - 1:
            chances = _blend(chances, shares, support, _DOUBTS[bits.argmin() - 1])
    costs: Floats = np.log2(1 / chances.clip(least, 1))
    return costs


def _blend(wider: Floats, shares: Floats, support: Floats, doubt: Floats) -> Floats:
    return (support * shares + doubt * wider) / (support + doubt)


@kernel
def _count_segments(
    symbols: Ints, is_known: Flags, starts: Flags, alphabet: int, shares: Floats, support: Floats
) -> None:
    """Among the other known symbols of each one's segment: its share, and their count per kind."""
    tally = np.zeros(alphabet + 1, np.int32)
    first = total = kinds = 0
    for last in range(len(symbols)):
        if is_known[last]:
            kinds += tally[symbols[last]] == 0
            tally[symbols[last]] += 1
            total += 1
        if last + 1 == len(symbols) or starts[last + 1]:
            for at in range(first, last + 1):
                own, same = int(is_known[at]), tally[symbols[at]]
                shares[at] = (same - own) / max(1, total - own)
                support[at] = (total - own) / max(1, kinds - (own & (same == 1)))
            for at in range(first, last + 1):
                tally[symbols[at]] = 0
            first, total, kinds = last + 1, 0, 0
