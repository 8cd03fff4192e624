"""Non-sequential recursive pair substitution: give the commonest pair a symbol, over and over."""

from collections.abc import Iterator

import numpy as np

from ....core.kernel import Ints, kernel
from ....core.suffix_array import SEPARATOR
from .sample import Sample
from .settings import ENTROPY


def substitutions(sample: Sample) -> Iterator[Ints]:
    """The sample after ever more substitutions of the reference's commonest pair.

    Each result is overwritten by the next.
    """
    # The new symbols take the lowest numbers, so that all that may be paired fit one small table.
    room, symbols = ENTROPY.substitutions[-1], sample.symbols.copy()
    symbols[symbols != SEPARATOR] += room
    side = 1 + room + min(ENTROPY.paired_symbols, int(sample.symbols.max()))
    pairs = np.zeros((side, side), np.int32)
    start = len(symbols) - 1 - sample.reference_size
    _count_pairs(symbols[start:], pairs)
    for done in range(room + 1):
        a, b = divmod(int(pairs.argmax()), side)
        is_last = done == room or pairs[a, b] < ENTROPY.block_repeats
        if is_last or done in ENTROPY.substitutions:
            yield symbols
        if is_last:
            return
        symbols, start = _substitute(symbols, a, b, done + 1, start, pairs)


def substitute(symbols: Ints, a: int, b: int, new: int) -> Ints:
    """Replace each a, b from left to right."""
    ended = np.append(symbols, -1).astype(np.int32)
    return _substitute(ended, a, b, new, len(ended), np.zeros((0, 0), np.int32))[0][:-1]


@kernel
def _substitute(
    symbols: Ints, a: int, b: int, new: int, start: int, pairs: Ints
) -> tuple[Ints, int]:
    """Replace in place, and keep up the counts of the pairs from `start` on, which moves too.

    The last symbol must be in no pair.
    """
    # Unsigned places spare each access its test for a negative index.
    at, size, one, moved = np.uint64(0), np.uint64(0), np.uint64(1), start
    last = np.uint64(len(symbols) - 1)
    while at < last:
        symbol = symbols[at]
        at += one
        if (symbol == a) & (symbols[at] == b):
            at += one
            symbol = new
            if at <= start:
                moved -= 1
            else:
                before = int(symbols[size - one]) if size else SEPARATOR
                after = int(symbols[at])
                _tally(pairs, before, a, -1)
                _tally(pairs, a, b, -1)
                _tally(pairs, b, after, -1)
                _tally(pairs, before, new, 1)
                _tally(pairs, new, after, 1)
        symbols[size] = symbol
        size += one
    symbols[size] = symbols[last]
    return symbols[: size + one], moved


@kernel
def _count_pairs(symbols: Ints, pairs: Ints) -> None:
    for at in range(1, len(symbols)):
        _tally(pairs, symbols[at - 1], symbols[at], 1)


@kernel
def _tally(pairs: Ints, a: int, b: int, change: int) -> None:
    if min(a, b) > SEPARATOR and max(a, b) < len(pairs):
        pairs[a, b] += change
