"""The small files that users write by hand: tables of labels or pairs, lists of names."""

import csv
import io
from collections.abc import Sequence

from ...core.errors import InputError
from ..files import StrPath
from .documents import read_text
from .tables import find_header


def read_sheet(path: StrPath, *required: Sequence[str]) -> list[dict[str, str]]:
    """The rows under the first line that has the required columns, by lower-case column name.

    Each required column is given as the names that it may go by, and comes back under the first.
    """
    sheet = read_text(path)
    lines = io.StringIO(sheet.text, newline="").readlines()

    def is_header(cells: list[str]) -> bool:
        return len(cells) > 1 and all({*names} & {*map(str.lower, cells)} for names in required)

    try:
        if not (found := find_header(lines, is_header)):
            needed = " and ".join(f"`{names[0]}`" for names in required)
            raise InputError(sheet.name, f"has no header line that names {needed}")
        at, separator, cells = found
        header = [cell.lower() for cell in cells]
        for names in required:
            header[next(header.index(name) for name in names if name in header)] = names[0]
        body = csv.reader(lines[at + 1 :], delimiter=separator, skipinitialspace=True)
        rows = [[cell.strip() for cell in row] for row in body]
    except csv.Error as error:
        raise InputError(sheet.name, f"is not a table: {error}") from error
    return [_record(sheet.name, header, row) for row in rows if any(row)]


def _record(name: str, header: list[str], row: list[str]) -> dict[str, str]:
    if any(row[len(header) :]):
        raise InputError(
            name, f"the row that starts with {row[0]!r} has more cells than the header"
        )
    return {column: cell for column, cell in zip(header, row, strict=False) if column and cell}
