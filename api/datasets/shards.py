"""One file of a dataset: its rows, and copies of it that lack some of them."""

import csv
import io
import json
import re
from array import array
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass, field
from itertools import chain, islice, pairwise
from pathlib import PurePosixPath
from typing import IO, Any, NamedTuple

from ...core.errors import UsageError
from ...indexer.files import File
from ...indexer.reading import kinds, tables
from ...indexer.reading.compression import codec_named, decompressed, inner_name
from ...indexer.reading.options import LIMITS, Unreadable
from ...indexer.reading.plain import encoding_of
from ...indexer.reading.unpacking import opened

ONE_COLUMN = "Repeats can be cut only from a text that is one whole column."
_BOM = "\ufeff"
_JSON = json.JSONDecoder(strict=False)
_BETWEEN_ITEMS = re.compile(r"[\s,]*")
_ENDINGS = "\r\n"


class Verdict(NamedTuple):
    """What becomes of a row."""

    is_written: bool
    text: str | None = None  # in place of its own
    mark: str | None = None


class Editing(NamedTuple):
    verdict: Callable[[int], Verdict]  # by `doc_id`
    text_columns: tuple[str, ...]
    mark: str | None  # the name of a column to add

    def text_column(self, names: Iterable[str]) -> str:
        by_folded = {name.strip().casefold(): name for name in names}
        for wanted in self.text_columns:
            if (
                found := wanted
                if wanted in by_folded.values()
                else by_folded.get(wanted.casefold())
            ):
                return found
        raise UsageError(ONE_COLUMN)

    def check_mark(self, names: Iterable[str]) -> None:
        if self.mark and self.mark in names:
            raise UsageError(f"The rows have a column `{self.mark}`. Mark them in another.")

    def applied(self, row: dict[str, Any], verdict: Verdict) -> dict[str, Any]:
        if verdict.text is not None:
            if not isinstance(row[column := self.text_column(row)], str):
                raise UsageError(ONE_COLUMN)
            row = row | {column: verdict.text}
        self.check_mark(row)
        return row | {self.mark: verdict.mark} if self.mark else row


def kind_of(name: str) -> str | None:
    """That of a collection, compressed or not. None for any other file."""
    with suppress(Unreadable):
        kind = kinds.kind_of(inner_name(name.lower()), b"")
        if kind in ("csv", "jsonl", "parquet") and not (kind == "parquet" and codec_named(name)):
            return kind
    return None


def suffix_of(name: str) -> str:
    return PurePosixPath(inner_name(name.lower())).suffix


@dataclass
class Shard:
    file: File
    kind: str
    text_columns: tuple[str, ...]
    # By row, once it has been read: its document, or 0, and the line on which it starts.
    doc_ids: "array[int]" = field(default_factory=lambda: array("q"))
    lines: "array[int]" = field(default_factory=lambda: array("q"))
    is_array: bool = False  # of JSON

    @contextmanager
    def stream(self) -> Iterator[IO[bytes]]:
        with opened(self.file, LIMITS.archive_bytes) as (stream, _), decompressed(stream) as plain:
            yield plain

    def rows(self) -> Iterator[tuple[str, tables.Row]]:
        with self.stream() as stream:
            yield from tables.rows(self.kind, stream, self.text_columns)

    def note(self, where: str, doc_id: int) -> None:
        """The next row, with where the reader says that it stands."""
        unit, _, number = where.partition(" ")
        self.is_array = unit == "item"
        self.lines.append(int(number))
        self.doc_ids.append(doc_id)

    @contextmanager
    def text(self) -> Iterator[io.TextIOWrapper]:
        """With nothing lost: its byte-order mark, its line ends and its stray bytes stay."""
        with self.stream() as stream:
            start = stream.read(4)
            encoding = encoding_of(stream).lower().removesuffix("-sig")
            if encoding in ("utf-16", "utf-32"):
                encoding += "-be" if b"\xfe\xff" in (start[:2], start[2:]) else "-le"
            stream.seek(0)
            is_wide = encoding.startswith(("utf-16", "utf-32"))
            errors = "surrogatepass" if is_wide else "surrogateescape"
            encoding = "utf-8" if encoding == "ascii" else encoding
            yield io.TextIOWrapper(stream, encoding, errors, newline="")

    def form(self) -> object:
        """What is the same for shards that can be joined end to end."""
        if self.kind == "parquet":
            import pyarrow.parquet as pq

            with self.stream() as stream:
                return pq.read_schema(stream)
        if self.is_array:
            return self.file
        with self.text() as text:
            head = self._head(text).strip(_BOM + _ENDINGS) if self.kind == "csv" else ""
            return self.kind, text.encoding, head

    def records(self, text: IO[str]) -> Iterator[str]:
        """What stands before the first row, and then each row as it is written."""
        head = self._head(text)
        sizes = chain((end - start for start, end in pairwise(self.lines)), [None])
        for at, size in enumerate(islice(sizes, len(self.lines))):
            record = "".join(islice(text, size))
            if at == 0:
                yield head + (_BOM if record.startswith(_BOM) else "")
            yield record if at else record.removeprefix(_BOM)
        if not self.lines:
            yield head

    def _head(self, text: IO[str]) -> str:
        return "".join(islice(text, self.lines[0] - 1 if self.lines else None))


