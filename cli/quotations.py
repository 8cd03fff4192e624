"""The command that checks quotations, and their account at a terminal."""

from collections.abc import Sequence
from itertools import tee
from typing import TYPE_CHECKING, Any

import click

from ..core.records import plain
from ..queries.reuse.quotations.results import ONLY_THE_LIBRARY, Quotation, tally
from . import options
from .lazy import api
from .output import Names, console, one_line, write_records

if TYPE_CHECKING:
    from rich.console import Console

_COLUMNS = """query query_start query_end status source source_start source_end source_text
    query_text incidental secondhand differences""".split()
_SHOWN, _SHOWN_DIFFERENCES, _SHOWN_CHARS = 5, 4, 120


@click.command()
@click.argument("files", metavar="FILE...", nargs=-1, required=True)
@options.warehouse
@click.option("--all", "shows_all", is_flag=True, help="Also list titles, terms and dialogue.")
@options.selection
@options.reading
@options.jobs
@options.scheduler
@options.formats()
def quotations(
    files: tuple[str, ...], root: str | None, form: str, shows_all: bool, **given: Any
) -> None:
    """Check each quotation of a text against the warehouse."""
    queries, again = tee(options.read(files))
    with api.open(root, scheduler=given.pop("scheduler")) as store:
        names = (query.name for query in again)
        found = zip(names, store.quotations_many(queries, **given), strict=True)
        if form != "table":
            rows = (_row(name, one, form) for name, some in found for one in some)
            write_records(form, _COLUMNS, rows)
            return
        screen, short, is_any_missing = console(), Names(files, store.common_folder()), False
        for name, some in found:
            sources = {one.source for one in some if one.source}
            short.learn(store.bylines(sources), store.imprints(sources))
            listed = [one for one in some if shows_all or not one.incidental]
            _say(screen, f"{short(name)}: {tally(some)}.", "bold")
            for one in listed:
                _show(screen, one, short)
            if hidden := len(some) - len(listed):
                _say(screen, f"   --all lists {hidden:,} more: titles, terms or dialogue.", "dim")
            is_any_missing |= any(not one.source for one in listed)
        if is_any_missing:
            _say(screen, ONLY_THE_LIBRARY, "dim")


def _row(query: str, quotation: Quotation, form: str) -> dict[str, Any]:
    row = {"query": query, **plain(quotation)}
    if form == "csv":
        row["differences"] = "; ".join(map(str, quotation.differences))
    return row


def show_account(screen: "Console", checked: Sequence[Quotation], short: Names) -> None:
    """For a finding: how many there are, and the first few that need a look."""
    if all(one.incidental for one in checked):
        return
    screen.print()
    _say(screen, f"{tally(checked)}.")
    doubted = sorted((one for one in checked if one.needs_a_look), key=lambda one: not one.source)
    for one in doubted[:_SHOWN]:
        _show(screen, one, short)
    if more := len(doubted[_SHOWN:]):
        _say(screen, f"   and {more:,} more, which `echoline quotations` lists", "dim")
    if any(not one.source for one in doubted):
        _say(screen, ONLY_THE_LIBRARY, "dim")


def _show(screen: "Console", one: Quotation, short: Names) -> None:
    where = _where(one.query_page, one.query_line)
    _say(screen, f"   {where}, {one.status.replace('-', ' ')}: “{_shortened(one.query_text)}”")
    if one.source:
        too = ", which quotes it too" if one.secondhand else ""
        there = _where(one.source_page, one.source_line)
        _say(screen, f"      {short(one.source)}, {there}{too}", "dim")
    for difference in one.differences[:_SHOWN_DIFFERENCES]:
        _say(screen, f"      {_shortened(str(difference))}")
    if more := len(one.differences[_SHOWN_DIFFERENCES:]):
        _say(screen, f"      and {more:,} more", "dim")


def _where(page: int | None, line: int | None) -> str:
    return f"page {page}" if page else f"line {line}"


def _shortened(text: str) -> str:
    line = one_line(text)
    return f"{line[:_SHOWN_CHARS]}…" if len(line) > _SHOWN_CHARS else line


def _say(screen: "Console", line: str, style: str | None = None) -> None:
    screen.print(line, style=style, markup=False, soft_wrap=True)
