"""Write a segment's files. No reader sees them before a commit lists them."""

import re
from collections.abc import Iterable
from dataclasses import replace
from pathlib import Path
from typing import Any
from uuid import uuid4

import pyarrow as pa
import pyarrow.compute as pc

from . import disk
from .manifest import FileEntry, SegmentEntry
from .parquet import write_table
from .schema import DOCUMENTS, TABLES, Table
from .segment import Segment, segment_folder

# Clean-up deletes nothing that is not named like this.
SEGMENT_NAME = re.compile(r"[0-9a-f]{32}")
FILE_NAME = re.compile(rf"({'|'.join(t.name for t in TABLES)})(-[0-9a-f]{{32}})?\.parquet")


class Draft:
    """A new segment, written a table at a time so that each can be freed before the next."""

    def __init__(self, root: Path) -> None:
        self.id = uuid4().hex
        self._folder = segment_folder(root, self.id)
        self._folder.mkdir(parents=True)
        self._files: dict[str, FileEntry] = {}

    def write(self, table: Table, **columns: Any) -> None:
        self.write_groups(table, [columns])

    def write_groups(self, table: Table, row_groups: Iterable[dict[str, Any] | pa.Table]) -> None:
        groups = (pa.table(columns, schema=table.schema) for columns in row_groups)
        self._files[table.name] = write_table(self._folder / f"{table.name}.parquet", table, groups)

    def finish(self, documents: pa.Table, tokens: int, analysis: str) -> SegmentEntry:
        bare = SegmentEntry(self.id, analysis, [], 0, 0, 0, tokens, self._files)
        entry = _with_documents(self._folder, bare, documents)
        disk.sync_folder(self._folder.parent)
        return entry


def revise(segment: Segment, documents: pa.Table) -> SegmentEntry:
    """The segment with another list of documents: fewer of them, or with other labels."""
    return _with_documents(segment.folder, segment.entry, documents)


def _with_documents(folder: Path, entry: SegmentEntry, documents: pa.Table) -> SegmentEntry:
    file = write_table(folder / f"{DOCUMENTS.name}-{uuid4().hex}.parquet", DOCUMENTS, [documents])
    disk.sync_folder(folder)
    return replace(
        entry,
        languages=sorted(documents["language"].unique().to_pylist()),
        documents=len(documents),
        words=pc.sum(documents["words"]).as_py(),
        chars=pc.sum(documents["chars"]).as_py(),
        files={**entry.files, DOCUMENTS.name: file},
    )
