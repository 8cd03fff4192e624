"""The `pairs` command."""

import textwrap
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

_SHOWN_TEMPLATES = 10


@click.command()
@click.argument("paths", metavar="[PATH]...", nargs=-1)
@options.warehouse
@options.passages
@click.option(
    "--min-share",
    type=options.ShareType(),
    default=0,
    help="Only pairs of which one side has at least this share.",
)
@options.subset
@options.reading
@options.jobs
@html_option
@options.scheduler
@options.formats()
def pairs(
    paths: tuple[str, ...],
    root: str | None,
    templates: tuple[str, ...],
    form: str,
    html: str | None,
    **given: Any,
) -> None:
    """Hold everything against everything, in some folders or in the warehouse."""
    template = options.read_template(templates)
    warnings: list[api.ResultWarning] = []
    far = {"scheduler": given.pop("scheduler")}
    with indexed(paths, given, warnings, **far) if paths else api.open(root, **far) as store:
        with progress_bar("Comparing") as progress:
            found = store.pairs(template=template, progress=progress, **given)
        found.warnings.extend(warnings)
        short = Names(folder=store.common_folder())
    short.learn(found.bylines)
    if html:
        write_page(reports.report(found, failures()), html)
    if form == "table":
        _show(found, short)
    else:
        write_records(form, shown_fields(api.Pair), map(plain, found.pairs))
        for line in _notes(found, short):
            say(line)


def _show(found: "api.Pairing", short: Names) -> None:
    if found.pairs:
        rows = [
            (
                short(one.a),
                percent(one.a_share),
                short(one.b),
                percent(one.b_share),
                one.cluster or "",
                ", ".join(one.notes),
            )
            for one in found.pairs
        ]
        write_table(
            ["a", "of a", "b", "of b", "cluster", "note"], rows, right=["of a", "of b", "cluster"]
        )
        if any(one.common for one in found.pairs):
            print(
                "\nWhat is common, others hold too. It is probably from one source, "
                "which may be one of these documents."
            )
        print("\n`echoline compare A B` shows a pair's passages. Nothing tells who took from whom.")
    elif found.searched.documents > 1:
        besides = " besides the template" if found.templates else ""
        print(f"No two documents share a passage{besides}.")
    for line in (*_notes(found, short), str(found.searched)):
        print(printable(line))


def _notes(found: "api.Pairing", short: Names) -> list[str]:
    lines = [
        f"Left out as a template, {counted(one.words, 'word')} "
        f"in {counted(one.documents, 'document')}: "
        + textwrap.shorten(one_line(one.text), 120, placeholder=" …")
        for one in found.templates[:_SHOWN_TEMPLATES]
    ]
    if more := len(found.templates) - len(lines):
        lines.append(f"The SQL macro `templates()` lists {more:,} more.")
    if filled := [short(name) for one in found.templates for name in one.fills]:
        lines.append(
            f"These hold little else, and may be copies of each other: {', '.join(filled)}"
        )
    return lines + [f"Warning, {one.kind}: {one.message}" for one in found.warnings]
