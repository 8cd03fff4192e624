"""Read one segment. Nothing is read before it is asked for, so opening one costs nothing."""

from collections.abc import Iterator
from contextlib import contextmanager
from functools import cached_property
from typing import TYPE_CHECKING, Any, NamedTuple
from weakref import WeakValueDictionary

import numpy as np
import pyarrow as pa
import pyarrow.parquet as pq
from numpy.typing import NDArray

from ..core.errors import DamageError, UsageError
from .manifest import SegmentEntry
from .parquet import map_columns
from .provenance import Provenance, from_table, to_table
from .schema import (
    CHECKPOINT_STEP,
    CHECKPOINTS,
    DOCUMENTS,
    EXTENTS,
    PROVENANCE,
    TABLES,
    TOKENS,
    Table,
    hand_in_of,
)
from .storage import Root, storage
from .storage.base import file_key

if TYPE_CHECKING:
    from ..core.packed import Packed


_TOGETHER = ["start", "doc_id"]  # every query needs both, and to open a file is most of the cost


class Lists(NamedTuple):
    documents: pa.Table
    provenance: dict[int, Provenance]


class Segment:
    """A batch of documents with its indexes. A document's `slot` is its place in the batch."""

    def __init__(self, root: Root, entry: SegmentEntry) -> None:
        self.upgraded: Lists | None = None  # stands in for those of an older format
        self.root, self.entry, self.storage = root, entry, storage(root)
        self._mapped: dict[str, dict[str, NDArray[Any]]] = {}
        self._packed: dict[str, Packed] = {}
        self._wholes = WeakValueDictionary[str, pa.Table]()
        self._columns: dict[tuple[str, str], pa.Array] = {}
        self._arrays: dict[tuple[str, str], NDArray[Any]] = {}
        self._footers: dict[str, tuple[pq.FileMetaData, NDArray[np.int64]]] = {}
        self._last_group: tuple[object, pa.ChunkedArray] = None, None

    @property
    def tables(self) -> list[Table]:
        """One that this version does not know is still kept and verified."""
        return [TABLES.get(name) or Table(name, pa.schema([])) for name in self.entry.files]

    def has(self, table: Table) -> bool:
        return table.name in self.entry.files

    def key(self, table: Table) -> str:
        return file_key(self.entry.id, self.entry.files[table.name].name)

    def path(self, table: Table) -> str:
        return self.storage.address(self.key(table))

    def unmap(self) -> None:
        self._mapped.clear()
        self._packed.clear()

    def check_sizes(self) -> None:
        """Refuse a segment with a missing or truncated file."""
        for table in self.tables:
            with self._reading(table):
                self._check_size(table, self.storage.size(self.key(table)))

    def read(self, table: Table, columns: list[str] | None = None) -> pa.Table:
        if self.upgraded and table == DOCUMENTS:
            listed = self.upgraded.documents
            return listed if columns is None else listed.select(columns)
        with self._reading(table), self._open(table) as file:
            return file.read(columns, use_threads=False)

    def whole(self, table: Table) -> pa.Table:
        """With today's columns. A file is not read again while anyone holds its rows."""
        if (rows := self._wholes.get(table.name)) is None:
            rows = self._wholes[table.name] = self.read(table).cast(table.schema)
        return rows

    def column(self, table: Table, name: str) -> pa.Array:
        """A compressed column, kept once read."""
        if (table.name, name) not in self._columns:
            self._columns[table.name, name] = self.read(table, [name])[name].combine_chunks()
        return self._columns[table.name, name]

    def array(self, table: Table, name: str) -> NDArray[Any]:
        """A compressed column of numbers or flags, kept once read."""
        if (table.name, name) not in self._arrays:
            names = _TOGETHER if table == EXTENTS and name in _TOGETHER else [name]
            rows = self.read(table, names)
            self._arrays |= {(table.name, one): np.array(rows[one]) for one in names}
        return self._arrays[table.name, name]

    def mapped(self, table: Table, name: str) -> NDArray[Any]:
        # An older snapshot that shares this segment may unmap it at any time.
        if not (columns := self._mapped.get(table.name)):
            with self._reading(table):
                columns = self._mapped[table.name] = map_columns(self._map(table), table)
        return columns[name]

    def packed(self, table: Table) -> "Packed":
        """The tokens, or the positions of the words in the order of a suffix array."""
        if not (numbers := self._packed.get(table.name)):
            from ..core.packed import Packed  # a run with nothing new never imports numba

            size = self.entry.tokens - (0 if table == TOKENS else len(self.doc_ids))
            content = self.mapped(table, *table.mapped)
            with self._reading(table):
                numbers = Packed(content, self.entry.widths[table.name], size)
            self._packed[table.name] = numbers
        return numbers

    @cached_property
    def starts(self) -> NDArray[np.int64]:
        """Slot i has tokens starts[i] to starts[i + 1], the last of which is a separator."""
        return np.append(self.array(EXTENTS, "start"), self.entry.tokens).astype(np.int64)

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

    def checkpoints(self, slot: int) -> tuple[list[int], list[int]]:
        """Some of a document's words after the first, and the code point at which each starts."""
        start, end = self.starts[slot : slot + 2].tolist()
        rows = range(start // CHECKPOINT_STEP + 1, (end - 2) // CHECKPOINT_STEP + 1)
        if not rows:
            return [], []
        chars = self.mapped(CHECKPOINTS, "char")[rows.start : rows.stop]
        return [row * CHECKPOINT_STEP - start for row in rows], chars.tolist()

    def provenance(self) -> dict[int, Provenance]:
        """By slot, for the live documents that have any."""
        if self.upgraded:
            return self.upgraded.provenance
        return from_table(self.read(PROVENANCE)) if self.has(PROVENANCE) else {}

    def origins(self) -> pa.Table:
        """The same as a table, in order of slot."""
        if self.upgraded or not self.has(PROVENANCE):
            return to_table(self.provenance())
        return self.whole(PROVENANCE)

    def documents(self, columns: list[str] | None = None) -> Iterator[dict[str, Any]]:
        """The table `documents`, with each one's `provenance`, which takes a stamp's place."""
        rows = self.read(DOCUMENTS, columns and ["slot", *columns])
        return with_provenance(rows, self.provenance())

    def value(self, table: Table, name: str, slot: int) -> Any:
        """One document's text or code. Only its row group is read."""
        footer, firsts = self._row_groups(table)
        group = int(np.searchsorted(firsts, slot, "right")) - 1
        key, values = self._last_group
        if key != (name, group):
            with self._reading(table), self._open(table, footer) as file:
                values = file.read_row_group(group, [name], use_threads=False)[name]
            if len(values) > 1:  # a scan of short documents asks for its neighbours next
                self._last_group = (name, group), values
        return values[slot - int(firsts[group])].as_py()

    def _row_groups(self, table: Table) -> tuple[pq.FileMetaData, NDArray[np.int64]]:
        if table.name not in self._footers:
            with self._reading(table), self._open(table) as file:
                footer = file.metadata
            sizes = [footer.row_group(group).num_rows for group in range(footer.num_row_groups)]
            self._footers[table.name] = footer, np.cumsum([0, *sizes])
        return self._footers[table.name]

    def _map(self, table: Table) -> pa.Buffer:
        content = self.storage.map(self.key(table), self.entry.files[table.name], not table.mapped)
        self._check_size(table, len(content))
        return content

    def _open(self, table: Table, footer: pq.FileMetaData | None = None) -> pq.ParquetFile:
        content = pa.BufferReader(self._map(table))
        return pq.ParquetFile(
            content, metadata=footer, page_checksum_verification=True, pre_buffer=False
        )

    def _check_size(self, table: Table, size: int) -> None:
        if size != (written := self.entry.files[table.name].bytes):
            raise DamageError(self.path(table), f"{size:,} bytes, where {written:,} were written")

    @contextmanager
    def _reading(self, table: Table) -> Iterator[None]:
        try:
            yield
        except FileNotFoundError as error:
            raise DamageError(self.path(table), "the file is missing") from error
        except (PermissionError, MemoryError, UsageError):
            raise
        except (OSError, ValueError, KeyError, pa.ArrowException) as error:
            raise DamageError(self.path(table), str(error).partition("\n")[0]) from error


def with_provenance(rows: pa.Table, by_slot: dict[int, Provenance]) -> Iterator[dict[str, Any]]:
    for batch in rows.to_batches(4096):
        for row in batch.to_pylist():
            row["provenance"] = by_slot.get(row["slot"], ())
            stamp = row.get("stamp")
            row["stamp"], row["fingerprint"] = (None, stamp) if row["provenance"] else (stamp, None)
            row["hand_in"] = hand_in_of(row.get("hand_in"))
            yield row
