"""Run a user's SQL, and send its rows to the terminal or a file."""

from collections.abc import Iterator, Mapping
from contextlib import contextmanager, redirect_stdout
from itertools import islice
from pathlib import Path
from typing import TYPE_CHECKING, Any
from uuid import uuid4

from ..core.scratch import UNFINISHED
from .group import say
from .lazy import api
from .output import write_records, write_table

if TYPE_CHECKING:
    import duckdb
    import pyarrow as pa

_TABLE_ROWS = 1000
_ROW_GROUP_BYTES = 32_000_000
FILE_FORMATS = {".csv": "csv", ".jsonl": "jsonl", ".parquet": "parquet"}


def run_script(
    store: "api.Warehouse",
    script: str,
    params: Mapping[str, str],
    form: str,
    output: Path | None = None,
) -> None:
    """Show each statement's rows as they come. With `output`, the last one's go there."""
    statements = store.statements(script)
    for number, statement in enumerate(statements, 1):
        query, names = statement.query, set(statement.named_parameters)
        if missing := names - params.keys():
            raise api.UsageError(f"${min(missing)} has no value. Give --param {min(missing)}=…")
        with store.stream(query, {name: params[name] for name in names}) as batches, _showable():
            if output and number == len(statements):
                if batches is None:
                    raise api.UsageError(f"The last statement has no rows to write to {output}.")
                _save(batches, output)
            elif batches is not None and not _is_receipt(statement, batches):
                _show(batches, form)


@contextmanager
def _showable() -> Iterator[None]:
    try:
        yield
    except OverflowError as error:
        raise api.SqlError(f"A value cannot be shown ({error}). Cast it to VARCHAR.") from error


def _is_receipt(statement: "duckdb.Statement", batches: "pa.RecordBatchReader") -> bool:
    """DuckDB answers a statement that writes with a count, which would spoil a script's output."""
    return bool(statement.type.name != "SELECT" and batches.schema.names == ["Count"])


def _show(batches: "pa.RecordBatchReader", form: str) -> None:
    columns = _distinct(batches.schema.names)
    rows: Iterator[tuple[Any, ...]] = (
        row
        for batch in batches
        for row in zip(*(c.to_pylist(maps_as_pydicts="lossy") for c in batch), strict=True)
    )
    if form != "table":
        write_records(form, columns, (dict(zip(columns, row, strict=True)) for row in rows))
        return
    write_table(columns, islice(rows, _TABLE_ROWS))
    if next(rows, None):
        say(f"These are the first {_TABLE_ROWS:,} rows. --format csv or jsonl gives them all.")


def _save(batches: "pa.RecordBatchReader", output: Path) -> None:
    """A query that fails on the way leaves the old file as it was."""
    draft, form = output.with_name(f".{uuid4().hex}"), FILE_FORMATS[output.suffix.lower()]
    UNFINISHED.add(draft)
    try:
        if form == "parquet":
            _write_parquet(batches, draft)
        else:
            with draft.open("w", encoding="utf-8", newline="") as file, redirect_stdout(file):
                _show(batches, form)
        if output.exists():
            draft.chmod(output.stat().st_mode)
        draft.replace(output)
    finally:
        draft.unlink(missing_ok=True)
    say(f"Wrote {output}.")


def _write_parquet(batches: "pa.RecordBatchReader", path: Path) -> None:
    import pyarrow as pa
    import pyarrow.parquet as pq

    columns = _distinct(batches.schema.names)
    schema = batches.schema.empty_table().rename_columns(columns).schema
    with path.open("wb") as file, pq.ParquetWriter(file, schema, compression="zstd") as writer:
        group, size = [], 0
        for batch in batches:
            group.append(batch.rename_columns(columns))
            if (size := size + batch.nbytes) > _ROW_GROUP_BYTES:
                writer.write_table(pa.Table.from_batches(group))
                group, size = [], 0
        writer.write_table(pa.Table.from_batches(group, schema))


def _distinct(names: list[str]) -> list[str]:
    """A join can give two columns one name, and a record would keep only the second."""
    distinct: list[str] = []
    for name in names:
        while name in distinct:
            name += "_"
        distinct.append(name)
    return distinct