def copy_text(shards: list[Shard], editing: Editing, output: IO[bytes]) -> None:
    """Shards of CSV or JSON that have one form."""
    is_open = False  # the last line has no end
    for shard in shards:
        with shard.text() as text:
            copied = _items if shard.is_array else _lines
            for at, piece in enumerate(copied(shard, text, editing)):
                if piece and (at or shard is shards[0]):
                    seam = "\n" if is_open and not shard.is_array else ""
                    output.write((seam + piece).encode(text.encoding, text.errors or "strict"))
                    is_open = not piece.endswith((*_ENDINGS, _BOM))


def _lines(shard: Shard, text: IO[str], editing: Editing) -> Iterator[str]:
    records = shard.records(text)
    head = next(records)
    edit: Callable[[str, Verdict, Editing], str] = _edited_json
    if shard.kind == "csv" and head.strip():
        table = _Csv(head, editing)
        head, edit = table.head, table.edited
    yield head
    for record, doc_id in zip(records, shard.doc_ids, strict=True):
        if (verdict := editing.verdict(doc_id)).is_written:
            is_edited = editing.mark or verdict.text is not None
            yield edit(record, verdict, editing) if is_edited else record


def _items(shard: Shard, text: IO[str], editing: Editing) -> Iterator[str]:
    whole = text.read()
    end = whole.index("[") + 1
    yield whole[:end]
    is_first = True
    for doc_id in shard.doc_ids:
        between = _BETWEEN_ITEMS.match(whole, end)[0]  # type: ignore[index]
        start = end + len(between)
        end = _JSON.raw_decode(whole, start)[1]
        if (verdict := editing.verdict(doc_id)).is_written:
            yield between.replace(",", "") if is_first else between
            yield _edited_json(whole[start:end], verdict, editing)
            is_first = False
    yield whole[end:]


def _edited_json(record: str, verdict: Verdict, editing: Editing) -> str:
    body = record.rstrip()
    try:
        row = _JSON.decode(body.lstrip(_BOM))
    except (ValueError, RecursionError):
        return record
    if not isinstance(row, dict) or (verdict.text is None and not editing.mark):
        return record
    edited, ending = editing.applied(row, verdict), record[len(body) :]
    if verdict.text is not None or not row:
        return json.dumps(edited, ensure_ascii=body.isascii()) + ending
    return f"{body[:-1]}, {json.dumps({editing.mark: verdict.mark})[1:]}{ending}"


class _Csv:
    """Edits the rows under a header."""

    def __init__(self, head: str, editing: Editing) -> None:
        wanted = {name.casefold() for name in editing.text_columns}
        lines = io.StringIO(head, newline="").readlines()
        found = tables.find_header(
            (line.lstrip(_BOM) for line in lines),
            lambda cells: bool(wanted & {*map(str.casefold, cells)}),
        )
        at, self._separator, self._columns = found or (0, ",", [])
        if editing.mark:
            editing.check_mark(self._columns)
            lines[at] = self._extended(lines[at], editing.mark)
        self.head = "".join(lines)

    def edited(self, record: str, verdict: Verdict, editing: Editing) -> str:
        if verdict.text is not None:
            cells = self._cells(record)
            cells[self._columns.index(editing.text_column(self._columns))] = verdict.text
            record = self._written(cells) + record[len(record.rstrip(_ENDINGS)) :]
        return self._extended(record, verdict.mark or "") if editing.mark else record

    def _extended(self, record: str, cell: str) -> str:
        body = record.rstrip(_ENDINGS)
        lacking = max(0, len(self._columns) - len(self._cells(body)))
        return body + self._written([""] * (lacking + 1) + [cell]) + record[len(body) :]

    def _cells(self, record: str) -> list[str]:
        lines = io.StringIO(record, newline="")
        return next(csv.reader(lines, delimiter=self._separator, skipinitialspace=True), [])

    def _written(self, cells: list[str]) -> str:
        csv.writer(line := io.StringIO(), delimiter=self._separator).writerow(cells)
        return line.getvalue().removesuffix("\r\n")
