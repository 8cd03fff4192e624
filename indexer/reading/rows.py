"""Collections: a document per row, with the other columns as its fields and metadata."""

import json
import logging
from collections.abc import Iterable, Iterator, Mapping
from contextlib import suppress
from dataclasses import replace
from functools import partial
from typing import IO, Any, NamedTuple

from ...core.errors import InputError, UsageError
from ...core.fields import CellTypes, Fields
from ...core.imprint import Imprint, is_title
from ...core.metadata import with_lower_keys
from ...core.names import SEPARATOR
from ...core.outline import sections_of
from ..document import Document
from . import columns, tables
from .fingerprints import Seen, Unchanged, fingerprinter
from .options import LIMITS, ReadOptions, Unreadable, too_large
from .plain import well_formed
from .versions import version_of

# Or whatever offers an Arrow stream: a table, a data frame, a DuckDB relation.
Rows = Iterable[Document | Mapping[str, Any]] | Any

_ROWS_AT_ONCE = 256
_TEXT_COLUMNS = ("text", "content", "body")
_MOST_FAILURES = 20  # bad rows that are named one by one
_AS_IT_IS = ReadOptions()
_TRUE = ("true", "1", "1.0", "t", "yes")
_FALSE = ("false", "0", "0.0", "f", "no", "")


class _Record(NamedTuple):
    key: str | None
    text: str
    rest: Mapping[str, Any]
    version: str | None = None
    is_deleted: bool = False
    fields: Mapping[str, Any] | None = None  # None: the rest, as it is


def documents(
    kind: str, stream: IO[bytes], file: Document, reading: ReadOptions, prefix: str | None
) -> Iterator[Document | InputError]:
    """Of the rows that share an id the last of the greatest version counts. A pass finds it."""
    wanted, unseen = reading.text_columns or _TEXT_COLUMNS, list(reading.text_columns)
    types = CellTypes(version_column=reading.version_column) if kind == "csv" else None
    last: dict[str, int] = {}
    versions: dict[str, str] = {}
    repeated: list[str] = []
    faults, bad = [], 0
    start = prefix.rstrip("/") if prefix else file.name  # of the names of rows with ids
    asked = wanted, reading.id_column, reading.version_column, reading.deleted_column
    hashed = fingerprinter(start, file.reader.partition("+")[0], reading.language, asked)
    stored = reading.fingerprints if kind == "jsonl" else None
    recognised: dict[int, Seen] = {}
    raw_rows = tables.RawRows(kind, stream, wanted)
    for number, (where, raw) in enumerate(raw_rows, 1):
        try:
            if stored and isinstance(raw, str) and (seen := stored.get(hashed(_bytes(raw)))):
                seen = seen if reading.version_column else Seen(seen.name, None)
                recognised[number], unseen = seen, []
                record = _Record(seen.name[len(start) + 1 :], "", {}, seen.version)
            else:
                record = _record(row := tables.parsed(raw), reading.id_column, reading)
                if types:
                    types.see(record.rest)
                if unseen and not isinstance(row, Unreadable):
                    unseen = [n for n in unseen if not columns.find(row, n)]
            known_as = record.key or f"\0{number}"
            if record.version and record.version < versions.get(known_as, ""):
                continue
            is_repeated = known_as in last and record.version == versions.get(known_as)
            if is_repeated and not record.is_deleted:
                repeated.append(known_as)
            if record.version:
                versions[known_as] = record.version
            last[known_as] = number
        except Unreadable as error:
            bad += 1
            if bad <= _MOST_FAILURES:
                faults.append(f"{where} {error}")
    if bad and not last:
        raise Unreadable(faults[0])
    if 0 < len(unseen) < len(wanted):
        logging.getLogger("echoline").warning("%r has no column %r.", file.name, unseen[0])
    if bad > len(faults):
        faults.append(f"{bad - len(faults):,} more rows cannot be read")
    yield from (InputError(file.name, fault) for fault in faults)
    if repeated:
        logging.getLogger("echoline").warning(
            "%r: only the last row of each id counts, which leaves out %d, such as one of %r.",
            *(file.name, len(repeated), repeated[0]),
        )

    def read(number: int, raw: tables.Row | str) -> list[Document | InputError]:
        record = _record(tables.parsed(raw), reading.id_column, reading)
        record = record._replace(fields=types.typed(record.rest)) if types else record
        key, fingerprint = record.key, None
        if key and stored is not None and isinstance(raw, str):
            fingerprint = hashed(_bytes(raw))
        # Row numbers mean nothing in tomorrow's file, and must not pass for the ids of other rows.
        owner = start if key else file.name
        key = key or (f"row-{number}" if str(number) in last else str(number))
        path = file.path and f"{file.path}#{key}"
        return [_document(f"{owner}#{key}", record, reading, path, fingerprint)]

    counted = set(last.values())
    for number, (_, raw) in enumerate(raw_rows, 1):
        if number not in counted:
            continue
        if seen := recognised.pop(number, None):
            path = file.path and file.path + seen.name[len(start) :]
            yield Unchanged(
                seen.name, "", path, version=seen.version, read=partial(read, number, raw)
            )
        else:
            yield from read(number, raw)


