"""A searcher's documents in order of name, so that ties never depend on segments."""

from collections.abc import Iterator

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from ...core.kernel import Ints
from ...warehouse.segment import Segment
from .searcher import Searcher


class DocumentMap:
    """A document's *ordinal* is its place in that order."""

    def __init__(self, searcher: Searcher) -> None:
        self._searcher, self.readers = searcher, searcher.readers
        names = searcher.column("name").combine_chunks()
        order = pc.sort_indices(names).to_numpy()
        # By ordinal.
        self.names, self.numbers = names.take(order), searcher.numbers[order]
        self.doc_ids = searcher.doc_ids[self.numbers]
        # By reader, then by slot. A document that is not searched has -1.
        ordinals = np.full(searcher.bases[-1], -1)
        ordinals[self.numbers] = np.arange(len(order))
        self.ordinals: list[Ints] = np.split(ordinals, searcher.bases[1:])[:-1]

    def __len__(self) -> int:
        return len(self.names)

    def locate(self, places: Ints) -> Iterator[tuple[Segment, Ints, Ints]]:
        """For places of ordinal << 32 | word: each segment, those in it, and their positions."""
        numbers = self.numbers[places >> 32]
        for reader, base in zip(self.readers, self._searcher.bases, strict=False):
            rows = np.flatnonzero((base <= numbers) & (numbers < base + len(reader.searched)))
            starts = reader.segment.starts[numbers[rows] - base]
            yield reader.segment, rows, starts + (places[rows] & 0xFFFFFFFF)

    def identify(self, ordinals: Ints) -> dict[str, object]:
        """The columns that name some sources. They are NULL where the ordinal is negative."""
        rows = pa.array(ordinals, mask=ordinals < 0)
        return {"source": self.names.take(rows), "doc_id": pa.array(self.doc_ids).take(rows)}

    def quote(self, ordinals: Ints, firsts: Ints, ends: Ints) -> tuple[pa.Array, ...]:
        """Ranges of words as written, with their offsets. Each document is read once."""
        texts: list[str | None] = [None] * len(ordinals)
        starts, stops = np.zeros((2, len(ordinals)), np.int64)
        order = np.argsort(ordinals)
        distinct, cuts = np.unique(ordinals[order], return_index=True)
        for ordinal, rows in zip(distinct.tolist(), np.split(order, cuts[1:]), strict=False):
            if ordinal >= 0:
                document = self._searcher.numbered(int(self.numbers[ordinal]))
                starts[rows] = document.offsets(firsts[rows])[0]
                stops[rows] = document.offsets(ends[rows] - 1)[1]
                for row in rows.tolist():
                    texts[row] = document.text[starts[row] : stops[row]]
        offsets = (pa.array(column, mask=ordinals < 0) for column in (starts, stops))
        return pa.array(texts, pa.string()), *offsets
