"""Number the documents of a search in order of name, so that ties never depend on segments."""

from collections.abc import Iterator, Sequence

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from ...core.kernel import Ints
from ...warehouse.segment import Segment
from .documents import StoredDocument
from .searcher import SegmentReader


class DocumentMap:
    def __init__(self, readers: Sequence[SegmentReader]) -> None:
        self.readers = [reader for reader in readers if reader.searched.any()]
        slots = [np.flatnonzero(reader.searched) for reader in self.readers]
        names = pa.chunked_array(
            [
                reader.segment.field("name", its)
                for reader, its in zip(self.readers, slots, strict=True)
            ],
            pa.string(),
        )
        order = pc.sort_indices(names).to_numpy()
        # By number.
        self.names = names.combine_chunks().take(order)
        self.part_of = np.repeat(np.arange(len(slots)), [len(its) for its in slots])[order]
        self.slot_of = np.concatenate([np.empty(0, np.int64), *slots])[order]
        self.doc_ids = np.empty(len(order), np.int64)
        # By reader, then by slot. A document that is not searched has -1.
        self.numbers: list[Ints] = []
        for index, reader in enumerate(self.readers):
            here = np.flatnonzero(self.part_of == index)
            self.doc_ids[here] = reader.segment.doc_ids[self.slot_of[here]]
            self.numbers.append(np.full(len(reader.searched), -1))
            self.numbers[-1][self.slot_of[here]] = here

    def __len__(self) -> int:
        return len(self.names)

    def document(self, number: int) -> StoredDocument:
        return StoredDocument(self.readers[self.part_of[number]].segment, int(self.slot_of[number]))

    def locate(self, places: Ints) -> Iterator[tuple[Segment, Ints, Ints]]:
        """For places of number << 32 | word: each segment, which are in it, and their positions."""
        readers = self.part_of[places >> 32]
        for index, reader in enumerate(self.readers):
            rows = np.flatnonzero(readers == index)
            starts = reader.segment.starts[self.slot_of[places[rows] >> 32]]
            yield reader.segment, rows, starts + (places[rows] & 0xFFFFFFFF)

    def identify(self, numbers: Ints) -> dict[str, object]:
        """The columns that name some sources. They are NULL where the number is negative."""
        rows = pa.array(numbers, mask=numbers < 0)
        return {"source": self.names.take(rows), "doc_id": pa.array(self.doc_ids).take(rows)}

    def quote(self, numbers: Ints, firsts: Ints, ends: Ints) -> tuple[pa.Array, ...]:
        """Ranges of words as written, with their offsets. Each document is read once."""
        texts: list[str | None] = [None] * len(numbers)
        starts, stops = np.zeros((2, len(numbers)), np.int64)
        order = np.argsort(numbers)
        distinct, cuts = np.unique(numbers[order], return_index=True)
        for number, rows in zip(distinct.tolist(), np.split(order, cuts[1:]), strict=False):
            if number >= 0:
                document = self.document(number)
                starts[rows] = document.starts[firsts[rows]]
                stops[rows] = document.ends[ends[rows] - 1]
                for row in rows.tolist():
                    texts[row] = document.text[starts[row] : stops[row]]
        offsets = (pa.array(column, mask=numbers < 0) for column in (starts, stops))
        return pa.array(texts, pa.string()), *offsets