def _bytes(line: str) -> bytes:
    return line.encode(errors="surrogatepass")


def given_documents(rows: Rows, reading: ReadOptions) -> Iterator[Document | InputError]:
    """Rows from memory are read as a collection's are, but each needs an `id` or a `name`."""
    start = f"{reading.prefix.rstrip('/')}#" if reading.prefix else ""
    for number, row in enumerate(each_row(rows), 1):
        try:
            if isinstance(row, Document):
                yield _checked(row, start, reading)
            elif isinstance(row, Mapping):
                fields = {str(name): value for name, value in row.items()}
                filled = {name: value for name, value in fields.items() if value is not None}
                usual = columns.find(filled, "id") or columns.find(filled, "name") or ("id",)
                record = _record(fields, reading.id_column or usual[0], reading)
                if isinstance((rest := dict(record.rest)).get("metadata"), Mapping):
                    rest |= rest.pop("metadata")
                yield _document(
                    f"{start}{record.key}", record._replace(rest=rest, fields=record.rest), reading
                )
            else:
                raise TypeError(f"Expected a Document or a dict, not {row!r:.60}.")
        except Unreadable as error:
            yield InputError(f"row {number}", str(error).partition(" Name one with")[0])


def is_lazy(rows: object) -> bool:
    """A lazy frame of Polars or a dataset of Arrow, which has no rows until it is run."""
    kind = type(rows)
    return hasattr(kind, "scanner") or (hasattr(kind, "collect") and hasattr(kind, "sink_parquet"))


def _run(lazy: Any) -> Any:
    return lazy.scanner().to_reader() if hasattr(lazy, "scanner") else lazy.collect()


def each_row(rows: Rows) -> Iterator[object]:
    import pyarrow as pa

    if isinstance(rows, str | Document | Mapping):
        raise TypeError("Expected several rows, not one. Put it in a list.")
    rows = _run(rows) if is_lazy(rows) else rows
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
    record = _record({"name": document.name, "text": document.text}, "name", _AS_IT_IS)
    record = record._replace(rest=document.metadata, fields=document.fields)
    read = _document(f"{start}{record.key}", record, reading)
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
        fields=read.fields,
        language=language,
        sections=sections,
        **imprint,
    )


def metadata_of(row: Mapping[str, Any]) -> dict[str, str]:
    """Its cells that are filled, as texts."""
    return with_lower_keys({well_formed(str(k)): cell for k in row if (cell := _cell(row[k]))})


def _document(
    name: str,
    record: _Record,
    reading: ReadOptions,
    path: str | None = None,
    fingerprint: str | None = None,
) -> Document:
    text, rest = well_formed(record.text), record.rest
    metadata = metadata_of(rest)
    author = metadata.get("author") or metadata.get("authors")
    if author and author.startswith("["):  # a list of names
        with suppress(ValueError):
            author = SEPARATOR.join(filter(None, map(_cell, json.loads(author)))) or None
    return Document(
        *(name, text, path, [], reading.language, author, metadata),
        fingerprint=fingerprint,
        version=record.version,
        is_deleted=record.is_deleted,
        is_record=bool(record.key),
        fields=Fields.of(rest if record.fields is None else record.fields),
    )


