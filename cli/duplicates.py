"""The command `dedup`."""

from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

import click

from ..core.records import plain, shown_fields
from ..core.wording import counted, percent
from . import options
from .corpus import corpus_options
from .group import say
from .lazy import api
from .maintenance import tell_failures
from .output import Names, progress_bar, write_records, write_table
from .saving import check_output, save

_SHOWN = 100


@click.command()
@corpus_options
@click.option(
    "--threshold",
    type=options.ShareType(),
    default=0.8,
    show_default=True,
    help="Drop a document if a kept one holds this share of it.",
)
@click.option("--loose", is_flag=True, help="Even if signs, numbers, symbols or marks differ.")
@click.option(
    "--against",
    multiple=True,
    metavar="PATH",
    help="Drop what overlaps this benchmark, and not the duplicates.",
)
@click.option("--against-column", metavar="NAME", help="Where the benchmark has its text.")
@click.option(
    "--min-words",
    type=click.IntRange(5, 10**9),
    metavar="N",
    help="With --against: the words in a row that make an overlap.  [default: 13]",
)
@click.option(
    "-o",
    "--output",
    type=click.Path(path_type=Path),
    help="Write what is kept to a .parquet, .jsonl or .csv file, or to a folder.",
)
@click.option("--mark", metavar="COLUMN", help="With -o: drop no row, and name its match here.")
@click.option(
    "--cut-repeats",
    type=click.IntRange(5, 10**9),
    metavar="WORDS",
    help="With -o: leave a run of so many words only in the first document that has it.",
)
def dedup(
    paths: tuple[str, ...],
    root: str | None,
    scheduler: str | None,
    form: str,
    against: tuple[str, ...],
    against_column: str | None,
    min_words: int | None,
    output: Path | None,
    mark: str | None,
    cut_repeats: int | None,
    **given: Any,
) -> None:
    """Find near-duplicates, in some folders or in the warehouse. No input is changed."""
    if (cut_repeats or mark) and not output:
        raise click.UsageError(f"{'--mark' if mark else '--cut-repeats'} goes with -o.")
    if cut_repeats and mark:
        raise click.UsageError("--mark changes no row, so it does not go with --cut-repeats.")
    if (against_column or min_words) and not against:
        raise click.UsageError("--against-column and --min-words go with --against.")
    if against and given["loose"]:
        raise click.UsageError("--loose does not go with --against.")
    if against:
        given |= {
            "against": list(_benchmark(against, against_column)),
            "min_words": min_words or 13,
        }
    cutting: dict[str, Any] = {"cut_repeats": cut_repeats, "date": given["date"]}
    with (
        api.Dataset(paths, options.labels(), **options.read_options()) as dataset,
        api.Dataset(against) as benchmark,
        _opened(paths, root, scheduler) as store,
    ):
        is_edited = bool(mark or cut_repeats)
        is_copy = bool(output and dataset.check_output(output, benchmark, is_edited=is_edited))
        if output and not is_copy:
            check_output(output, store.root)
            if mark:
                raise click.UsageError("--mark is for collections: CSV, JSONL and Parquet files.")
        if paths:
            with progress_bar("Indexing") as progress:
                tell_failures(dataset.add_to(store, jobs=given["jobs"], progress=progress))
        with progress_bar("Comparing") as progress:
            found = store.dedup(progress=progress, **given)
        short = Names(folder=store.common_folder())
        keeper = Names(against) if against else short
        if output and is_copy:
            dataset.write(store, found, output, mark=mark, shown=keeper, **cutting)
            say(f"Wrote {output}.")
        elif output:
            if paths:
                say("Not every input is a collection, so -o is a table of texts and labels.")
            with store.cleaned(found, **cutting) as batches:
                save(batches, output)
    if form == "table":
        _show(found, short, keeper)
    else:
        write_records(form, shown_fields(api.Duplicate), map(plain, found))


def _show(found: list["api.Duplicate"], short: Names, keeper: Names) -> None:
    dropped = [one for one in found if not one.keep]
    if shown := dropped[:_SHOWN]:
        rows = [(short(d.name), percent(d.share or 0), keeper(d.duplicate_of or "")) for d in shown]
        write_table(["dropped", "share", "held by"], rows, right=["share"])
        print()
    more = " --format csv or jsonl gives them all." if len(dropped) > len(shown) else ""
    print(f"Of {counted(len(found), 'document')}, {len(found) - len(dropped):,} kept.{more}")


def _benchmark(paths: tuple[str, ...], column: str | None) -> Iterator["api.Document"]:
    """An unreadable item stops the command, since what overlaps it would pass for clean."""
    for item in api.read_documents(paths, text_column=column, as_queries=True):
        if isinstance(item, api.InputError):
            raise api.InputError(item.name, item.cause.replace("--text-column", "--against-column"))
        yield item


@contextmanager
def _opened(
    paths: tuple[str, ...], root: str | None, scheduler: str | None
) -> Iterator["api.Warehouse"]:
    with (
        api.temporary(", ".join(paths), scheduler) if paths else api.open(root, scheduler=scheduler)
    ) as store:
        yield store
