"""N-grams of any sequence of symbols, as hashes or as exact ids."""

import numpy as np

from .hashing import HALF, hash_pair
from .kernel import Hashes, Ints, kernel, plain
from .suffix_array import SEPARATOR, block_ids, common_prefixes, suffix_array


def ngram_ids(sequences: list[Ints] | list[Hashes], n: int) -> list[Ints]:
    """An id for each place at which an n-gram starts, in their sorted order. Any n costs alike."""
    sizes = [len(sequence) for sequence in sequences]
    ranks = np.unique(np.concatenate(sequences), return_inverse=True)[1] + 1
    symbols = np.insert(ranks, np.cumsum(sizes), SEPARATOR)
    order = suffix_array(symbols)
    ids = block_ids(order, common_prefixes(symbols, order), n).astype(np.int64)
    starts = np.cumsum([0, *(size + 1 for size in sizes)])
    return [ids[at : at + max(0, size - n + 1)] for at, size in zip(starts, sizes, strict=False)]


def ngram_hashes(symbols: Hashes, n: int) -> Hashes:
    """The hash of the n-gram at each place, which is the same in every text. For small n."""
    return _ngram_hashes(plain(symbols), n)


@kernel
def extend_hash(ngram: np.uint64, symbol: np.uint64) -> np.uint64:
    """An n-gram's hash, from that of all but its last symbol. A symbol is its own hash."""
    longer = hash_pair(ngram, symbol)
    return longer ^ longer >> HALF


@kernel
def _ngram_hashes(symbols: Hashes, n: int) -> Hashes:
    hashes = symbols[: max(0, len(symbols) - n + 1)].copy()
    for step in range(1, n if len(hashes) else 0):
        following = symbols[step:]
        for at in range(len(hashes)):
            hashes[at] = extend_hash(hashes[at], following[at])
    return hashes
