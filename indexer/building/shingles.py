"""The index for badly scanned text: postings of a sample of its runs of letters."""

from itertools import pairwise

import numpy as np

from ...core.kernel import Hashes
from ..analysis.letters import SHINGLE, Letters
from .phrases import POSITION_MASK
from .vocabulary import Tokenised

_TOKENS_AT_ONCE = 2**20


def shingle_dictionary(tokenised: Tokenised) -> Hashes:
    """In order. An entry is as a phrase's: the high bits of a hash, and a position."""
    terms, starts = tokenised.vocabulary["term"].combine_chunks(), tokenised.starts
    entries = []
    cuts = starts[np.searchsorted(starts, np.arange(0, starts[-1], _TOKENS_AT_ONCE))]
    for first, stop in pairwise(np.unique(np.append(cuts, starts[-1]))):
        letters = Letters.of(terms, tokenised.tokens[first:stop])
        hashes, places = letters.sampled()
        begin, end = (first + letters.words_at(places + at) for at in (0, SHINGLE - 1))
        is_within = np.searchsorted(starts, begin, "right") == np.searchsorted(starts, end, "right")
        entries.append((hashes & ~POSITION_MASK | begin.astype(np.uint64))[is_within])
    return np.sort(np.concatenate(entries))
