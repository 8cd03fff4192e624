"""Novelty detection: how far a text lies from the known ones.

A regression only says which author a text leans to. A text of another kind can lean far to one of
them while it is like nothing that they wrote.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
from scipy.special import logit

from ....core.kernel import Flags, Floats, Ints
from .counting import Counts, PieceCounts
from .features import Piece


@dataclass(frozen=True)
class NoveltySettings:
    commonest: int = 150  # words and marks, whose rates are compared
    least_share: float = 0.01  # of new words or of old ones, which keeps the log odds finite
    least_spread: float = 0.1  # in log odds, added to the known pieces' standard deviation
    least_variance: float = 0.02  # of a rate within an author, as a share of the rate's square


SETTINGS = NoveltySettings()


class Novelty(NamedTuple):
    new_words: float  # the z-score, among the known pieces, of its share of words that none has
    distance: float  # of its commonest words' rates from one author's: the mean of log(1 + z²)


class KnownWords:
    """The words and marks of the known pieces. Each block of pieces is a work."""

    def __init__(self, pieces: Sequence[Piece], authors: Ints, blocks: Sequence[Ints]) -> None:
        self._counts = counts = Counts(pieces, "tokens", range(1, 2))
        self._authors = authors
        self._totals = counts.matrix.sum(axis=0)
        only_here = np.zeros(len(pieces))
        for block in blocks:
            only_here[block] = counts.matrix[block] @ (self._totals_without(block) == 0)
        usual = _log_odds(only_here / counts.totals)
        self._usual, self._spread = usual.mean(), usual.std() + SETTINGS.least_spread

        self._rates = counts.matrix[:, : SETTINGS.commonest].toarray() / counts.totals[:, None]
        self._mean = self._rates.mean(axis=0)
        centres = np.array([self._rates[authors == a].mean(axis=0) for a in np.unique(authors)])
        # Sampling noise is taken out here and put back for each query, by its own length.
        noise = self._mean * (1 / counts.totals).mean()
        variance = ((self._rates - centres[authors]) ** 2).mean(axis=0) - noise
        self._variance = np.maximum(variance, SETTINGS.least_variance * self._mean**2)

    def novelty(self, pieces: Sequence[Piece], kept: Flags, author: int) -> Novelty:
        tallies = list(map(self._counts.tally, pieces))
        own = kept & (self._authors == author)
        return Novelty(self._new_words(tallies, kept), self._distance(tallies, own))

    def _totals_without(self, pieces: Ints) -> Floats:
        return np.asarray(self._totals - self._counts.matrix[pieces].sum(axis=0))

    def _new_words(self, tallies: Sequence[PieceCounts], kept: Flags) -> float:
        is_known = self._totals_without(np.flatnonzero(~kept)) > 0
        known = sum(tally.counts @ is_known[tally.columns] for tally in tallies)
        share = 1 - known / sum(tally.total for tally in tallies)
        return float((_log_odds(share) - self._usual) / self._spread)

    def _distance(self, tallies: Sequence[PieceCounts], own: Flags) -> float:
        centre, known = self._rates[own].mean(axis=0), self._counts.totals[own].sum()
        distances = []
        for tally in tallies:
            rates, is_common = np.zeros_like(centre), tally.columns < len(centre)
            rates[tally.columns[is_common]] = tally.counts[is_common] / tally.total
            variance = self._variance + self._mean * (1 / tally.total + 1 / known)
            distances.append(np.log1p((rates - centre) ** 2 / variance).mean())
        return float(np.mean(distances))


def _log_odds(shares: Floats | float) -> Floats:
    return np.asarray(logit(np.clip(shares, SETTINGS.least_share, 1 - SETTINGS.least_share)))
