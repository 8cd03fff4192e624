"""The segments that a session reads, and the reader of them that one query searches."""

from bisect import bisect_right
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property, lru_cache
from itertools import accumulate

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from ...core.errors import UsageError
from ...core.kernel import Flags, Ints
from ...warehouse.schema import DOCUMENTS, doc_id
from ...warehouse.segment import Segment
from .documents import StoredDocument, same_author


@dataclass(frozen=True, eq=False)
class SegmentReader:
    """A segment, with the documents in it that a query may see."""

    segment: Segment
    searched: Flags  # by slot

    @cached_property
    def is_whole(self) -> bool:
        return bool(self.searched.all())

    @cached_property
    def documents(self) -> int:
        return int(self.searched.sum())

    @cached_property
    def words(self) -> int:
        if self.is_whole:
            return self.segment.entry.words
        return int((np.diff(self.segment.starts) - 1)[self.searched].sum())

    def narrowed(self, doc_ids: Ints, is_kept: bool) -> "SegmentReader":
        """Only these documents, or all but these."""
        stored = self.segment.doc_ids
        slots = np.searchsorted(stored, doc_ids).clip(max=len(stored) - 1)
        named = np.zeros(len(stored), np.bool_)
        named[slots[stored[slots] == doc_ids]] = True
        if not is_kept and not named.any():
            return self
        return SegmentReader(self.segment, self.searched & (named == is_kept))

    def column(self, name: str) -> pa.Array:
        values = self.segment.column(DOCUMENTS, name)
        if self.is_whole:
            return values
        return values.filter(self.searched[self.segment.array(DOCUMENTS, "slot")])

    def identify(self, slots: Ints) -> dict[str, object]:
        """The columns by which a result names its documents."""
        return {"doc_id": self.segment.doc_ids[slots], "name": self.segment.field("name", slots)}


class Searcher:
    def __init__(self, readers: Sequence[SegmentReader]) -> None:
        self.readers = list(readers)
        # A view reads a document a block at a time, and a batch meets the same sources again.
        self.stored = lru_cache(maxsize=16)(StoredDocument)

    def __reduce__(self) -> tuple[object, ...]:
        return Searcher, (self.readers,)

    @classmethod
    def of(cls, segments: Iterable[Segment]) -> "Searcher":
        return cls([SegmentReader(segment, _live(segment)) for segment in segments])

    def part(self, segment_id: str) -> SegmentReader:
        return next(reader for reader in self.readers if reader.segment.entry.id == segment_id)

    def column(self, name: str) -> pa.ChunkedArray:
        """One column of the documents table, for all that can be seen."""
        return pa.chunked_array(
            [reader.column(name) for reader in self.readers], DOCUMENTS.schema.field(name).type
        )

    def ids_where(self, name: str, values: Sequence[str]) -> list[int]:
        """The documents that have one of some values in a column of text."""
        wanted, ids = pa.array(values, pa.string()), list[int]()
        for reader in self.readers:
            column = reader.column(name)
            # Each query asks for its own path, and to compare is far cheaper than to hash.
            chosen = pc.equal(column, wanted[0]) if len(wanted) == 1 else pc.is_in(column, wanted)
            if chosen.true_count:
                ids += reader.column("doc_id").filter(chosen).to_pylist()
        return ids

    def ids_by(self, author: str) -> list[int]:
        known = self.column("author").unique().drop_null().to_pylist()
        return self.ids_where("author", [other for other in known if same_author(author, other)])

    def scope(
        self, among: Iterable[int] | None, excluding: Iterable[int] | None
    ) -> list[SegmentReader]:
        """What a query searches. It answers as would a warehouse that held nothing else."""
        readers = self.readers
        for doc_ids, is_kept in ((among, True), (excluding, False)):
            if doc_ids is not None:
                ids = np.fromiter((i for i in doc_ids if i is not None), np.int64)
                readers = [reader.narrowed(ids, is_kept) for reader in readers]
        return readers

    def document(self, doc_id: int) -> StoredDocument:
        for reader in self.readers:
            slot = int(np.searchsorted(reader.segment.doc_ids, doc_id))
            if doc_id in reader.segment.doc_ids[slot : slot + 1] and reader.searched[slot]:
                return self.stored(reader.segment, slot)
        raise UsageError(f"No document has the doc_id {doc_id}.")

    def named(self, name: str) -> StoredDocument:
        """The document of this name, or the only one whose name ends in these folders and file."""
        names = self.column("name")
        slashed = pc.replace_substring(names, "\\", "/")
        endings = names.filter(pc.ends_with(slashed, "/" + name.replace("\\", "/")))
        found = names.filter(pc.equal(names, name)).to_pylist() or sorted(endings.to_pylist())
        if not found:
            raise UsageError(f"No document is named {name}. The view `documents` lists the names.")
        if len(found) > 1:
            raise UsageError(f"{name} could be {found[0]} or {found[1]}. Give more of the name.")
        return self.document(doc_id(found[0]))


def first_numbers(readers: Sequence[SegmentReader]) -> list[int]:
    """Where each reader starts, if the slots of all are numbered in one row; and then the end."""
    return list(accumulate((len(reader.searched) for reader in readers), initial=0))


def numbered(readers: Sequence[SegmentReader], numbers: Iterable[int]) -> Iterator[StoredDocument]:
    firsts = first_numbers(readers)
    for number in numbers:
        reader = bisect_right(firsts, number) - 1
        yield StoredDocument(readers[reader].segment, number - firsts[reader])


def _live(segment: Segment) -> Flags:
    """Most segments have lost no document, and the manifest says so with no file read."""
    entry = segment.entry
    return segment.rows >= 0 if entry.removed else np.ones(entry.documents, np.bool_)