def _record(row: tables.Row, id_column: str | None, reading: ReadOptions) -> _Record:
    if isinstance(row, Unreadable):
        raise row
    version = _version(row, reading.version_column) if reading.version_column else None
    is_deleted = bool(reading.deleted_column and _is_deleted(row, reading.deleted_column))
    paths, rest = _text_paths(row, reading), row
    if not paths and not is_deleted:
        if not reading.deleted_column and row.get("deleted") is True:
            raise Unreadable("has no text. If it is a deletion, give --deleted-column deleted.")
        wanted = reading.text_columns or _TEXT_COLUMNS
        raise Unreadable(tables.lacks(wanted[0], row, "--text-column"))
    id_path = columns.find(row, id_column or "id")
    if not id_path and (id_column or is_deleted):
        raise Unreadable(tables.lacks(id_column or "id", row, "--id-column"))
    text = "" if is_deleted else _text(row, paths)
    key = _cell(columns.value_at(row, id_path)) if id_path else None
    if id_path and not key:
        raise Unreadable(f"has an empty `{'.'.join(id_path)}`")
    for path in paths:
        # A title that is searched with the body is still the document's title.
        if len(reading.text_columns) < 2 or not is_title(".".join(path)):
            rest = columns.without(rest, path)
    return _Record(
        key, text, columns.without(rest, id_path) if id_path else rest, version, is_deleted
    )


def _text_paths(row: Mapping[str, Any], reading: ReadOptions) -> list[columns.Path]:
    """All that were asked for, or else the first of the usual ones."""
    paths = []
    for name in reading.text_columns or _TEXT_COLUMNS:
        if path := columns.find(row, name):
            paths.append(path)
            if not reading.text_columns:
                break
    return paths


def _text(row: Mapping[str, Any], paths: list[columns.Path]) -> str:
    """Several columns, or the items of a list, are paragraphs."""
    parts: list[str] = []
    for path in paths:
        value = columns.value_at(row, path)
        for part in [value] if isinstance(value, str) else columns.leaves(value):
            if isinstance(part, str):
                parts.append(part)
            elif _cell(part) or isinstance(part, bytes):
                raise _no_text(value, path)
    if not parts:
        raise _no_text(None, paths[0])
    text = "\n\n".join(filter(None, parts))
    if len(text) > LIMITS.text_bytes:
        raise too_large(LIMITS.text_bytes)
    return text


def _no_text(value: object, path: columns.Path) -> Unreadable:
    shown = _cell(value)[:30] or "nothing"
    return Unreadable(f"has {shown} in `{'.'.join(path)}`, where a text is needed")


def _version(row: Mapping[str, Any], column: str) -> str:
    if not (path := columns.find(row, column)):
        raise Unreadable(tables.lacks(column, row, "--version-column"))
    value = columns.value_at(row, path)
    if not (version := version_of(value.tolist() if hasattr(value, "tolist") else value)):
        shown = _cell(value)[:30] or "nothing"
        raise Unreadable(f"has {shown} in `{column}`, where a version is needed")
    return well_formed(version)


def _is_deleted(row: Mapping[str, Any], column: str) -> bool:
    """Most feeds mark only their tombstones, so a row may lack the column."""
    path = columns.find(row, column)
    said = _cell(columns.value_at(row, path)).lower() if path else ""
    if said not in _TRUE + _FALSE:
        raise Unreadable(f"has {said[:30]} in `{column}`, where true or false is needed")
    return said in _TRUE


def _cell(value: Any) -> str:
    """A value as text. The id 7 is the same whether it came as 7, 7.0 or "7"."""
    if type(value) is str:
        return well_formed(value.strip())
    value = value.tolist() if hasattr(value, "tolist") else value
    if value is None or isinstance(value, bytes) or (value != value) is not False:  # NaN, or NA
        return ""
    if isinstance(value, float) and value.is_integer():
        value = int(value)
    if isinstance(value, bool | list | dict):
        value = json.dumps(value, ensure_ascii=False, default=str)
    return well_formed(str(value).strip())
