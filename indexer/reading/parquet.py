"""A Parquet file's rows, within the limit on unpacking. Its encodings can repeat a large value."""

import io
from collections.abc import Iterator
from typing import IO

import pyarrow as pa
import pyarrow.compute as pc
import pyarrow.parquet as pq

from .options import LIMITS, MB, Allowance

_MOST_ROWS = 256


def batches(stream: IO[bytes]) -> Iterator[pa.RecordBatch]:
    size = stream.seek(0, io.SEEK_END)
    table = pq.ParquetFile(stream, buffer_size=MB, pre_buffer=False)
    groups = list(map(table.metadata.row_group, range(table.num_row_groups)))
    Allowance(size).spend(sum(group.total_byte_size for group in groups))
    allowance = Allowance(size)
    for number, group in enumerate(groups):
        Allowance(size).spend(_listed_bytes(stream, table, number))
        usual = 8 * MB * group.num_rows // (group.total_byte_size + 1)
        # No value is larger than its row group, whatever the encoding.
        safe = min(allowance.whole, LIMITS.file_bytes) // (group.total_byte_size + 1)
        rows = max(1, min(_MOST_ROWS, usual, safe))
        for batch in table.iter_batches(rows, [number], use_threads=False):
            allowance.spend(batch.get_total_buffer_size())
            yield batch


def _listed_bytes(stream: IO[bytes], table: pq.ParquetFile, number: int) -> int:
    """What the lists and maps of a row group unpack to, since one row may hold all of that."""
    group, size = table.metadata.row_group(number), 0
    for at in (at for at in range(group.num_columns) if table.schema[at].max_repetition_level):
        chunk = group.column(at)
        size += 4 * chunk.num_values
        is_delta = any("DELTA" in encoding for encoding in chunk.encodings)
        if chunk.physical_type == "BYTE_ARRAY" and not is_delta and size < LIMITS.file_bytes:
            coded = pq.ParquetFile(stream, metadata=table.metadata, read_dictionary=[at])
            (column,) = coded.reader.read_row_group(number, [at]).columns
            size += sum(map(_spelled_bytes, column.chunks))
    return size


def _spelled_bytes(array: pa.Array) -> int:
    if pa.types.is_dictionary(array.type):
        return pc.sum(pc.binary_length(array.dictionary).take(array.indices)).as_py() or 0
    if pa.types.is_struct(array.type):
        return sum(map(_spelled_bytes, array.flatten()))
    return _spelled_bytes(array.values) if pa.types.is_nested(array.type) else 0
