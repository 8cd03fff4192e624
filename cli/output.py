"""Records as a table, JSON lines or CSV, with users' text made harmless."""

import csv
import decimal
import os
import re
import sys
from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from contextlib import ExitStack, contextmanager
from pathlib import Path, PurePath
from typing import TYPE_CHECKING, Any

from ..core.byline import NOBODY, Byline
from ..core.cells import as_cell, as_json
from ..core.imprint import Imprint
from ..core.links import web_link
from ..core.records import plain
from ..core.titles import as_work, titles
from ..core.wording import printable

if TYPE_CHECKING:
    from rich.console import Console

Record = Mapping[str, Any]

_PIPE_WIDTH = 100


def write_records(form: str, columns: Sequence[str], records: Iterable[Record]) -> None:
    """Write for a program: a JSON object per record, or some of its fields as CSV."""
    if form == "jsonl":
        for record in records:
            sys.stdout.write(as_json(record) + "\n")
    else:
        sheet = csv.writer(sys.stdout, lineterminator="\n")
        sheet.writerow(map(as_cell, columns))
        sheet.writerows([as_cell(record.get(column)) for column in columns] for record in records)


def write_one(form: str, record: Record, for_people: str) -> None:
    if form == "table":
        print(for_people)
    else:
        write_records(form, list(record), [record])


def write_table(
    columns: Sequence[str], rows: Iterable[Sequence[Any]], right: Iterable[str] = ()
) -> None:
    """Write for people. Numbers, and the columns named in `right`, are set to the right."""
    from rich import box
    from rich.table import Table
    from rich.text import Text

    rows = list(rows)
    table = Table(box=box.SIMPLE_HEAD, show_edge=False, pad_edge=False)
    for place, column in enumerate(columns):
        is_number = column in right or any(_is_number(row[place]) for row in rows)
        table.add_column(
            Text(printable(column)), justify="right" if is_number else "left", overflow="fold"
        )
    for row in rows:
        table.add_row(*(Text(_shown(value)) for value in row))
    # A pipe has no edge at which a name would have to be folded.
    console(width=None if sys.stdout.isatty() else 10_000).print(table)


def console(width: int | None = None) -> "Console":
    """A console that takes no text for markup."""
    from rich.console import Console

    width = width or (None if sys.stdout.isatty() else _PIPE_WIDTH)
    return Console(markup=False, highlight=False, emoji=False, width=width)


@contextmanager
def progress_bar(label: str) -> Iterator[Callable[[int, int], None]]:
    """A function to call with the work done and the work in all. Only a terminal shows a bar."""
    if not sys.stderr.isatty():
        yield lambda done, total: None
        return
    from rich.console import Console
    from rich.progress import Progress, SpinnerColumn

    columns = SpinnerColumn(), *Progress.get_default_columns()
    with Progress(
        *columns, console=Console(stderr=True), transient=True, redirect_stdout=False
    ) as bar:
        task = bar.add_task(label, total=None)
        yield lambda done, total: bar.update(task, completed=done, total=total or None)


@contextmanager
def late_progress_bar(label: str) -> Iterator[Callable[[int, int], None]]:
    """It shows only while there is work to tell of, so that it is gone before the results come."""
    bars: list[Callable[[int, int], None]] = []
    with ExitStack() as stack:

        def tell(done: int, total: int) -> None:
            if not bars:
                bars.append(stack.enter_context(progress_bar(label)))
            bars[0](done, total)
            if done >= total:
                stack.close()
                bars.clear()

        yield tell


def _is_number(value: Any) -> bool:
    return isinstance(value, int | float | decimal.Decimal) and not isinstance(value, bool)


def _shown(value: Any) -> str:
    value = plain(value)
    if isinstance(value, float):
        return f"{value:.1f}" if 1000 <= abs(value) < 1e15 else f"{value:.4g}"
    return (
        one_line(value) if isinstance(value, str) else "NULL" if value is None else as_json(value)
    )


_BLANKS = re.compile(r"\s+")


def one_line(text: str) -> str:
    return printable(_BLANKS.sub(" ", text))


class Names:
    """Shortens paths by what they all have in common, so that no two come out alike."""

    def __init__(self, files: Iterable[str] = (), folder: str | None = None) -> None:
        folders = [folder, *(str(Path(file).absolute().parent) for file in files if file != "-")]
        paths = [PurePath(os.path.abspath(folder)).parts for folder in folders if folder]  # noqa: PTH100
        shared = os.path.commonprefix(paths)
        self._base = PurePath(*shared) if len(shared) > 1 else None
        self._titles: dict[str, str] = {}

    def learn(self, bylines: Mapping[str, Byline], imprints: Mapping[str, Imprint] = {}) -> None:
        """From now on, these documents go by their titles, or their names say whose they are."""
        named = titles({name: self._short(name) for name in bylines}, bylines)
        titled = {
            name: as_work(one, bylines.get(name, NOBODY))
            for name, one in imprints.items()
            if one.title and not bylines.get(name, NOBODY).hand_in
        }
        uses = Counter([*titled.values(), *named.values()])
        self._titles = named | {
            name: one if uses[one] == 1 else f"{one} [{self._short(name)}]"
            for name, one in titled.items()
        }

    def whereabouts(self, name: str, imprint: Imprint) -> str:
        """What else a reader needs in order to find a document."""
        shown = self(name)
        if not imprint.title:
            parts = [imprint.date]
        else:
            parts = [None if shown.endswith(f"[{self._short(name)}]") else self._short(name)]
        return "  ".join(map(one_line, filter(None, [*parts, web_link(imprint.url)])))

    def __call__(self, name: str) -> str:
        return self._titles.get(name) or self._short(name)

    def _short(self, name: str) -> str:
        path, here = PurePath(name), PurePath(os.getcwd())  # noqa: PTH109
        if len(here.parts) > 1 and path.is_relative_to(here):
            name = str(path.relative_to(here))
        elif self._base and path.is_relative_to(self._base):
            name = str("…" / path.relative_to(self._base))
        return printable(name)
