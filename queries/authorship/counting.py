"""How often each n-gram stands in each of the known pieces, and in any other."""

from collections.abc import Sequence
from functools import cached_property
from typing import Any, NamedTuple

import numpy as np
import pyarrow as pa
from scipy import sparse

from ...indexer.kernel import Floats, Hashes, Ints
from .features import Layer, Piece, grams


class Tally(NamedTuple):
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
        common: Hashes | None = None,
    ) -> None:
        self._pieces, self._layer, self._sizes, self._common = pieces, layer, sizes, common
        hashes, whole = self._count_all()
        self.totals: Floats = np.maximum(whole.sum(axis=1), 1)
        kept = np.flatnonzero(np.bincount(whole.indices, minlength=len(hashes)) >= holders)
        kept = kept[np.argsort(-whole.sum(axis=0)[kept], kind="stable")[:most]]
        self.matrix = whole[:, kept]
        self._hashes = hashes[kept]
        self._order = np.argsort(self._hashes)
        self._sorted = self._hashes[self._order]
        self._spelled: dict[int, str] = {}

    def tally(self, piece: Piece) -> Tally:
        hashes, counts = self._distinct(piece)
        known, places = find(hashes, self._sorted)
        return Tally(self._order[places], counts[known], max(1, int(counts.sum())), len(hashes))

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
        return grams(piece.symbols(self._layer, self._common), self._sizes)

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


def find(wanted: Hashes, ordered: Hashes) -> tuple[Ints, Ints]:
    """The places in each of two arrays of the hashes that they share."""
    places = np.searchsorted(ordered, wanted)
    inside = np.flatnonzero(places < len(ordered))
    found = inside[ordered[places[inside]] == wanted[inside]]
    return found, places[found]
