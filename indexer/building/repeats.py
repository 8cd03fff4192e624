"""How many n-grams each document repeats, read off a suffix array and its LCP array."""

import numpy as np
import pyarrow as pa

from ...core.kernel import Ints, kernel
from ...warehouse.schema import LONGEST_NGRAM

# A table of the document at every 64th token fits the cache, unlike one for every token.
_BLOCK_BITS = 6


def count_repeats(order: Ints, lcp: Ints, starts: Ints) -> pa.ListArray:
    """Per document, for n from 1: how many of its n-grams repeat an earlier one of its own.

    That gives the size of its dictionary for any n, without reading it. Final zeros are left out.
    """
    blocks = np.searchsorted(starts, np.arange(0, starts[-1], 1 << _BLOCK_BITS), "right") - 1
    longest = _longest_repeats(order, lcp, starts, blocks.astype(np.int32))
    at_least = longest[:, :0:-1].cumsum(axis=1, dtype=np.uint32)[:, ::-1]
    offsets = np.concatenate([[0], np.count_nonzero(at_least, axis=1).cumsum()])
    return pa.ListArray.from_arrays(offsets.astype(np.int32), at_least[at_least > 0])


@kernel
def _longest_repeats(order: Ints, lcp: Ints, starts: Ints, blocks: Ints) -> Ints:
    """Tally each suffix by what it shares with the one before it from the same document."""
    tally = np.zeros((len(starts) - 1, LONGEST_NGRAM + 1), np.uint32)
    previous = np.full(len(starts) - 1, -1, np.int32)
    # For each n, the rank at which the current n-gram began.
    began = np.zeros(LONGEST_NGRAM, np.int32)
    for rank in range(len(order)):
        slot = blocks[order[rank] >> _BLOCK_BITS]
        while starts[slot + 1] <= order[rank]:
            slot += 1
        # All in 32 bits, so that the loop takes few vector instructions.
        now, depth, since, shared = np.int32(rank), lcp[rank], previous[slot], np.int32(0)
        for n in range(LONGEST_NGRAM):
            began[n] = now if np.int32(n) >= depth else began[n]
            shared = np.int32(shared + (began[n] <= since))
        tally[slot, shared] += 1
        previous[slot] = rank
    return tally
