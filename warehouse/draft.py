"""Write a segment's files. No reader sees them before a commit lists them."""

from collections.abc import Iterable, Mapping
from dataclasses import replace
from typing import Any
from uuid import uuid4

import pyarrow as pa
import pyarrow.compute as pc

from .manifest import FileEntry, SegmentEntry
from .parquet import write_table
from .provenance import Provenance, to_table
from .schema import DOCUMENTS, FORMAT, PROVENANCE, Table, are_submissions
from .storage import Root, storage
from .storage.base import file_key


class Draft:
    """A new segment, written a table at a time so that each can be freed before the next."""

    def __init__(self, root: Root) -> None:
        self.id = uuid4().hex
        self._root = root
        self._files: dict[str, FileEntry] = {}

    def write(self, table: Table, **columns: Any) -> None:
        self.write_groups(table, [columns])

    def write_groups(self, table: Table, row_groups: Iterable[dict[str, Any] | pa.Table]) -> None:
        groups = (pa.table(columns, schema=table.schema) for columns in row_groups)
        self._files[table.name] = _write(self._root, self.id, table.name, table, groups)

    def finish(
        self,
        documents: pa.Table,
        provenance: Mapping[int, Provenance],
        tokens: int,
        buckets: dict[str, list[int]],
        widths: dict[str, int],
        analysis: str,
    ) -> SegmentEntry:
        bare = SegmentEntry(
            self.id, FORMAT, analysis, [], 0, 0, 0, tokens, buckets, widths, self._files
        )
        return revise(self._root, bare, documents, to_table(provenance))


def revise(
    root: Root, entry: SegmentEntry, documents: pa.Table, provenance: pa.Table
) -> SegmentEntry:
    """The segment with another list of documents: fewer of them, or with other labels."""
    files = {name: file for name, file in entry.files.items() if name != PROVENANCE.name}
    for table, rows in ((DOCUMENTS, documents), (PROVENANCE, provenance)):
        if len(rows):
            files[table.name] = _write(root, entry.id, f"{table.name}-{uuid4().hex}", table, [rows])
    return replace(
        entry,
        languages=sorted(documents["language"].unique().to_pylist()),
        documents=len(documents),
        words=pc.sum(documents["words"]).as_py(),
        chars=pc.sum(documents["chars"]).as_py(),
        files=files,
        submissions=pc.sum(are_submissions(documents["metadata"], documents["hand_in"])).as_py(),
        parts=len(provenance["slot"].unique()),
    )


def rewrite(root: Root, entry: SegmentEntry, table: Table, rows: pa.Table) -> SegmentEntry:
    """The segment with a new file for one of its tables."""
    file = _write(root, entry.id, f"{table.name}-{uuid4().hex}", table, [rows])
    return replace(entry, files=entry.files | {table.name: file})


def _write(
    root: Root, segment_id: str, stem: str, table: Table, groups: Iterable[pa.Table]
) -> FileEntry:
    name = f"{stem}.parquet"
    with storage(root).create(file_key(segment_id, name)) as file:
        return write_table(file, name, table, groups)
