"""The command `clusters`."""

import textwrap
from collections.abc import Iterator
from contextlib import contextmanager
from itertools import groupby, islice
from typing import Any

import click

from ..core.records import plain, shown_fields
from ..core.wording import counted, printable
from . import options
from .findings import html_option, write_page
from .group import failures, say
from .lazy import api, reports
from .maintenance import indexed
from .output import Names, one_line, progress_bar, write_records

_SHOWN_CLUSTERS, _SHOWN_PLACES = 20, 5

corpus_options = options.together(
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
@corpus_options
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
