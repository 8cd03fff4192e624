"""The `sql` command."""

from itertools import islice

import click

import echoline

from . import options
from .group import say
from .output import write_records, write_table

_TABLE_ROWS = 1000


@click.command()
@click.argument("query")
@options.warehouse
@options.formats()
def sql(query: str, root: str | None, form: str) -> None:
    """Run SQL over the warehouse's views and macros."""
    with echoline.open(root) as store, store.stream(query) as batches:
        if batches is None:
            return
        columns = _distinct(batches.schema.names)
        rows = (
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


def _distinct(names: list[str]) -> list[str]:
    """A join can give two columns one name, and a record would keep only the second."""
    distinct: list[str] = []
    for name in names:
        while name in distinct:
            name += "_"
        distinct.append(name)
    return distinct


COMMANDS = (sql,)
