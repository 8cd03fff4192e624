"""Collections: a document per row, with the other columns as its metadata."""

import json
import logging
from collections.abc import Iterable, Iterator, Mapping
from contextlib import suppress
from dataclasses import replace
from typing import IO, Any, NamedTuple

from ...core.errors import InputError, UsageError
from ...core.imprint import Imprint
from ...core.metadata import with_lower_keys
from ...core.names import SEPARATOR
from ...core.outline import sections_of
from ..document import Document
from . import tables
from .options import LIMITS, ReadOptions, Unreadable, too_large
from .plain import well_formed
from .versions import sortable

# Or whatever offers an Arrow stream: a table, a data frame, a DuckDB relation.
Rows = Iterable[Document | Mapping[str, Any]] | Any

_ROWS_AT_ONCE = 256
_TEXT_COLUMNS = ("text", "content", "body")
_MOST_FAILURES = 20  # bad rows that are named one by one
_TRUE = ("true", "1", "1.0", "t", "yes")
_FALSE = ("false", "0", "0.0", "f", "no", "")


class _Record(NamedTuple):
    key: str | None
    text: str
    rest: Mapping[str, Any]
    version: str | None = None
    is_deleted: bool = False


def documents(
    kind: str, stream: IO[bytes], file: Document, reading: ReadOptions, prefix: str | None
) -> Iterator[Document | InputError]:
    """Of the rows that share an id the last of the greatest version counts. A pass finds it."""
    wanted = (reading.text_column,) if reading.text_column else _TEXT_COLUMNS
    last: dict[str, int] = {}
    versions: dict[str, str] = {}
    repeated: list[str] = []
    faults, bad = [], 0
    for number, (where, row) in enumerate(tables.rows(kind, stream, wanted), 1):
        try:
            record = _record(row, wanted, reading.id_column, reading)
            known_as = record.key or f"\0{number}"
            if record.version and record.version < versions.get(known_as, ""):
                continue
            if known_as in last and record.version == versions.get(known_as):
                repeated += [] if record.is_deleted else [known_as]
            if record.version:
                versions[known_as] = record.version
            last[known_as] = number
        except Unreadable as error:
            bad += 1
            if bad <= _MOST_FAILURES:
                faults.append(f"{where} {error}")
    if bad and not last:
        raise Unreadable(faults[0])
    if bad > len(faults):
        faults.append(f"{bad - len(faults):,} more rows cannot be read")
    yield from (InputError(file.name, fault) for fault in faults)
    if repeated:
        logging.getLogger("echoline").warning(
            "%r: only the last row of each id counts, which leaves out %d, such as one of %r.",
            *(file.name, len(repeated), repeated[0]),
        )

    counted = set(last.values())
    for number, (_, row) in enumerate(tables.rows(kind, stream, wanted), 1):
        if number not in counted:
            continue
        record = _record(row, wanted, reading.id_column, reading)
        key = record.key
        # Row numbers mean nothing in tomorrow's file, and must not pass for the ids of other rows.
        start = prefix.rstrip("/") if prefix and key else file.name
        key = key or (f"row-{number}" if str(number) in last else str(number))
        path = file.path and f"{file.path}#{key}"
        yield _document(f"{start}#{key}", record, reading, path)


def given_documents(rows: Rows, reading: ReadOptions) -> Iterator[Document | InputError]:
    """Rows from memory are read as a collection's are, but each needs an `id` or a `name`."""
    wanted = (reading.text_column,) if reading.text_column else _TEXT_COLUMNS
    start = f"{reading.prefix.rstrip('/')}#" if reading.prefix else ""
    for number, row in enumerate(each_row(rows), 1):
        try:
            if isinstance(row, Document):
                yield _checked(row, start, reading)
            elif isinstance(row, Mapping):
                fields = {str(name): value for name, value in row.items()}
                filled = {name: value for name, value in fields.items() if value is not None}
                id_column = reading.id_column or _column(filled, ("id", "name")) or "id"
                record = _record(fields, wanted, id_column, reading)
                if isinstance((rest := dict(record.rest)).get("metadata"), Mapping):
                    rest |= rest.pop("metadata")
                yield _document(f"{start}{record.key}", record._replace(rest=rest), reading)
            else:
                raise TypeError(f"Expected a Document or a dict, not {row!r:.60}.")
        except Unreadable as error:
            yield InputError(f"row {number}", str(error).partition(" Name one with")[0])


def each_row(rows: Rows) -> Iterator[object]:
    import pyarrow as pa

    if isinstance(rows, str | Document | Mapping):
        raise TypeError("Expected several rows, not one. Put it in a list.")
    if not hasattr(rows, "__arrow_c_stream__"):
        yield from rows
        return
    try:
        stream = pa.RecordBatchReader.from_stream(rows)
    except pa.ArrowException as error:
        raise UsageError(f"Each column of the table must have one type: {error}") from error
    for batch in stream:
        for first in range(0, len(batch), _ROWS_AT_ONCE):
            yield from batch.slice(first, _ROWS_AT_ONCE).to_pylist(maps_as_pydicts="lossy")


