"""The statements by which DuckDB reads a table of every segment."""

import glob
from collections.abc import Sequence

import duckdb

from ...warehouse.schema import VIEWED, Table
from ...warehouse.segment import Segment
from ...warehouse.storage import storage
from ...warehouse.storage.base import history_key
from .searcher import Searcher


def reading(searcher: Searcher, name: str) -> str:
    table, segments = VIEWED[name], [reader.segment for reader in searcher.readers]
    if not segments:
        return f"FROM _no_{name}"
    if not searcher.veil or searcher.is_whole:
        return _reading(segments, table)
    # An optimiser may try a query's own condition on a hidden row, and an error quotes its value.
    # No condition can be moved through a limit.
    mixed = _reading([r.segment for r in searcher.readers if not r.is_whole], table)
    fenced = f"FROM (FROM ({mixed}) ANTI JOIN _removed USING (segment, doc_id) LIMIT {2**61})"
    whole = [reader.segment for reader in searcher.readers if reader.is_whole]
    return f"{fenced} UNION ALL BY NAME {_reading(whole, table)}" if whole else fenced


def reading_of_changes(searcher: Searcher) -> str:
    paths = [storage(root).address(history_key(part.file.name)) for root, part in searcher.log]
    if not paths:
        return (
            "FROM (VALUES (0::BIGINT, NULL::TIMESTAMP, '', 0::BIGINT, '')) "
            'AS log("commit", committed_at, name, doc_id, change) LIMIT 0'
        )
    return f"SELECT * EXCLUDE people FROM {_parquet(paths)}"


def _reading(segments: Sequence[Segment], table: Table) -> str:
    return f"FROM {_parquet([one.path(table) for one in segments])}"


def _parquet(paths: Sequence[str]) -> str:
    # DuckDB takes every path for a glob.
    escaped = duckdb.ConstantExpression(list(map(glob.escape, paths)))
    return f"read_parquet({escaped}, hive_partitioning = false)"
