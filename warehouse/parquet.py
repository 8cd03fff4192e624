"""Parquet files whose mapped columns are raw arrays that a kernel can read in place."""

import hashlib
from collections.abc import Iterable
from typing import Any, BinaryIO

import numpy as np
import pyarrow as pa
import pyarrow.parquet as pq
from numpy.typing import NDArray

from .manifest import FileEntry
from .schema import Table

_ONE_PAGE = 2**31 - 1


def write_table(
    file: BinaryIO, name: str, table: Table, row_groups: Iterable[pa.Table]
) -> FileEntry:
    """Write a table. One with mapped columns must come as a single row group."""
    leaves = [column.path for column in _parquet_schema(table)]
    limits = ("max_rows_per_page", "data_page_size", "write_batch_size")
    paging = dict.fromkeys(limits, _ONE_PAGE) if table.mapped else {}
    sink = _Checksummed(file)
    with (
        pq.ParquetWriter(
            sink,
            table.schema,
            compression={leaf: "none" if leaf in table.mapped else "zstd" for leaf in leaves},
            use_dictionary=["segment", "language", "length", "file", "change"],
            use_byte_stream_split=["lcp"],  # mostly zero bytes, which then stand together
            write_statistics=["doc_id"],
            write_page_checksum=len(leaves) > len(table.mapped),
            **paging,
        ) as writer,
    ):
        for rows in row_groups:
            writer.write_table(rows, row_group_size=_ONE_PAGE if table.mapped else None)
    return FileEntry(name, file.tell(), sink.checksum.hexdigest())


def map_columns(content: pa.Buffer, table: Table) -> dict[str, NDArray[Any]]:
    """A table's mapped columns, as read-only arrays over the file.

    They are not aligned, so pass them to kernels: numpy copies such an array to search it.
    """
    footer = pq.read_metadata(pa.BufferReader(content))
    if footer.num_row_groups != 1:
        raise ValueError("not one row group")
    arrays = {}
    for name in table.mapped:
        dtype = np.dtype(str(table.schema.field(name).type))
        chunk = footer.row_group(0).column(table.schema.get_field_index(name))
        size = footer.num_rows * dtype.itemsize
        start = chunk.data_page_offset + chunk.total_compressed_size - size if size else 0
        if chunk.compression != "UNCOMPRESSED" or chunk.has_dictionary_page:
            raise ValueError(f"{name} is not stored raw")
        if size and _first_page_size(content, chunk.data_page_offset) != size:
            raise ValueError(f"{name} is not in one page")
        arrays[name] = np.frombuffer(content, dtype, footer.num_rows, start)
    return arrays


def _first_page_size(content: pa.Buffer, at: int) -> int:
    """A page's header opens with two fields in Thrift's compact form: its type, and this."""
    size = 0
    for shift, byte in enumerate(content[at + 3 : at + 8].to_pybytes()):
        size |= (byte & 0x7F) << 7 * shift
        if byte < 0x80:
            break
    return size >> 1


class _Checksummed:
    """A file that hashes what is written to it."""

    closed = False

    def __init__(self, file: BinaryIO) -> None:
        self._file, self.checksum = file, hashlib.sha256()

    def write(self, content: bytes) -> int:
        self.checksum.update(content)
        return self._file.write(content)


def _parquet_schema(table: Table) -> Any:
    sink = pa.BufferOutputStream()
    pq.write_metadata(table.schema, sink)
    return pq.read_metadata(pa.BufferReader(sink.getvalue())).schema
