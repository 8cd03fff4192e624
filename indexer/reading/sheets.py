"""Small tables that users write in a spreadsheet: lists of labels, lists of pairs."""

import csv
import io
from collections.abc import Iterator, Sequence

from ...core.errors import InputError
from ..files import StrPath
from .documents import read_text
from .tables import SEPARATORS


def read_sheet(path: StrPath, *required: Sequence[str]) -> list[dict[str, str]]:
    """The rows under the first line that has the required columns, by lower-case column name.

    Each required column is given as the names that it may go by, and comes back under the first.
    """
    sheet = read_text(path)
    try:
        for separator in sorted(SEPARATORS):  # the tab first, since its cells may hold the others
            rows = _rows(sheet.text, separator)
            for row in rows:
                if header := _header(row, required):
                    return [_record(sheet.name, header, row) for row in rows if any(row)]
    except csv.Error as error:
        raise InputError(sheet.name, f"is not a table: {error}") from error
    needed = " and ".join(f"`{names[0]}`" for names in required)
    raise InputError(sheet.name, f"has no header line that names {needed}")


def _rows(text: str, separator: str) -> Iterator[list[str]]:
    lines = io.StringIO(text, newline="")
    for row in csv.reader(lines, delimiter=separator, skipinitialspace=True):
        yield [cell.strip() for cell in row]


def _header(row: list[str], required: Sequence[Sequence[str]]) -> list[str] | None:
    header = [cell.lower() for cell in row]
    for names in required:
        present = [name for name in names if name in header]
        if not present or len(header) < 2:
            return None
        header[header.index(present[0])] = names[0]
    return header


def _record(name: str, header: list[str], row: list[str]) -> dict[str, str]:
    if any(row[len(header) :]):
        raise InputError(
            name, f"the row that starts with {row[0]!r} has more cells than the header"
        )
    return {column: cell for column, cell in zip(header, row, strict=False) if column and cell}
