"""Values as JSON lines and CSV have them, with users' text made harmless."""

import csv
import io
import json
from collections.abc import Iterable
from typing import Any

from .records import plain
from .wording import UNPRINTABLE, printable

# A spreadsheet runs a cell that starts with one of these.
_FORMULA_STARTS = ("=", "+", "-", "@", "\t", "\r")


def as_json(value: Any) -> str:
    line = json.dumps(plain(value), ensure_ascii=False)
    return UNPRINTABLE.sub(lambda found: f"\\u{ord(found[0]):04x}", line)


def as_cell(value: Any) -> Any:
    value = plain(value)
    if isinstance(value, list | dict | bool):
        return as_json(value)
    if not isinstance(value, str):
        return value
    # A CSV is often shown with `cat`, so of the control codes only blanks pass.
    value = UNPRINTABLE.sub(lambda c: c[0] if c[0] in "\t\n\r" else printable(c[0]), value)
    is_formula = value.startswith(_FORMULA_STARTS) or value.lstrip().startswith("=")
    return "'" + value if is_formula else value


def as_sheet(columns: Iterable[str], rows: Iterable[Iterable[Any]]) -> str:
    text = io.StringIO()
    csv.writer(text).writerows(map(as_cell, row) for row in [columns, *rows])
    return text.getvalue()