def _checked(document: Document, start: str, reading: ReadOptions) -> Document:
    """As if it had been read: its text within the limit, and all of it fit to be stored."""
    key, text, _ = _fields({"name": document.name, "text": document.text}, ("text",), "name")
    read = _document(f"{start}{key}", _Record(key, text, document.metadata), reading)
    language = ReadOptions(reading.language or document.language).language
    imprint: dict[str, Any] = {f: _cell(getattr(document, f)) or None for f in Imprint._fields}
    sections = sections_of(document.sections)
    if not all(0 <= one.start <= one.end <= len(read.text) for one in sections):
        raise Unreadable("has a section that lies outside its text")
    return replace(
        document,
        name=read.name,
        text=read.text,
        metadata=read.metadata,
        language=language,
        sections=sections,
        **imprint,
    )


def _document(
    name: str, record: _Record, reading: ReadOptions, path: str | None = None
) -> Document:
    text, rest = well_formed(record.text), record.rest
    metadata = {well_formed(str(key)): cell for key in rest if (cell := _cell(rest[key]))}
    metadata = with_lower_keys(metadata)
    author = metadata.get("author") or metadata.get("authors")
    if author and author.startswith("["):  # a list of names
        with suppress(ValueError):
            author = SEPARATOR.join(filter(None, map(_cell, json.loads(author)))) or None
    return Document(
        *(name, text, path, [], reading.language, author, metadata),
        version=record.version,
        is_deleted=record.is_deleted,
    )


def _record(
    row: tables.Row, wanted: tuple[str, ...], id_column: str | None, reading: ReadOptions
) -> _Record:
    if isinstance(row, Unreadable):
        raise row
    version = _version(row, reading.version_column) if reading.version_column else None
    if reading.deleted_column and _is_deleted(row, reading.deleted_column):
        key, _, rest = _fields({**row, wanted[0]: ""}, wanted, id_column or "id")
        return _Record(key, "", rest, version, is_deleted=True)
    return _Record(*_fields(row, wanted, id_column), version)


def _version(row: Mapping[str, Any], column: str) -> str:
    if (name := _column(row, (column,))) is None:
        raise Unreadable(tables.lacks(column, row, "--version-column"))
    value = row[name]
    if not (version := sortable(value.tolist() if hasattr(value, "tolist") else value)):
        shown = _cell(value)[:30] or "nothing"
        raise Unreadable(f"has {shown} in `{name}`, where a version is needed")
    return well_formed(version)


def _is_deleted(row: Mapping[str, Any], column: str) -> bool:
    """Most feeds mark only their tombstones, so a row may lack the column."""
    name = _column(row, (column,))
    said = _cell(row[name]).lower() if name else ""
    if said not in _TRUE + _FALSE:
        raise Unreadable(f"has {said[:30]} in `{name}`, where true or false is needed")
    return said in _TRUE


def _fields(
    row: tables.Row, wanted: tuple[str, ...], id_column: str | None
) -> tuple[str | None, str, dict[str, Any]]:
    if isinstance(row, Unreadable):
        raise row
    rest = dict(row)
    text_name, id_name = _column(row, wanted), _column(row, (id_column or "id",))
    if text_name is None:
        raise Unreadable(tables.lacks(wanted[0], row, "--text-column"))
    if id_name is None and id_column:
        raise Unreadable(tables.lacks(id_column, row, "--id-column"))
    text, key = rest.pop(text_name), None if id_name is None else _cell(row[id_name])
    rest.pop(id_name or "", None)
    if not isinstance(text, str):
        raise Unreadable(
            f"has {_cell(text)[:30] or 'nothing'} in `{text_name}`, where a text is needed"
        )
    if len(text) > LIMITS.text_bytes:
        raise too_large(LIMITS.text_bytes)
    if key == "":
        raise Unreadable(f"has an empty `{id_name}`")
    return key, text, rest


def _column(row: Mapping[str, Any], names: tuple[str, ...]) -> str | None:
    for name in names:
        if name in row:
            return name
        for column in row:
            if column.strip().casefold() == name.casefold():
                return column
    return None


def _cell(value: Any) -> str:
    """A value as text. The id 7 is the same whether it came as 7, 7.0 or "7"."""
    value = value.tolist() if hasattr(value, "tolist") else value
    if value is None or isinstance(value, bytes) or (value != value) is not False:  # NaN, or NA
        return ""
    if isinstance(value, float) and value.is_integer():
        value = int(value)
    if isinstance(value, bool | list | dict):
        value = json.dumps(value, ensure_ascii=False, default=str)
    return well_formed(str(value).strip())
