"""The rows of CSV, JSONL, Parquet and Arrow files, streamed."""

import csv
import io
import json
from collections.abc import Callable, Iterable, Iterator
from functools import cached_property
from itertools import chain, islice
from typing import IO, Any

from .options import LIMITS, Unreadable, damaged, too_large
from .plain import decoding, encoding_of

_SEPARATORS = ",\t;|"
_JSON = json.JSONDecoder(strict=False)
_NO_OBJECT = "is not a JSON object. A collection has one whole object per line."

Row = dict[str, Any] | Unreadable
PlacedRows = Iterator[tuple[str, Row]]  # each with where it stands, as a user would look for it

_HEADER_WITHIN = 30  # lines, since a title may stand above it


class RawRows:
    """They can be walked again and again. A line of JSON is left as it is, to be `parsed`."""

    def __init__(self, kind: str, stream: IO[bytes], text_columns: tuple[str, ...]) -> None:
        self._kind, self._stream, self._text_columns = kind, stream, text_columns

    def __iter__(self) -> Iterator[tuple[str, Row | str]]:
        if self._kind in ("parquet", "arrow"):
            yield from _columnar(self._kind, self._stream)
        elif self._kind == "jsonl":
            # With one kind of line end, lines are found several times as fast.
            with decoding(self._stream, self._encoding, newline="\n") as text:
                yield from _json(_parted_at_returns(_lines(text)))
        else:
            with decoding(self._stream, self._encoding) as text:
                yield from _csv(_lines(text), self._text_columns)

    @cached_property
    def _encoding(self) -> str:
        return encoding_of(self._stream)


def rows(kind: str, stream: IO[bytes], text_columns: tuple[str, ...]) -> PlacedRows:
    return ((where, parsed(row)) for where, row in RawRows(kind, stream, text_columns))


def parsed(row: Row | str) -> Row:
    if not isinstance(row, str):
        return row
    try:
        # Files that were joined end to end have a byte-order mark at each seam.
        value = _JSON.decode(row.lstrip("\ufeff"))
    except (ValueError, RecursionError):
        value = None
    return value if isinstance(value, dict) else Unreadable(_NO_OBJECT)


def lacks(column: str, columns: Iterable[str], option: str) -> str:
    present = ", ".join(name[:30] for name in islice(columns, 12)) or "none"
    return f"has no column `{column}` (it has: {present}). Name one with {option}."


def byte_lines(stream: IO[bytes]) -> Iterator[bytes]:
    while line := stream.readline(LIMITS.text_bytes + 1):
        if len(line) > LIMITS.text_bytes:
            raise Unreadable(f"has a line that {too_large(LIMITS.text_bytes)}")
        yield line


def _lines(text: IO[str]) -> Iterator[str]:
    while line := text.readline(LIMITS.text_bytes + 1):
        if len(line) > LIMITS.text_bytes:
            raise Unreadable(f"has a line that {too_large(LIMITS.text_bytes)}")
        yield line


def _parted_at_returns(lines: Iterator[str]) -> Iterator[str]:
    for line in lines:
        if line.find("\r", 0, -2) < 0:
            yield line
        else:
            yield from io.StringIO(line, newline="")


def _json(lines: Iterator[str]) -> Iterator[tuple[str, Row | str]]:
    for number, line in enumerate(lines, 1):
        if number == 1 and line.lstrip().startswith("["):
            yield from _array(chain([line], lines))
            return
        if line.lstrip("\ufeff\x1a \t\r\n"):
            yield f"line {number}", line


def _array(lines: Iterator[str]) -> PlacedRows:
    """One JSON array cannot be streamed, so it has the limit of one document."""
    whole = io.StringIO()
    for line in lines:
        whole.write(line)
        if whole.tell() > LIMITS.text_bytes:
            raise too_large(LIMITS.text_bytes)
    try:
        listed = _JSON.decode(whole.getvalue())
    except (ValueError, RecursionError) as error:
        raise damaged("JSON", error) from error
    for number, row in enumerate(listed, 1):
        yield f"item {number}", row if isinstance(row, dict) else Unreadable("is not a JSON object")


