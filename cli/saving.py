"""Write batches of rows for a program, or to a file."""

from collections.abc import Iterator
from contextlib import redirect_stdout
from pathlib import Path
from typing import TYPE_CHECKING, Any
from uuid import uuid4

import click

from ..core.arrow_values import values_of, with_json
from ..core.scratch import UNFINISHED
from .group import say
from .output import write_records

if TYPE_CHECKING:
    import pyarrow as pa

_ROW_GROUP_BYTES = 32_000_000
FILE_FORMATS = {".csv": "csv", ".jsonl": "jsonl", ".parquet": "parquet"}


def check_output(output: Path, root: Path | str) -> None:
    if output.suffix.lower() not in FILE_FORMATS:
        raise click.UsageError(f"--output must end in one of {', '.join(FILE_FORMATS)}.")
    if isinstance(root, Path) and output.resolve().is_relative_to(root.resolve()):
        raise click.UsageError(f"{output} is inside the warehouse. Write somewhere else.")
    if not output.parent.is_dir():
        raise click.UsageError(f"There is no folder {output.parent}.")


def rows_of(batches: "pa.RecordBatchReader") -> Iterator[tuple[Any, ...]]:
    for batch in batches:
        yield from zip(*map(values_of, batch.columns, batch.schema), strict=True)


def write_batches(batches: "pa.RecordBatchReader", form: str) -> None:
    columns = distinct(batches.schema.names)
    write_records(form, columns, (dict(zip(columns, row, strict=True)) for row in rows_of(batches)))


def save(batches: "pa.RecordBatchReader", output: Path) -> None:
    """A query that fails on the way leaves the old file as it was."""
    draft, form = output.with_name(f".{uuid4().hex}"), FILE_FORMATS[output.suffix.lower()]
    UNFINISHED.add(draft)
    try:
        if form == "parquet":
            _write_parquet(batches, draft)
        else:
            with draft.open("w", encoding="utf-8", newline="") as file, redirect_stdout(file):
                write_batches(batches, form)
        if output.exists():
            draft.chmod(output.stat().st_mode)
        draft.replace(output)
    finally:
        draft.unlink(missing_ok=True)
    say(f"Wrote {output}.")


def _write_parquet(batches: "pa.RecordBatchReader", path: Path) -> None:
    import pyarrow as pa
    import pyarrow.parquet as pq

    columns = distinct(batches.schema.names)
    schema = with_json(pa.Table.from_batches([], batches.schema)).rename_columns(columns).schema
    with path.open("wb") as file, pq.ParquetWriter(file, schema, compression="zstd") as writer:
        group, size = [], 0
        for batch in batches:
            group += with_json(pa.table(batch)).rename_columns(columns).to_batches()
            if (size := size + batch.nbytes) > _ROW_GROUP_BYTES:
                writer.write_table(pa.Table.from_batches(group))
                group, size = [], 0
        writer.write_table(pa.Table.from_batches(group, schema))


def distinct(names: list[str]) -> list[str]:
    """A join can give two columns one name, and a record would keep only the second."""
    found: list[str] = []
    for name in names:
        while name in found:
            name += "_"
        found.append(name)
    return found
