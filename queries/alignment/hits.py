"""Query words that are drawn from the source."""

from dataclasses import dataclass
from itertools import pairwise

import numpy as np

from ...indexer.kernel import Flags, Floats, Ints


@dataclass(frozen=True, eq=False)
class Hits:
    """In the query's order, with at most one hit per query word."""

    words: Ints  # positions in the query
    places: Ints  # positions in the source
    surprises: Floats  # nats by which the word is unlikely as the writer's own
    gains: Floats  # its surprise, less the cost of coming to it from the hit before

    def __len__(self) -> int:
        return len(self.words)

    def __getitem__(self, which: slice | Flags) -> "Hits":
        return Hits(self.words[which], self.places[which], self.surprises[which], self.gains[which])

    @property
    def score(self) -> float:
        """The evidence that these hits give by themselves, in nats."""
        return float(self.surprises[0] + self.gains[1:].sum()) if len(self) else 0.0

    def between(self, start: int, end: int) -> "Hits":
        """The hits of a stretch of the query."""
        return self[slice(*np.searchsorted(self.words, (start, end)))]

    def split(self, cut_after: Flags) -> list["Hits"]:
        cuts = [0, *np.flatnonzero(cut_after) + 1, len(self)]
        return [self[start:end] for start, end in pairwise(cuts) if start < end]

    def follow(self) -> Flags:
        """Whether each hit comes straight after the one before it, in both texts."""
        follows = np.zeros(len(self), np.bool_)
        follows[1:] = (np.diff(self.words) == 1) & (np.diff(self.places) == 1)
        return follows

    def clusters(self, gap: float) -> Ints:
        """Label the hits from 0 by their place in the source, parted by gaps wider than `gap`."""
        ordered = np.sort(self.places)
        return np.searchsorted(ordered[:-1][np.diff(ordered) > gap], self.places)
