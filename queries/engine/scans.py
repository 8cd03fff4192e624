"""The statements by which DuckDB reads a table of every segment."""

import glob
from collections.abc import Sequence

import duckdb

from ...warehouse.schema import CODES, DOCUMENTS, VIEWED, Table
from ...warehouse.segment import Segment
from ...warehouse.storage import storage
from ...warehouse.storage.base import history_key
from .searcher import Searcher

# What an older segment's list of documents is joined with, and by what.
UPGRADED = "segment", "doc_id", "author", "authors", "hand_in", "title", "url", "date", "sections"
_ADDED = "NULL::BLOB AS fields, indexed_at AS first_indexed_at"


def reading(searcher: Searcher, name: str, upgraded: str) -> str:
    """`upgraded` is an expression that gives those columns."""
    table, segments = VIEWED[name], [reader.segment for reader in searcher.readers]
    if not segments:
        return f"FROM _no_{name}"
    if not searcher.veil or searcher.is_whole:
        return _reading(segments, table, upgraded)
    # An optimiser may try a query's own condition on a hidden row, and an error quotes its value.
    # No condition can be moved through a limit.
    mixed = _reading([r.segment for r in searcher.readers if not r.is_whole], table, upgraded)
    fenced = f"FROM (FROM ({mixed}) ANTI JOIN _removed USING (segment, doc_id) LIMIT {2**61})"
    whole = [reader.segment for reader in searcher.readers if reader.is_whole]
    return f"{fenced} UNION ALL BY NAME {_reading(whole, table, upgraded)}" if whole else fenced


def _reading(segments: Sequence[Segment], table: Table, upgraded: str) -> str:
    old = [one for one in segments if is_lacking(one, table)]
    new = [one for one in segments if not is_lacking(one, table)]
    parts = [f"FROM {_files(new, table)}"] if new else []
    if old and table == CODES:
        parts.append(f"SELECT segment, doc_id, wordlen, NULL::BLOB AS t9 FROM {_files(old, table)}")
    elif old:
        stored = f"(SELECT * EXCLUDE author, {_ADDED} FROM {_files(old, table)})"
        parts.append(f"FROM {stored} JOIN (SELECT {upgraded}) USING (segment, doc_id)")
    return " UNION ALL BY NAME ".join(parts)


def reading_of_changes(searcher: Searcher) -> str:
    paths = [storage(root).address(history_key(part.file.name)) for root, part in searcher.log]
    if not paths:
        return (
            "FROM (VALUES (0::BIGINT, NULL::TIMESTAMP, '', 0::BIGINT, '')) "
            'AS log("commit", committed_at, name, doc_id, change) LIMIT 0'
        )
    return f"SELECT * EXCLUDE people FROM {_parquet(paths)}"


def is_lacking(segment: Segment, table: Table) -> bool:
    """Whether its file is without some of today's columns."""
    return not segment.has_t9 if table == CODES else table == DOCUMENTS and bool(segment.upgraded)


def _files(segments: Sequence[Segment], table: Table) -> str:
    return _parquet([one.path(table) for one in segments])


def _parquet(paths: Sequence[str]) -> str:
    # DuckDB takes every path for a glob.
    escaped = duckdb.ConstantExpression(list(map(glob.escape, paths)))
    return f"read_parquet({escaped}, hive_partitioning = false)"
