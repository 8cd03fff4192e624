"""Write findings in the format asked for."""

from collections.abc import Iterable
from functools import partial
from pathlib import Path
from typing import Any

import click

from ..core.records import plain
from ..core.wording import counted
from . import options
from .group import ABOVE_LIMIT, fail, failures, say
from .lazy import api, reports
from .output import Names, progress_bar, write_records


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
        folder = Path(output or "")
        files, clashes = reports.write_pan(findings, folder, by_pair=by_pair)
        for clash in clashes:
            fail(str(clash))
        say(f"Wrote {counted(len(files), 'file')} to {folder}.")
    elif form == "csv":
        write_records(form, reports.FINDING_COLUMNS, reports.finding_rows(findings))
    else:
        write_records(form, (), map(plain, findings))


def _held_to(limit: float | None, tells: bool, finding: "api.Finding") -> "api.Finding":
    failed = [] if limit is None else api.limit_failures(finding, limit)
    for warning in finding.warnings:
        if tells and warning not in failed:
            say(f"{finding.query}: {warning.message}")
    for warning in failed:
        fail(f"{finding.query}: {warning.message}", status=ABOVE_LIMIT)
    return finding
