"""Find a passage in a stretch of another document that is known to hold a version of it."""

import numpy as np

from ....core.hashing import Postings, postings
from ....core.intervals import Span
from ....core.kernel import Hashes, Ints, kernel
from ....core.ngrams import ngram_hashes
from .settings import SETTINGS

_MOST_PLACES = 8  # of a pair of words; one with more says nothing of where the passage is
_DRIFT = 4  # words by which edits may shift it, and a tenth of its length


def projected(passage: Hashes, stretch: Hashes) -> Span | None:
    """Its pairs of words vote for a diagonal."""
    if min(len(passage), len(stretch)) < 2:
        return None
    diagonals = _diagonals(postings(ngram_hashes(passage, 2), ngram_hashes(stretch, 2)))
    if not len(diagonals):
        return None
    ordered, drift = np.sort(diagonals), _DRIFT + len(passage) // 10
    best = ordered[
        (ordered.searchsorted(ordered + drift, "right") - np.arange(len(ordered))).argmax()
    ]
    near = diagonals[(best <= diagonals) & (diagonals <= best + drift)]
    if len(near) < SETTINGS.paired * (len(passage) - 1):
        return None
    return max(0, int(near[0])), min(len(stretch), int(near[-1]) + len(passage))


@kernel
def _diagonals(pairs: Postings) -> Ints:
    """Of each hit, its place less its word."""
    found, count = np.empty(_MOST_PLACES * len(pairs.first), np.int64), 0
    for word in range(len(pairs.first)):
        for at in range(pairs.in_source[word] if pairs.in_source[word] <= _MOST_PLACES else 0):
            found[count], count = pairs.places[pairs.first[word] + at] - word, count + 1
    return found[:count]
