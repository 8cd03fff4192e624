"""A searcher's documents in order of name, so that ties never depend on segments."""

from collections.abc import Iterable, Iterator
from functools import cached_property

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from ...core.errors import UsageError
from ...core.kernel import Ints
from ...warehouse.segment import Segment
from .documents import StoredDocument
from .searcher import Searcher


class DocumentMap:
    """A document's *ordinal* is its place in that order."""

    def __init__(self, searcher: Searcher) -> None:
        self.searcher, self.readers = searcher, searcher.readers
        names = searcher.column("name").combine_chunks()
        order = self._order = pc.sort_indices(names).to_numpy()
        # By ordinal.
        self.names = names.take(order)
        self.numbers: Ints = searcher.numbers[order]
        self.doc_ids: Ints = searcher.doc_ids[self.numbers]
        # By reader, then by slot. A document that is not searched has -1.
        ordinals = np.full(searcher.bases[-1], -1)
        ordinals[self.numbers] = np.arange(len(order))
        self.ordinals: list[Ints] = np.split(ordinals, searcher.bases[1:])[:-1]

    @classmethod
    def kept_by(cls, searcher: Searcher) -> "DocumentMap":
        return searcher.kept(cls._apart_from)

    @classmethod
    def _apart_from(cls, searcher: Searcher) -> "DocumentMap":
        """Over a copy, since what a searcher keeps should not refer back to it."""
        return cls(searcher.with_readers(searcher.readers))

    def __len__(self) -> int:
        return len(self.names)

    def locate(self, places: Ints) -> Iterator[tuple[Segment, Ints, Ints]]:
        """For places of ordinal << 32 | word: each segment, those in it, and their positions."""
        numbers = self.numbers[places >> 32]
        for reader, base in zip(self.readers, self.searcher.bases, strict=False):
            rows = np.flatnonzero((base <= numbers) & (numbers < base + len(reader.searched)))
            starts = reader.segment.starts[numbers[rows] - base]
            yield reader.segment, rows, starts + (places[rows] & 0xFFFFFFFF)

    def places(self, positions: Iterable[Ints]) -> Ints:
        """The other way round, from each reader's positions in documents that are searched."""
        found: list[Ints] = [np.empty(0, np.int64)]
        for reader, ordinals, some in zip(self.readers, self.ordinals, positions, strict=True):
            slots = reader.segment.starts.searchsorted(some, "right") - 1
            found.append(ordinals[slots] << 32 | some - reader.segment.starts[slots])
        return np.concatenate(found)

    def labels(self, key: str) -> list[str | None]:
        """By ordinal, the value of a key of the metadata."""
        metadata = self.searcher.column("metadata")
        values = pc.map_lookup(metadata, key.strip().lower(), "first").take(self._order)
        if len(values) and values.null_count == len(values):
            raise UsageError(f"No document has the metadata key {key}.")
        return list(values.to_pylist())

    @cached_property
    def sizes(self) -> Ints:
        """In words, by ordinal."""
        return self.searcher.sizes[self.numbers]

    @cached_property
    def name_bytes(self) -> Ints:
        """By ordinal."""
        return np.asarray(pc.binary_length(self.names))

    def document(self, ordinal: int) -> StoredDocument:
        return self.searcher.document(int(self.doc_ids[ordinal]))

    def ordinals_of(self, doc_ids: Ints) -> Ints:
        return self._by_id[self.doc_ids.searchsorted(doc_ids, sorter=self._by_id)]

    @cached_property
    def _by_id(self) -> Ints:
        return self.doc_ids.argsort()

    def identify(self, ordinals: Ints) -> dict[str, object]:
        """The columns that name some sources. They are NULL where the ordinal is negative."""
        rows = pa.array(ordinals, mask=ordinals < 0)
        return {"source": self.names.take(rows), "doc_id": pa.array(self.doc_ids).take(rows)}

    def quote(
        self, ordinals: Ints, firsts: Ints, ends: Ints, shown: Ints | None = None
    ) -> tuple[pa.Array, ...]:
        """Ranges of words as written, with their offsets. Each document is read once.

        With `shown`, only those rows get a text.
        """
        is_shown = np.full(len(ordinals), shown is None)
        is_shown[[] if shown is None else shown] = True
        texts: list[str | None] = [None] * len(ordinals)
        starts, stops = np.zeros((2, len(ordinals)), np.int64)
        order = np.argsort(ordinals)
        distinct, cuts = np.unique(ordinals[order], return_index=True)
        for ordinal, rows in zip(distinct.tolist(), np.split(order, cuts[1:]), strict=False):
            if ordinal >= 0:
                document = self.searcher.numbered(int(self.numbers[ordinal]))
                starts[rows] = document.offsets(firsts[rows])[0]
                stops[rows] = document.offsets(ends[rows] - 1)[1]
                for row in rows[is_shown[rows]].tolist():
                    texts[row] = document.text[starts[row] : stops[row]]
        offsets = (pa.array(column, mask=ordinals < 0) for column in (starts, stops))
        return pa.array(texts, pa.string()), *offsets
