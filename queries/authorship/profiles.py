"""Kešelj's distance between profiles of the commonest n-grams (Basile's thesis, formula 2.1)."""

from dataclasses import dataclass
from functools import lru_cache
from typing import NamedTuple

import numpy as np

from ...core.kernel import Floats, Hashes
from ...core.ngrams import ngram_hashes, ngram_ids
from ..measures.overlap import frequency_gaps
from .features import Piece
from .known import Held, Known, Opinion, Tuning, nearest


@dataclass(frozen=True)
class Keselj:
    n: int = 4  # characters; the shortest of the thesis's usual 4 to 8
    profile: int = 3000  # n-grams


class Profile(NamedTuple):
    """N-grams by falling frequency, and those of one frequency in the order of their letters."""

    hashes: Hashes
    frequencies: Floats

    @classmethod
    def of(cls, text: str, n: int, size: int) -> "Profile":
        if len(text) < n:
            return cls(np.empty(0, np.uint64), np.empty(0))
        symbols = Piece(text).symbols("chars")
        (ids,) = ngram_ids([symbols], n)
        _, firsts, counts = np.unique(ids, return_index=True, return_counts=True)
        top = np.argsort(-counts, kind="stable")[:size]
        return cls(ngram_hashes(symbols, n)[firsts[top]], counts[top] / len(ids))

    def distance(self, other: "Profile", size: int | None = None) -> float:
        """With `size`, the other profile is cut to so many n-grams."""
        theirs = other.hashes[:size]
        _, here, there = np.intersect1d(self.hashes, theirs, True, return_indices=True)
        gaps = frequency_gaps(self.frequencies[here], other.frequencies[there])
        return float(len(self.hashes) + len(theirs) - 2 * len(here) + gaps.sum())


class Profiles:
    def __init__(self, known: Known, tuning: Tuning) -> None:
        self._known = known
        self._n, self._size = tuning.n or Keselj.n, tuning.profile or Keselj.profile
        self._profile = lru_cache(2 * len(known.authors))(
            lambda documents: Profile.of(known.joined(documents), self._n, self._size)
        )

    def __call__(self, text: str, held: Held, explain: bool) -> Opinion:
        authors = [self._profile(own) if own else None for own in self._known.by_author(held)]
        # Each n-gram of a profile can only add to the sum, so the shortest profile would win.
        size = min(len(one.hashes) for one in authors if one is not None)
        query = Profile.of(text, self._n, size)
        return nearest(
            np.array([np.inf if one is None else query.distance(one, size) for one in authors])
        )