def _csv(lines: Iterator[str], text_columns: tuple[str, ...]) -> PlacedRows:
    csv.field_size_limit(max(csv.field_size_limit(), LIMITS.text_bytes))
    head = list(islice(lines, _HEADER_WITHIN))
    if not "".join(head).strip():
        return
    wanted = {name.casefold() for name in text_columns}
    if not (found := find_header(head, lambda cells: bool(wanted & {*map(str.casefold, cells)}))):
        likeliest = find_header(head, lambda cells: len(cells) > 1)
        columns = likeliest[2] if likeliest else _cells(head[0], ",")
        raise Unreadable(lacks(text_columns[0], columns, "--text-column"))
    at, separator, header = found
    named = [name for name in header if name]
    if len(set(named)) < len(named):
        raise Unreadable(f"has two columns named `{max(named, key=named.count)}`")
    recent: list[str] = []
    # Strict, or a stray quotation mark would swallow the rows after it unnoticed.
    body = (recent.append(line) or line for line in chain(head[at + 1 :], lines))  # type: ignore[func-returns-value]
    reader = csv.reader(body, delimiter=separator, skipinitialspace=True, strict=True)
    while True:
        first = at + 2 + reader.line_num
        recent.clear()
        try:
            parsed: list[list[str]] | csv.Error = [next(reader)]
        except StopIteration:
            return
        except csv.Error as error:
            parsed = error
        # Many tables with tabs quote nothing, so there a mark may open a cell and mean nothing.
        if separator == "\t" and (len(recent) > 1 or isinstance(parsed, csv.Error)):
            plain = [line.rstrip("\r\n").split("\t") for line in recent]
            is_rows = len(header) > 1 and all(len(row) == len(header) for row in plain if any(row))
            parsed = plain if is_rows or len(plain) == 1 else parsed
        if isinstance(parsed, csv.Error):
            yield (
                f"line {first}",
                Unreadable(f"is not valid CSV ({parsed}). Double the quotes in a cell."),
            )
            continue
        for number, cells in enumerate(parsed, first):
            if any(map(str.strip, cells[len(header) :])):
                yield (
                    f"line {number}",
                    Unreadable("has more cells than the header. Put its text in quotes."),
                )
            elif cells != header and any(cell.strip("\x1a \t") for cell in cells):
                pairs = zip(header, chain(cells, [None] * len(header)), strict=False)
                yield f"line {number}", {name: cell for name, cell in pairs if name}


def find_header(
    lines: Iterable[str], is_header: Callable[[list[str]], bool]
) -> tuple[int, str, list[str]] | None:
    """The first line that passes, with the separator that gives it most cells, and those cells."""
    for at, line in enumerate(lines):
        cuts = [(separator, _cells(line, separator)) for separator in _SEPARATORS]
        for separator, cells in sorted(cuts, key=lambda cut: -len(cut[1])):
            if is_header(cells):
                return at, separator, cells
    return None


def _cells(line: str, separator: str) -> list[str]:
    reader = csv.reader(io.StringIO(line, newline=""), delimiter=separator, skipinitialspace=True)
    return [cell.strip() for cell in next(reader, [])]


def _columnar(kind: str, stream: IO[bytes]) -> PlacedRows:
    import pyarrow as pa

    from .parquet import arrow_batches, batches

    read = batches(stream) if kind == "parquet" else arrow_batches(stream)
    rows = (row for batch in read for row in batch.to_pylist(maps_as_pydicts="lossy"))
    try:
        yield from ((f"row {number}", row) for number, row in enumerate(rows, 1))
    except (pa.ArrowException, OSError, ValueError, OverflowError) as error:
        raise damaged(kind.title(), error) from error
