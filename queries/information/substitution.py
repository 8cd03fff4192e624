"""Non-sequential recursive pair substitution: give the commonest pair a symbol, over and over."""

from collections.abc import Iterator

import numpy as np

from ...indexer.kernel import Ints, kernel
from ...warehouse.schema import SEPARATOR
from .sample import Sample
from .settings import ENTROPY


def substitutions(sample: Sample) -> Iterator[Ints]:
    """The sample after 0, 1, 2, 4... substitutions of the reference's commonest pair.

    Each result is overwritten by the next.
    """
    # The new symbols take the lowest numbers, so that all that may be paired fit one small table.
    room, symbols = ENTROPY.substitutions, sample.symbols.copy()
    symbols[symbols != SEPARATOR] += room
    side = 1 + room + min(ENTROPY.paired_symbols, int(sample.symbols.max()))
    pairs = np.empty((side, side), np.int32)
    for done in range(room + 1):
        _count_pairs(symbols, pairs)
        a, b = divmod(int(pairs.argmax()), side)
        is_last = done == room or pairs[a, b] < ENTROPY.block_repeats
        if is_last or done & (done - 1) == 0:
            yield symbols
        if is_last:
            return
        symbols = substitute(symbols, a, b, done + 1)


@kernel
def substitute(symbols: Ints, a: int, b: int, new: int) -> Ints:
    """Replace each a, b from left to right, in place, and give what is left."""
    at = size = 0
    while at < len(symbols):
        if at + 1 < len(symbols) and (symbols[at] == a) & (symbols[at + 1] == b):
            symbols[size] = new
            at += 2
        else:
            symbols[size] = symbols[at]
            at += 1
        size += 1
    return symbols[:size]


@kernel
def _count_pairs(symbols: Ints, pairs: Ints) -> None:
    """Count between the last two separators, where the reference is."""
    pairs[:] = 0
    for at in range(len(symbols) - 3, -1, -1):
        a, b = symbols[at], symbols[at + 1]
        if a == SEPARATOR:
            break
        if max(a, b) < len(pairs):
            pairs[a, b] += 1
