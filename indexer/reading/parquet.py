"""Parquet's and Arrow's rows, within the limit on unpacking. Encodings can repeat a large value."""

import io
from collections.abc import Iterator
from functools import cache
from typing import IO
from zoneinfo import available_timezones

import pyarrow as pa
import pyarrow.compute as pc
import pyarrow.parquet as pq

from .options import LIMITS, MB, Allowance

_MOST_ROWS = 256
_SPELLED = pa.string(), pa.large_string(), pa.binary(), pa.large_binary()
_zones = cache(available_timezones)


def batches(stream: IO[bytes]) -> Iterator[pa.RecordBatch]:
    size = stream.seek(0, io.SEEK_END)
    table = pq.ParquetFile(stream, buffer_size=MB, pre_buffer=False)
    groups = list(map(table.metadata.row_group, range(table.num_row_groups)))
    Allowance(size).spend(sum(group.total_byte_size for group in groups))
    allowance, schema = Allowance(size), pa.schema(map(_for_python, table.schema_arrow))
    for number, group in enumerate(groups):
        Allowance(size).spend(_listed_bytes(stream, table, number))
        usual = 8 * MB * group.num_rows // (group.total_byte_size + 1)
        # No value is larger than its row group, whatever the encoding.
        safe = min(allowance.whole, LIMITS.file_bytes) // (group.total_byte_size + 1)
        rows = max(1, min(_MOST_ROWS, usual, safe))
        for batch in table.iter_batches(rows, [number], use_threads=False):
            allowance.spend(batch.get_total_buffer_size())
            yield batch if batch.schema == schema else batch.cast(schema, safe=False)


def arrow_batches(stream: IO[bytes]) -> Iterator[pa.RecordBatch]:
    """Of a file, which Feather is, or of a stream, which Hugging Face's datasets keeps."""
    allowance = Allowance(stream.seek(0, io.SEEK_END))
    stream.seek(0)
    is_file = stream.read(6) == b"ARROW1"
    stream.seek(0)
    reader = pa.ipc.open_file(stream) if is_file else pa.ipc.open_stream(stream)
    schema = pa.schema(map(_for_python, reader.schema))
    for batch in map(reader.get_batch, range(reader.num_record_batches)) if is_file else reader:
        batch.validate(full=True)  # its offsets are followed as they are
        allowance.spend(batch.nbytes + len(batch) + sum(map(_spelled_bytes, batch.columns)))
        for first in range(0, len(batch), _MOST_ROWS):
            rows = batch.slice(first, _MOST_ROWS)
            yield rows if rows.schema == schema else rows.cast(schema, safe=False)


def _for_python(field: pa.Field) -> pa.Field:
    """Python has no nanoseconds, and may not know a time zone. Such times are given in UTC."""
    kind = field.type
    if pa.types.is_timestamp(kind):
        is_known = kind.tz is None or kind.tz in _zones() or kind.tz[0] in "+-"
        kind = pa.timestamp("us", kind.tz if is_known else "UTC")
    elif pa.types.is_time64(kind) or kind == pa.duration("ns"):
        kind = pa.time64("us") if pa.types.is_time(kind) else pa.duration("us")
    elif pa.types.is_struct(kind):
        kind = pa.struct(map(_for_python, kind))
    elif pa.types.is_list(kind) or pa.types.is_large_list(kind):
        kind = (pa.list_ if pa.types.is_list(kind) else pa.large_list)(
            _for_python(kind.value_field)
        )
    return field.with_type(kind)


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
        if array.type.value_type not in _SPELLED:
            return 0
        return pc.sum(pc.binary_length(array.dictionary).take(array.indices)).as_py() or 0
    if pa.types.is_struct(array.type):
        return sum(map(_spelled_bytes, array.flatten()))
    return _spelled_bytes(array.values) if pa.types.is_nested(array.type) else 0
