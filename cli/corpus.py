"""The commands `clusters` and `dedup`."""

import textwrap
from collections.abc import Iterator
from contextlib import contextmanager
from itertools import groupby, islice
from pathlib import Path
from typing import Any

import click

from ..core.records import plain, shown_fields
from ..core.wording import counted, percent, printable
from . import options
from .findings import html_option, write_page
from .group import failures, say
from .lazy import api, reports
from .maintenance import indexed
from .output import Names, one_line, progress_bar, write_records, write_table
from .saving import check_output, save

_SHOWN_CLUSTERS, _SHOWN_PLACES, _SHOWN_DUPLICATES = 20, 5, 100

_shared = options.together(
    click.argument("paths", metavar="[PATH]...", nargs=-1),
    options.warehouse,
    click.option(
        "--date", metavar="KEY", help="The key of the metadata that tells which came first."
    ),
    options.subset,
    options.reading,
    options.jobs,
    options.scheduler,
    options.formats(),
)


@click.command()
@_shared
@options.min_words
@click.option("--noisy", is_flag=True, help="The files are badly scanned: match by characters too.")
@html_option
def clusters(form: str, html: str | None, **given: Any) -> None:
    """Group the passages that documents share, in some folders or in the warehouse."""
    with _corpus(given) as store, progress_bar("Clustering") as progress:
        places = store.clusters(progress=progress, **given)
        short = Names(folder=store.common_folder())
    if html:
        write_page(reports.clusters_report(places, failures()), html)
    if form == "table":
        _show_clusters(places, short)
    else:
        write_records(form, shown_fields(api.ClusterPlace), map(plain, places))
    if given["date"] and (undated := sorted({one.name for one in places if one.first is None})):
        say(
            f"No date can be read for {counted(len(undated), 'document')}, such as "
            f"{short(undated[0])}. Any of them may be earlier than the first."
        )


def _show_clusters(places: list["api.ClusterPlace"], short: Names) -> None:
    for number, group in islice(groupby(places, lambda one: one.cluster), _SHOWN_CLUSTERS):
        first, *_ = some = list(group)
        print(f"Cluster {number}: {counted(first.words, 'word')} in {first.documents:,} documents")
        print(f"  {textwrap.shorten(one_line(first.text[:400]), 200, placeholder=' …')}")
        for one in some[:_SHOWN_PLACES]:
            mark = ", first" if one.first else ""
            dated = printable(f" ({one.date}{mark})") if one.date else ""
            print(f"    {short(one.name)}{dated}, {one.start:,}–{one.end:,}")
        if len(some) > _SHOWN_PLACES:
            print(f"    and {len(some) - _SHOWN_PLACES:,} more")
        print()
    total = places[-1].cluster if places else 0
    more = " --format csv or jsonl gives them all." if total > _SHOWN_CLUSTERS else ""
    print(f"{counted(total, 'cluster')}, with {counted(len(places), 'place')}.{more}")


@click.command()
@_shared
@click.option(
    "--threshold",
    type=options.ShareType(),
    default=0.8,
    show_default=True,
    help="Drop a document if a kept one holds this share of it.",
)
@click.option(
    "-o",
    "--output",
    type=click.Path(dir_okay=False, path_type=Path),
    help="Write what is kept to a .parquet or .jsonl file.",
)
@click.option(
    "--cut-repeats",
    type=click.IntRange(5, 10**9),
    metavar="WORDS",
    help="With -o: leave a run of so many words only in the first document that has it.",
)
def dedup(form: str, output: Path | None, cut_repeats: int | None, **given: Any) -> None:
    """Find near-duplicates, in some folders or in the warehouse. No input is changed."""
    if cut_repeats and not output:
        raise click.UsageError("--cut-repeats goes with -o.")
    if output and output.suffix.lower() not in (".parquet", ".jsonl"):
        raise click.UsageError("--output must end in .parquet or .jsonl.")
    for path in given["paths"] if output else ():
        if output and output.resolve().is_relative_to(Path(path).resolve()):
            raise click.UsageError(f"{output} would be among the inputs. Write somewhere else.")
    with _corpus(given) as store:
        if output:
            check_output(output, store.root)
        with progress_bar("Comparing") as progress:
            found = store.dedup(progress=progress, **given)
        if output:
            with store.cleaned(found, cut_repeats=cut_repeats, date=given["date"]) as batches:
                save(batches, output)
        short = Names(folder=store.common_folder())
    if form != "table":
        write_records(form, shown_fields(api.Duplicate), map(plain, found))
        return
    dropped = [one for one in found if not one.keep]
    if shown := dropped[:_SHOWN_DUPLICATES]:
        rows = [(short(d.name), percent(d.share or 0), short(d.duplicate_of or "")) for d in shown]
        write_table(["dropped", "share", "held by"], rows, right=["share"])
        print()
    more = " --format csv or jsonl gives them all." if len(dropped) > len(shown) else ""
    print(f"Of {counted(len(found), 'document')}, {len(found) - len(dropped):,} kept.{more}")


@contextmanager
def _corpus(given: dict[str, Any]) -> Iterator["api.Warehouse"]:
    """It takes its own options out of `given`."""
    paths, root, far = given.pop("paths"), given.pop("root"), {"scheduler": given.pop("scheduler")}
    chosen, warnings = (
        {**given, "noisy": given.pop("noisy", None) or None},
        list["api.ResultWarning"](),
    )
    if chosen["noisy"] and not paths:
        raise click.UsageError("--noisy is for files. A warehouse needs `echoline index --noisy`.")
    with indexed(paths, chosen, warnings, **far) if paths else api.open(root, **far) as store:
        for warning in warnings:
            say(f"Warning, {warning.kind}: {warning.message}")
        yield store
