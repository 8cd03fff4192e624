"""N-gram counts of the known pieces, and two ways to turn counts into vectors."""

from collections.abc import Sequence
from functools import cached_property
from typing import Any, NamedTuple, Protocol

import numpy as np
import pyarrow as pa
from scipy import sparse

from ....core.kernel import Floats, Hashes, Ints
from ....core.ngrams import ngram_hashes
from ....core.searching import look_up
from .features import Layer, Piece


class PieceCounts(NamedTuple):
    """One piece's n-grams. `total` and `distinct` include those that have no column."""

    columns: Ints
    counts: Ints
    total: int
    distinct: int


class Counts:
    """A sparse matrix with a row per piece and a column per n-gram, the commonest first."""

    def __init__(
        self,
        pieces: Sequence[Piece],
        layer: Layer,
        sizes: range,
        *,
        most: int | None = None,
        holders: int = 1,  # the fewest pieces that must hold an n-gram
    ) -> None:
        self._pieces, self._layer, self._sizes = pieces, layer, sizes
        hashes, whole = self._count_all()
        self.totals: Floats = np.maximum(whole.sum(axis=1), 1)
        kept = np.flatnonzero(np.bincount(whole.indices, minlength=len(hashes)) >= holders)
        kept = kept[np.argsort(-whole.sum(axis=0)[kept], kind="stable")[:most]]
        self.matrix = whole[:, kept]
        self._hashes = hashes[kept]
        self._order = np.argsort(self._hashes)
        self._sorted = self._hashes[self._order]
        self._spelled: dict[int, str] = {}

    def tally(self, piece: Piece) -> PieceCounts:
        hashes, counts = self._distinct(piece)
        known, places = look_up(self._sorted, hashes)
        return PieceCounts(
            self._order[places], counts[known], max(1, int(counts.sum())), len(hashes)
        )

    @cached_property
    def by_column(self) -> Any:
        return self.matrix.T.tocsr()

    def column(self, column: int) -> tuple[Ints, Floats]:
        """The pieces that hold an n-gram, and how often."""
        start, end = self.by_column.indptr[column : column + 2]
        return self.by_column.indices[start:end], self.by_column.data[start:end]

    def spell(self, column: int) -> str:
        if column not in self._spelled:
            piece = self._pieces[self.column(column)[0][0]]
            self._spelled[column] = next(
                piece.spell(self._layer, at, n)
                for n, hashes in zip(self._sizes, self._grams(piece), strict=True)
                for at in np.flatnonzero(hashes == self._hashes[column]).tolist()
            )
        return self._spelled[column]

    def _grams(self, piece: Piece) -> list[Hashes]:
        symbols = piece.symbols(self._layer)
        return [ngram_hashes(symbols, n) for n in self._sizes]

    def _distinct(self, piece: Piece) -> tuple[Hashes, Ints]:
        hashes, counts = np.unique(np.concatenate(self._grams(piece)), return_counts=True)
        return hashes, counts.astype(np.int32)

    def _count_all(self) -> tuple[Hashes, Any]:
        hashes, counts = zip(*map(self._distinct, self._pieces), strict=True)
        # Arrow numbers them through a hash table, where numpy would sort them all.
        coded = pa.chunked_array(hashes).dictionary_encode().combine_chunks()
        cuts = np.cumsum([0, *map(len, hashes)]).astype(np.int32)
        values = np.concatenate(counts, dtype=np.float32)
        return coded.dictionary.to_numpy(), sparse.csr_array(
            (values, coded.indices.to_numpy(), cuts), (len(hashes), len(coded.dictionary))
        )


_DENSE_SHARE = 0.04  # of the pieces; commoner n-grams are multiplied faster as a dense matrix


class Space(Protocol):
    matrix: Any  # a row per n-gram and a column per known piece, each column of unit length

    def vector(self, tallies: Sequence[PieceCounts]) -> tuple[Ints, Floats]:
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

    def standardise(self, tally: PieceCounts) -> Floats:
        rates, counted = np.zeros_like(self._mean), tally.columns < len(self._mean)
        rates[tally.columns[counted]] = (tally.counts[counted] / tally.total) ** self._power
        z_scores: Floats = (rates - self._mean) / self._spread
        return z_scores

    def vector(self, tallies: Sequence[PieceCounts]) -> tuple[Ints, Floats]:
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

    def vector(self, tallies: Sequence[PieceCounts]) -> tuple[Ints, Floats]:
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
