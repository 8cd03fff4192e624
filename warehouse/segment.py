"""Read one segment. Nothing is read before it is asked for, so opening one costs nothing."""

from collections.abc import Iterator
from contextlib import contextmanager
from functools import cached_property
from pathlib import Path
from typing import Any

import numpy as np
import pyarrow as pa
import pyarrow.parquet as pq
from numpy.typing import NDArray

from .errors import DamageError
from .manifest import SegmentEntry
from .parquet import map_columns
from .schema import DOCUMENTS, EXTENTS, TABLES, TOKENS, Table


def segment_folder(root: Path, segment_id: str) -> Path:
    return root / "segments" / segment_id


class Segment:
    """A batch of documents with its indexes. A document's `slot` is its place in the batch."""

    def __init__(self, root: Path, entry: SegmentEntry) -> None:
        self.entry = entry
        self.folder = segment_folder(root, entry.id)
        self._mapped: dict[str, dict[str, NDArray[Any]]] = {}
        self._columns: dict[tuple[str, str], pa.Array] = {}
        self._arrays: dict[tuple[str, str], NDArray[Any]] = {}
        self._footers: dict[str, tuple[pq.FileMetaData, NDArray[np.int64]]] = {}
        self._last_group: tuple[object, pa.ChunkedArray] = None, None

    def path(self, table: Table) -> Path:
        return self.folder / self.entry.files[table.name].name

    def check_sizes(self) -> None:
        """Refuse a segment with a missing or truncated file."""
        for table in TABLES:
            with self._reading(table):
                pass

    def read(self, table: Table, columns: list[str] | None = None) -> pa.Table:
        with self._reading(table) as path, _open(path) as file:
            return file.read(columns, use_threads=False)

    def column(self, table: Table, name: str) -> pa.Array:
        """A compressed column, kept once read."""
        if (table.name, name) not in self._columns:
            self._columns[table.name, name] = self.read(table, [name])[name].combine_chunks()
        return self._columns[table.name, name]

    def array(self, table: Table, name: str) -> NDArray[Any]:
        """A compressed column of numbers or flags, kept once read."""
        if (table.name, name) not in self._arrays:
            self._arrays[table.name, name] = np.array(self.read(table, [name])[name])
        return self._arrays[table.name, name]

    def mapped(self, table: Table, name: str) -> NDArray[Any]:
        if table.name not in self._mapped:
            with self._reading(table) as path:
                self._mapped[table.name] = map_columns(path, table)
        return self._mapped[table.name][name]

    @cached_property
    def starts(self) -> NDArray[np.int64]:
        """Slot i has tokens starts[i] to starts[i + 1], the last of which is a separator."""
        tokens = len(self.mapped(TOKENS, "token"))
        return np.append(self.array(EXTENTS, "start"), tokens).astype(np.int64)

    @property
    def doc_ids(self) -> NDArray[np.int64]:
        """By slot, which is in ascending order; removed documents too."""
        return self.array(EXTENTS, "doc_id")

    @cached_property
    def rows(self) -> NDArray[np.int64]:
        """By slot, the document's row in the documents table, or -1 if it was removed."""
        rows = np.full(len(self.doc_ids), -1)
        rows[self.array(DOCUMENTS, "slot")] = np.arange(self.entry.documents)
        return rows

    def field(self, name: str, slots: NDArray[Any]) -> pa.Array:
        """One column of the documents table, for some live slots."""
        return self.column(DOCUMENTS, name).take(self.rows[slots])

    def value(self, table: Table, name: str, slot: int) -> str:
        """One document's text or code. Only its row group is read."""
        footer, firsts = self._row_groups(table)
        group = int(np.searchsorted(firsts, slot, "right")) - 1
        key, values = self._last_group
        if key != (name, group):
            with self._reading(table) as path, _open(path, footer) as file:
                values = file.read_row_group(group, [name], use_threads=False)[name]
            if len(values) > 1:  # a scan of short documents asks for its neighbours next
                self._last_group = (name, group), values
        return str(values[slot - int(firsts[group])].as_py())

    def _row_groups(self, table: Table) -> tuple[pq.FileMetaData, NDArray[np.int64]]:
        if table.name not in self._footers:
            with self._reading(table) as path, _open(path) as file:
                footer = file.metadata
            sizes = [footer.row_group(group).num_rows for group in range(footer.num_row_groups)]
            self._footers[table.name] = footer, np.cumsum([0, *sizes])
        return self._footers[table.name]

    @contextmanager
    def _reading(self, table: Table) -> Iterator[Path]:
        path, written = self.path(table), self.entry.files[table.name].bytes
        try:
            if (size := path.stat().st_size) != written:
                raise DamageError(path, f"{size:,} bytes, where {written:,} were written")
            yield path
        except FileNotFoundError as error:
            raise DamageError(path, "the file is missing") from error
        except (PermissionError, MemoryError):
            raise
        except (OSError, ValueError, KeyError, pa.ArrowException) as error:
            raise DamageError(path, str(error).partition("\n")[0]) from error


@contextmanager
def _open(path: Path, footer: pq.FileMetaData | None = None) -> Iterator[pq.ParquetFile]:
    # Given a name, pyarrow would take one with a colon for a URL.
    with pa.OSFile(str(path)) as file:
        yield pq.ParquetFile(
            file, metadata=footer, page_checksum_verification=True, pre_buffer=False
        )
