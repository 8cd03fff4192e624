"""The `sql` command."""

import sys
from pathlib import Path

import click

from . import options
from .lazy import api
from .saving import check_output
from .statements import run_script


@click.command()
@click.argument("query", required=False)
@options.warehouse
@click.option("-f", "--file", metavar="FILE", help="Run the statements in a file.")
@click.option(
    "--param",
    "params",
    multiple=True,
    metavar="NAME=VALUE",
    callback=options.key_values,
    help="The value of $NAME.",
)
@click.option(
    "-o",
    "--output",
    type=click.Path(dir_okay=False, path_type=Path),
    help="Write the result to a .csv, .jsonl or .parquet file.",
)
@click.option("--export-views", is_flag=True, help="Print a script for any other DuckDB.")
@options.scheduler
@options.memory_limit
@options.formats()
def sql(
    query: str | None,
    root: str | None,
    file: str | None,
    params: dict[str, str],
    output: Path | None,
    export_views: bool,
    scheduler: str | None,
    memory_limit: str | None,
    form: str,
) -> None:
    """Run SQL over the warehouse. With no QUERY, read it from a pipe or open a shell."""
    if (query is not None) + (file is not None) + export_views > 1:
        raise click.UsageError("Give only one of QUERY, --file and --export-views.")
    with api.open(root, scheduler=scheduler, memory_limit=memory_limit) as store:
        if export_views:
            print(store.export_views())
            return
        if output:
            check_output(output, store.root)
        if query is None and file is None and not output and sys.stdin.isatty():
            from .shell import shell

            shell(store, params, form)
            return
        if query is None or query == "-" or (query.lower().endswith(".sql") and " " not in query):
            query = api.read_one(file or query or "-").text
        run_script(store, query, params, form, output)
