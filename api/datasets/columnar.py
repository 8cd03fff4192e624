"""Copies of Parquet files that lack some rows. No value passes through Python."""

from collections.abc import Iterable, Iterator
from itertools import groupby, islice
from typing import IO

import pyarrow as pa
import pyarrow.parquet as pq

from ...core.errors import UsageError
from ...indexer.reading.options import MB
from .shards import ONE_COLUMN, Editing, Shard, Verdict

_ROW_GROUP_BYTES = 32 * MB
_BATCH_BYTES, _BATCH_ROWS = 4 * MB, 4096


def copy_parquet(shards: list[Shard], editing: Editing, output: IO[bytes]) -> None:
    """Shards of one schema. The first gives its metadata and its compression."""
    with shards[0].stream() as stream:
        first = pq.ParquetFile(stream)
        schema, codec = first.schema_arrow, "zstd"
        if first.num_row_groups:
            codec = (
                first.metadata.row_group(0).column(0).compression.replace("UNCOMPRESSED", "none")
            )
    if editing.mark:
        editing.check_mark(schema.names)
        schema = schema.append(pa.field(editing.mark, pa.string()))
    write_parquet((one for shard in shards for one in _kept(shard, editing)), schema, codec, output)


def write_parquet(
    tables: Iterable[pa.Table], schema: pa.Schema, codec: str, output: IO[bytes]
) -> None:
    with pq.ParquetWriter(output, schema, compression=codec) as writer:
        group, size = [], 0
        for table in tables:
            group.append(table)
            if (size := size + table.get_total_buffer_size()) > _ROW_GROUP_BYTES:
                writer.write_table(pa.concat_tables(group))
                group, size = [], 0
        if group:
            writer.write_table(pa.concat_tables(group))


def _kept(shard: Shard, editing: Editing) -> Iterator[pa.Table]:
    verdicts = map(editing.verdict, shard.doc_ids)
    with shard.stream() as stream:
        file = pq.ParquetFile(stream, buffer_size=MB, pre_buffer=False)
        for number in range(file.num_row_groups):
            group = file.metadata.row_group(number)
            rows = _BATCH_BYTES * group.num_rows // (group.total_byte_size + 1)
            size = max(1, min(rows, _BATCH_ROWS))
            for batch in file.iter_batches(size, [number], use_threads=False):
                some = list(islice(verdicts, len(batch)))
                if slices := list(_slices(_edited(batch, some, editing), some)):
                    yield pa.Table.from_batches(slices)


def _edited(batch: pa.RecordBatch, verdicts: list[Verdict], editing: Editing) -> pa.RecordBatch:
    if any(one.text is not None for one in verdicts):
        at = batch.schema.names.index(editing.text_column(batch.schema.names))
        if pa.types.is_nested(batch[at].type):
            raise UsageError(ONE_COLUMN)
        texts = [one.text or own for one, own in zip(verdicts, batch[at].to_pylist(), strict=True)]
        batch = batch.set_column(at, batch.field(at), pa.array(texts, batch[at].type))
    if editing.mark:
        marks = pa.array([one.mark for one in verdicts], pa.string())
        batch = batch.append_column(editing.mark, marks)
    return batch


def _slices(batch: pa.RecordBatch, verdicts: list[Verdict]) -> Iterator[pa.RecordBatch]:
    """Arrow can slice every type, and cannot filter them all."""
    at = 0
    for is_written, run in groupby(one.is_written for one in verdicts):
        size = len(list(run))
        if is_written:
            yield batch.slice(at, size)
        at += size
