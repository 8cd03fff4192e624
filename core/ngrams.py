"""N-grams of any sequence of symbols, as hashes or as exact ids."""

import numpy as np

from .kernel import Hashes, Ints
from .suffix_array import SEPARATOR, common_prefixes, suffix_array


def ngram_ids(sequences: list[Ints] | list[Hashes], n: int) -> list[Ints]:
    """Number the n-grams of some sequences, equal ones alike: an id for each place one starts."""
    sizes = [len(sequence) for sequence in sequences]
    ranks = np.unique(np.concatenate(sequences), return_inverse=True)[1] + 1
    symbols = np.insert(ranks, np.cumsum(sizes), SEPARATOR)
    order = suffix_array(symbols)
    ids = np.empty(len(symbols), np.int64)
    ids[order] = np.cumsum(common_prefixes(symbols, order) < n) - 1
    starts = np.cumsum([0, *(size + 1 for size in sizes)])
    return [ids[at : at + max(0, size - n + 1)] for at, size in zip(starts, sizes, strict=False)]
