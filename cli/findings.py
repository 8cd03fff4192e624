"""Write findings in the format asked for."""

from collections.abc import Iterable, Iterator
from functools import partial
from pathlib import Path, PurePath
from typing import Any
from xml.etree import ElementTree

import click

from ..core.records import plain
from ..core.wording import counted, percent, printable
from . import options
from .group import ABOVE_LIMIT, fail, failures, say
from .lazy import api, reports
from .output import Names, progress_bar, write_records

_CSV_COLUMNS = (
    "query similarity similarity_unquoted source kind score words quoted cited same_author "
    "disguised "
    "query_start query_end query_line query_page source_start source_end source_line source_page "
    "query_text source_text also_in searched warnings "
    "author similarity_uncredited evidence closeness common own_submission miscited_as "
    "unexplained_style own_work"
).split()


def _report_place(context: click.Context, option: click.Parameter, path: str | None) -> str | None:
    if path and reports.is_folder(path):
        reports.destination(Path(path, reports.OVERVIEW))
        return path
    return _report_file(context, option, path)


def _report_file(_: click.Context, __: click.Parameter, path: str | None) -> str | None:
    """A place that will be refused is refused before the work, not after it."""
    if path is not None:
        reports.destination(path)
    return path


# The command receives `html`, a path or None, and ends with `write_page(page, html)`.
html_option = click.option(
    "--html", metavar="FILE", callback=_report_file, help="Also write a report, as one HTML page."
)
reporting_options = options.together(
    click.option(
        "--fail-above",
        type=options.ShareType(),
        help="Exit with status 3 if more than this share of a query is reused and not quoted, "
        "or if a finding has a warning.",
    ),
    click.option("--details", is_flag=True, help="Show the passages, even of many queries."),
    click.option(
        "--html",
        metavar="FILE|DIR/",
        callback=_report_place,
        help="Also write a report, as one page. A folder gets the overview, and a page for each "
        "query that tells nothing of the others.",
    ),
    options.formats("pan"),
    click.option("--output", metavar="DIR", help="Where --format pan writes its XML files."),
)


def write_page(page: "reports.Page", path: str) -> None:
    page.save(path)
    say(f"Wrote the report to {path}.")


def take_reporting(given: dict[str, Any]) -> dict[str, Any]:
    if (given["form"] == "pan") != bool(given["output"]):
        raise click.UsageError("--format pan and --output DIR go together.")
    return {name: given.pop(name) for name in ("form", "output", "details", "fail_above", "html")}


def write_findings(
    findings: Iterable["api.Finding"],
    short: Names,
    *,
    form: str,
    output: str | None,
    details: bool,
    fail_above: float | None,
    html: str | None,
    ranked: bool,
    by_pair: bool,
) -> None:
    findings = map(partial(_held_to, fail_above, form != "table"), findings)
    if ranked or form == "table":
        with progress_bar("Checking"):
            findings = sorted(findings, key=lambda finding: finding.rank)
    if html:
        # First, so that a reader of the output who stops early does not cost the report.
        with progress_bar("Checking"):
            findings = list(findings)
        if reports.is_folder(html) and findings:
            written = reports.hand_back(findings, html, failures())
            beside = counted(len(written) - 1, "report")
            say(f"Wrote the overview to {written[0]}, and {beside} beside it.")
            if older := sorted({*written[0].parent.glob("*.html")} - {*written}):
                say(f"It also holds {counted(len(older), 'older page')}, such as {older[0].name}.")
        elif findings:
            write_page(reports.report(findings, failures()), html)
    if form == "table":
        from .terminal import show_findings

        show_findings(list(findings), short, details, by_pair)
    elif form == "pan":
        write_pan(findings, Path(output or ""), by_pair)
    else:
        write_records(
            form, _CSV_COLUMNS, map(plain, findings) if form == "jsonl" else _rows(findings)
        )


def _held_to(limit: float | None, tells: bool, finding: "api.Finding") -> "api.Finding":
    """A figure with a warning may be too low, so no limit lets it pass."""
    from ..queries.reuse.passages.results import DOUBTS

    for warning in finding.warnings:
        if limit is not None and warning.kind not in DOUBTS:
            fail(f"{finding.query}: {warning.message}", status=ABOVE_LIMIT)
        elif tells:
            say(f"{finding.query}: {warning.message}")
    if limit is not None and finding.similarity_unquoted > limit:
        share = percent(finding.similarity_unquoted)
        fail(f"{finding.query}: {share} is reused and not quoted.", status=ABOVE_LIMIT)
    return finding


def _rows(findings: Iterable["api.Finding"]) -> Iterator[dict[str, Any]]:
    """A row per passage. A query without any still has a row, which says what was searched."""
    for finding in findings:
        shared = {**vars(finding), "words": None, "searched": str(finding.searched)}
        shared["warnings"] = " ".join(f"{one.kind}: {one.message}" for one in finding.warnings)
        shared["own_work"] = finding.own_work
        unexplained = (one for one in finding.style_changes or () if not one.explained)
        shared["unexplained_style"] = " ".join(
            f"{c.query_start}-{c.query_end}" for c in unexplained
        )
        for passage in finding.passages:
            others = "; ".join(dict.fromkeys(place.source for place in passage.also_in))
            yield {**shared, **vars(passage), "also_in": others}
        if not finding.passages:
            yield shared


def write_pan(findings: Iterable["api.Finding"], folder: Path, by_pair: bool) -> None:
    """A file per finding: QUERY.xml, or QUERY-SOURCE.xml for a pair."""
    folder.mkdir(parents=True, exist_ok=True)
    written: dict[str, list[str]] = {}
    for finding in findings:
        names = [finding.query, finding.searched.what][: 1 + by_pair]
        file = "-".join(PurePath(name).stem for name in names) + ".xml"
        if written.setdefault(file.casefold(), names) != names:
            fail(
                f"{finding.query}: not written, since {written[file.casefold()][0]} is also {file}."
            )
            continue
        _tree(finding).write(folder / file, encoding="utf-8", xml_declaration=True)
    say(f"Wrote {counted(len(written), 'file')} to {folder}.")


def _tree(finding: "api.Finding") -> "ElementTree.ElementTree[ElementTree.Element]":
    document = ElementTree.Element("document", reference=_reference(finding.query))
    for passage in finding.passages:
        attributes = {
            "name": "detected-plagiarism",
            "this_offset": passage.query_start,
            "this_length": passage.query_end - passage.query_start,
            "source_reference": _reference(passage.source),
            "source_offset": passage.source_start,
            "source_length": passage.source_end - passage.source_start,
        }
        ElementTree.SubElement(document, "feature", {k: str(v) for k, v in attributes.items()})
    ElementTree.indent(document)
    return ElementTree.ElementTree(document)


def _reference(name: str) -> str:
    return printable(PurePath(name).name)
