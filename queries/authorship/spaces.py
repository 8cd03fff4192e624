"""Two ways to turn counts of n-grams into vectors."""

from collections.abc import Sequence
from typing import Any, Protocol

import numpy as np
from scipy import sparse

from ...indexer.kernel import Floats, Ints
from .counting import Counts, Tally

_DENSE_SHARE = 0.04  # of the pieces; commoner n-grams are multiplied faster as a dense matrix


class Space(Protocol):
    matrix: Any  # a row per n-gram and a column per known piece, each column of unit length

    def vector(self, tallies: Sequence[Tally]) -> tuple[Ints, Floats]:
        """The mean vector of some pieces: its rows of the matrix, and its values there."""

    def products(self) -> Floats:
        """The inner product of each two known pieces."""


class Standardised:
    """Z-scores of the commonest n-grams' relative frequencies, raised to a power first."""

    def __init__(self, counts: Counts, most: int, power: float = 0.5) -> None:
        self._power = power
        rates = (counts.matrix[:, :most].toarray() / counts.totals[:, None]) ** power
        self._mean, spread = rates.mean(axis=0), rates.std(axis=0)
        self._spread = np.where(spread > 1e-7, spread, np.inf)
        self.z_scores: Floats = (rates - self._mean) / self._spread
        self.matrix = np.ascontiguousarray(unit(self.z_scores).T)

    def standardise(self, tally: Tally) -> Floats:
        rates, counted = np.zeros_like(self._mean), tally.columns < len(self._mean)
        rates[tally.columns[counted]] = (tally.counts[counted] / tally.total) ** self._power
        z_scores: Floats = (rates - self._mean) / self._spread
        return z_scores

    def vector(self, tallies: Sequence[Tally]) -> tuple[Ints, Floats]:
        each = unit(np.array([self.standardise(tally) for tally in tallies]))
        return np.arange(len(self._mean)), each.mean(axis=0)

    def products(self) -> Floats:
        products: Floats = self.matrix.T @ self.matrix
        return products


class TfIdf:
    """The logarithm of each count, times the n-gram's rarity among the known pieces."""

    def __init__(self, counts: Counts) -> None:
        rows = counts.by_column
        self._holders = np.diff(rows.indptr)
        self._rarity = (1 + np.log((1 + rows.shape[1]) / (1 + self._holders))).astype(np.float32)
        values = (1 + np.log(rows.data)) * np.repeat(self._rarity, self._holders)
        values /= np.sqrt(np.bincount(rows.indices, values**2)).astype(np.float32)[rows.indices]
        self.matrix = sparse.csr_array((values, rows.indices, rows.indptr), rows.shape)

    def vector(self, tallies: Sequence[Tally]) -> tuple[Ints, Floats]:
        each = [unit((1 + np.log(one.counts)) * self._rarity[one.columns]) for one in tallies]
        rows, where = np.unique(np.concatenate([t.columns for t in tallies]), return_inverse=True)
        return rows, (np.bincount(where, np.concatenate(each)) / len(each)).astype(np.float32)

    def products(self) -> Floats:
        is_common = self._holders > _DENSE_SHARE * self.matrix.shape[1]
        common, rare = self.matrix[is_common].toarray(), self.matrix[~is_common]
        products: Floats = common.T @ common + (rare.T @ rare).toarray()
        return products


def unit(vectors: Floats) -> Floats:
    """Scale along the last axis to length 1. Zeros stay zeros."""
    scaled: Floats = vectors / np.maximum(np.linalg.norm(vectors, axis=-1, keepdims=True), 1e-12)
    return scaled
