"""Changes of style within one text."""

import textwrap
from collections.abc import Iterable, Iterator, Sequence
from typing import Any

import click

from ..core.records import plain
from ..core.wording import counted, percent
from ..queries.reuse.passages.results import left_out_notes
from . import options
from .findings import html_option, write_page
from .group import say
from .lazy import api, reports
from .output import Names, one_line, progress_bar, write_records, write_table

_END_CHARS = 200  # a long passage shows so much of each end


@click.command()
@click.argument("files", metavar="FILE...", nargs=-1, required=True)
@click.option(
    "--method",
    type=click.Choice(["interruption", "trigrams", "bcl"]),
    default="interruption",
    show_default=True,
    help="The detector. trigrams and bcl are the sliding windows of Basile's thesis.",
)
@click.option(
    "--threshold",
    type=float,
    help="Lower finds more, and errs more.  [default: 0.55; for a window, 2 deviations]",
)
@click.option("--meaning", is_flag=True, help="Also ask the sentence encoder. It is slower.")
@options.model
@click.option("--details", is_flag=True, help="Show the passages, even of many texts.")
@options.reading
@options.jobs
@options.formats()
@html_option
def intrinsic(
    files: tuple[str, ...], details: bool, form: str, html: str | None, **given: Any
) -> None:
    """Find the passages in another style than the rest of a text, with no sources."""
    short = Names(files)
    findings: Iterable[api.StyleFinding] = api.intrinsic_many(options.read(files), **given)
    if html or form == "table":
        with progress_bar("Reading"):
            findings = list(findings)
    if form == "table":
        _show(list(findings), short, details)
    else:
        told = _telling_unjudged(findings, short)
        rows = map(plain, told) if form == "jsonl" else reports.style_rows(told)
        write_records(form, reports.STYLE_COLUMNS, rows)
    if html and findings:
        write_page(reports.style_report(findings), html)


def _telling_unjudged(
    findings: Iterable["api.StyleFinding"], short: Names
) -> Iterator["api.StyleFinding"]:
    """To a script that counts passages, such a text would look clean."""
    for finding in findings:
        if not finding.judged:
            say(f"{short(finding.query)}: {finding.note}")
        yield finding


def _show(findings: Sequence["api.StyleFinding"], short: Names, details: bool) -> None:
    judged = [finding for finding in findings if finding.judged]
    if len(judged) > 1:
        rows = [
            (short(one.query), percent(one.similarity), len(one.passages), one.words)
            for one in judged
        ]
        write_table(["query", "other style", "passages", "words"], rows, right=["other style"])
        print()
    for finding in findings:
        if not finding.judged:
            print(f"{short(finding.query)}: {finding.note}")
        elif len(judged) == 1 or (details and finding.passages):
            _show_finding(finding, short)
    if judged:
        most = max(judged, key=lambda finding: len(finding.passages))
        is_more = len(judged) > 1 and bool(most.passages) and not details
        print(f"{most.note} --details shows the passages." if is_more else most.note)


def _show_finding(finding: "api.StyleFinding", short: Names) -> None:
    share, words = percent(finding.similarity), counted(finding.words, "word")
    print(f"{short(finding.query)}: {share} in another style, of {words}")
    for note in left_out_notes(finding.left_out):
        print(note)
    for number, passage in enumerate(finding.passages, 1):
        where = f"page {passage.query_page}" if passage.query_page else f"line {passage.query_line}"
        credit = (", quoted" if passage.quoted else "") + (", cited" if passage.cited else "")
        size = counted(passage.words, "word")
        print(f"\n{number}. {where}: {size}, score {passage.score:.2f}{credit}")
        text = one_line(passage.query_text)
        if len(text) > 3 * _END_CHARS:
            text = f"{text[:_END_CHARS]} […] {text[-_END_CHARS:]}"
        print(textwrap.indent(textwrap.fill(text, 77), "   "))
        for label, telling in (
            ("Far commoner here", passage.frequent_words),
            ("Common elsewhere, absent here", passage.missing_words),
        ):
            if telling:
                print(f"   {label}: {one_line(', '.join(telling))}")
    print()
