"""The `pairs` command."""

import textwrap
from contextlib import ExitStack
from typing import Any

import click

from ..core.records import plain
from ..core.wording import counted, percent, printable
from . import inputs, options
from .findings import html_option, write_page
from .group import say
from .lazy import api, reports
from .maintenance import tell_failures
from .output import Names, one_line, progress_bar, write_records, write_table

_COLUMNS = ["a", "b", "a_share", "b_share", "cluster", "same_author", "quoted"]
_SHOWN_TEMPLATES = 10


@click.command()
@click.argument("paths", metavar="[PATH]...", nargs=-1)
@options.warehouse
@click.option(
    "--min-words", type=options.MIN_WORDS, default=10, metavar="N", help="The shortest passage."
)
@click.option("--template", "templates", multiple=True, metavar="FILE", help="Text to leave out.")
@click.option("--keep-references", is_flag=True, help="Search and count reference lists too.")
@click.option("--where", metavar="SQL", help="Only the `documents` that meet this.")
@click.option(
    "--exclude", multiple=True, metavar="GLOB", help="Leave out documents of such a name."
)
@inputs.reading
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
    template = inputs.template(templates)
    with ExitStack() as stack:
        store = stack.enter_context(api.temporary(", ".join(paths)) if paths else api.open(root))
        with progress_bar("Comparing") as progress:
            if paths:
                tell_failures(
                    store.index(*paths, jobs=given["jobs"], progress=progress, **inputs.given())
                )
                progress(0, 0)
            store.scheduler = given.pop("scheduler")
            found = store.pairs(template=template, **given)
        short = Names([store.common_folder()])
    if html:
        write_page(reports.report(found), html)
    if form == "table":
        _show(found, short)
    else:
        write_records(form, _COLUMNS, map(plain, found.pairs))
        for line in _about_templates(found, short):
            say(line)


def _show(found: "api.Pairing", short: Names) -> None:
    if found.pairs:
        rows = [
            (
                short(one.a),
                percent(one.a_share),
                short(one.b),
                percent(one.b_share),
                one.cluster,
                "quoted" * one.quoted,
            )
            for one in found.pairs
        ]
        write_table(["a", "of a", "b", "of b", "cluster", "note"], rows, right=["of a", "of b"])
        print("\n`echoline compare A B` shows a pair's passages. Nothing tells who took from whom.")
    else:
        print(f"No two documents share a passage{' besides the template' * bool(found.templates)}.")
    for line in (*_about_templates(found, short), str(found.searched)):
        print(printable(line))


def _about_templates(found: "api.Pairing", short: Names) -> list[str]:
    lines = [
        f"Left out as a template, {counted(one.words, 'word')} in {one.documents:,} documents: "
        + textwrap.shorten(one_line(one.text), 120, placeholder=" …")
        for one in found.templates[:_SHOWN_TEMPLATES]
    ]
    more = len(found.templates) - len(lines)
    lines += [f"The SQL macro `templates()` lists {more:,} more."] * bool(more)
    if filled := [short(name) for one in found.templates for name in one.fills]:
        lines.append(
            f"These hold little else, and may be copies of each other: {', '.join(filled)}"
        )
    return lines


COMMANDS = (pairs,)
