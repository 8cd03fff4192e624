"""Run a user's SQL, and send its rows to the terminal or a file."""

from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from itertools import islice
from pathlib import Path
from typing import TYPE_CHECKING

from .group import say
from .lazy import api
from .output import late_progress_bar, write_table
from .saving import distinct, rows_of, save, write_batches

if TYPE_CHECKING:
    import duckdb
    import pyarrow as pa

_TABLE_ROWS = 1000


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
        given = {name: params[name] for name in names}
        with (
            late_progress_bar("Comparing") as progress,
            store.stream(query, given, progress=progress) as batches,
            _showable(),
        ):
            if output and number == len(statements):
                if batches is None:
                    raise api.UsageError(f"The last statement has no rows to write to {output}.")
                save(batches, output)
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
    if form != "table":
        write_batches(batches, form)
        return
    rows = rows_of(batches)
    write_table(distinct(batches.schema.names), islice(rows, _TABLE_ROWS))
    if next(rows, None):
        say(f"These are the first {_TABLE_ROWS:,} rows. --format csv or jsonl gives them all.")
