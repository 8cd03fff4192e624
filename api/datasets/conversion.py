"""Rows in another format than they came in. One pass finds the columns, and a second writes."""

import base64
import csv
import io
import json
from collections.abc import Callable, Iterator
from contextlib import suppress
from datetime import date, time
from itertools import islice
from typing import IO, Any

import pyarrow as pa

from ...indexer.reading.plain import well_formed
from .columnar import write_parquet
from .shards import Editing, Shard

Row = dict[str, Any]
_ROWS_AT_ONCE = 256
_UNFIT = pa.ArrowException, OverflowError, UnicodeError
_SPELLED = pa.int64(), pa.float64(), pa.bool_()  # what a column of CSV may turn out to be


def convert(shards: list[Shard], editing: Editing, suffix: str, output: IO[bytes]) -> None:
    def rows() -> Iterator[Row]:
        for shard in shards:
            for (_, row), doc_id in zip(shard.rows(), shard.doc_ids, strict=True):
                if isinstance(row, dict) and (verdict := editing.verdict(doc_id)).is_written:
                    yield editing.applied(row, verdict)

    if suffix == ".parquet":
        _to_parquet(rows, all(shard.kind == "csv" for shard in shards), editing, output)
        return
    text = io.TextIOWrapper(output, "utf-8", "backslashreplace", newline="")
    if suffix in (".csv", ".tsv"):
        columns = list(dict.fromkeys(name for row in rows() for name in row))
        writer = csv.DictWriter(text, columns, delimiter="," if suffix == ".csv" else "\t")
        writer.writeheader()
        writer.writerows({name: _cell(value) for name, value in row.items()} for row in rows())
    else:
        text.writelines(f"{_json(row)}\n" for row in rows())
    text.detach()


def _to_parquet(
    rows: Callable[[], Iterator[Row]], is_csv: bool, editing: Editing, output: IO[bytes]
) -> None:
    """A column whose values have no one type is written as text."""
    types: dict[str, pa.DataType | None] = {}
    spelled: dict[str, list[pa.DataType]] = {}
    for batch in _batches(rows()):
        for name in dict.fromkeys(name for row in batch for name in row):
            values = [row.get(name) for row in batch]
            types[name] = _widened(types.get(name, pa.null()), values)
            if is_csv:
                spelled[name] = [one for one in spelled.get(name, _SPELLED) if _spells(values, one)]
    numeric = {name: kinds[0] for name, kinds in spelled.items() if kinds}
    if editing.mark:
        types[editing.mark] = None
        numeric.pop(editing.mark, None)
    typed = {name: kind for name, kind in types.items() if kind and _is_storable(kind)}
    names = list(types) or [editing.text_columns[0]]
    schema = pa.schema({n: numeric.get(n) or typed.get(n) or pa.string() for n in names})

    def column(name: str, values: list[Any]) -> pa.Array:
        if name in numeric:
            return _texts(values).cast(numeric[name])
        return (
            pa.array(values, typed[name]) if name in typed else pa.array(map(_cell, values), "str")
        )

    tables = (
        pa.table([column(name, [row.get(name) for row in batch]) for name in names], schema=schema)
        for batch in _batches(rows())
    )
    write_parquet(tables, schema, "zstd", output)


def _batches(rows: Iterator[Row]) -> Iterator[list[Row]]:
    while batch := list(islice(rows, _ROWS_AT_ONCE)):
        yield batch


def _widened(kind: pa.DataType | None, values: list[Any]) -> pa.DataType | None:
    if kind is None:
        return None
    with suppress(*_UNFIT):
        both = [pa.schema({"": one}) for one in (kind, pa.array(values).type)]
        return pa.unify_schemas(both, promote_options="permissive")[0].type
    return None


def _is_storable(kind: pa.DataType) -> bool:
    """Parquet has no struct without fields."""
    inner = [kind.field(at).type for at in range(kind.num_fields)]
    return kind != pa.struct([]) and all(map(_is_storable, inner))


def _texts(cells: list[str | None]) -> pa.Array:
    return pa.array([cell or None for cell in cells], pa.string())


def _spells(cells: list[str | None], kind: pa.DataType) -> bool:
    """Whether that type loses nothing, as it would a leading zero."""
    with suppress(pa.ArrowInvalid):
        return bool((texts := _texts(cells)).cast(kind).cast(pa.string()).equals(texts))
    return False


def _cell(value: Any) -> str | None:
    if value is None:
        return None
    is_json = isinstance(value, bool | list | dict | tuple)
    return well_formed(_json(value) if is_json else _spelled(value))


def _json(value: Any) -> str:
    return json.dumps(value, ensure_ascii=False, default=_spelled)


def _spelled(value: Any) -> str:
    if isinstance(value, bytes):
        return base64.b64encode(value).decode()
    return value.isoformat() if isinstance(value, date | time) else str(value)
