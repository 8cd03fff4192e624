"""Data frames in, and data frames out."""

import dataclasses
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from typing import Any, TypeVar, get_type_hints

import pyarrow as pa

from ..core.cells import as_json
from ..core.errors import InputError
from ..core.records import item_type, plain, shown_fields, unwrapped
from ..indexer.document import Document
from ..indexer.reading.options import ReadOptions, Unreadable
from ..indexer.reading.rows import each_row
from ..queries.corpus.pairs.results import Pairing
from .datasets.rows import RowReader
from .options import Query
from .warehouse import temporary

Frame = TypeVar("Frame")

_SCALARS = {str: pa.string(), int: pa.int64(), float: pa.float64(), bool: pa.bool_()}


def to_table(results: Any, kind: type | None = None) -> pa.Table:
    """A row for each result, in lists of lists too, with the fields that JSON has.

    The `kind`, such as `Candidate`, gives the columns even if there is no result.
    """
    found = list(_each_result(results))
    rows = [one if isinstance(one, Mapping) else plain(one) for one in found]
    declared = _declared(kind or (type(found[0]) if found else dict))
    columns = {}
    for name in dict.fromkeys([*declared, *(name for row in rows for name in row)]):
        # JSON spells an infinite number out.
        values = (
            [getattr(one, name, None) for one in found]
            if declared.get(name) == pa.float64()
            else [row.get(name) for row in rows]
        )
        try:
            columns[name] = pa.array(values, declared.get(name))
        except (pa.ArrowInvalid, pa.ArrowTypeError, OverflowError):
            # A field may have another type in each record, which only JSON can hold.
            if name not in ("fields", "sources"):
                raise
            as_text: Callable[[Any], Any] = _json if name == "fields" else _with_json_fields
            columns[name] = pa.array(map(as_text, values))
    return pa.table(columns)


def drop_duplicates(
    frame: Frame,
    threshold: float = 0.8,
    *,
    text_column: str | Sequence[str] | None = None,
    date: str | None = None,
    loose: bool = False,
    against: Iterable[Query] | None = None,
    min_words: int = 13,
    jobs: int | None = None,
) -> Frame:
    """The rows that `dedup` keeps of a pandas or Polars frame, or of an Arrow table, as they came.

    A row without a text stays.
    """
    given: Any = frame
    if not hasattr(given, "iloc") and not hasattr(given, "filter"):
        raise TypeError(f"Expected a data frame or an Arrow table, not {frame!r:.60}.")
    reader, faults = RowReader(ReadOptions(text_column=text_column)), list[str]()
    # Ties go by name, so that the first of two equal rows is kept.
    names = [f"{number:012}" for number in range(len(given))]

    def documents() -> Iterator[Document]:
        for name, row in zip(names, each_row(given), strict=True):
            try:
                yield dataclasses.replace(reader.document(row, 1), name=name)  # type: ignore[arg-type]
            except Unreadable as error:
                faults.append(str(error).replace("--text-column", "text_column"))

    with temporary() as store:
        store.add(documents(), jobs=jobs)
        if faults and len(faults) == len(names):
            raise InputError("row 1", faults[0])
        found = store.dedup(
            threshold, date=date, loose=loose, against=against, min_words=min_words, jobs=jobs
        )
    dropped = {one.name for one in found if not one.keep}
    is_kept = pa.array([name not in dropped for name in names], pa.bool_()).to_numpy(False)
    kept: Frame = given.iloc[is_kept] if hasattr(given, "iloc") else given.filter(is_kept)
    return kept


def _json(fields: object) -> str | None:
    return None if fields is None else as_json(fields)


def _with_json_fields(sources: list[dict[str, Any]]) -> list[dict[str, Any]]:
    return [one | {"fields": _json(one["fields"])} for one in sources]


def _each_result(results: Any) -> Iterator[Any]:
    if isinstance(results, Pairing):
        yield from results.pairs
    elif isinstance(results, Mapping) or _is_record(results):
        yield results
    elif isinstance(results, Iterable) and not isinstance(results, str | bytes):
        for one in results:
            yield from _each_result(one)
    else:
        raise TypeError(f"Expected results, not {results!r:.60}.")


def _is_record(kind: Any) -> bool:
    return dataclasses.is_dataclass(kind) or hasattr(kind, "_fields")


def _declared(kind: Any) -> dict[str, pa.DataType | None]:
    """So that a column has its type though all its values are null. None: the values tell."""
    if not _is_record(kind):
        return {}
    hints = get_type_hints(kind)
    names = shown_fields(kind) if dataclasses.is_dataclass(kind) else kind._fields
    return {name: _arrow_type(hints.get(name)) for name in names}


def _arrow_type(kind: Any) -> pa.DataType | None:
    if item := item_type(kind := unwrapped(kind)):
        inner = _arrow_type(item)
        return None if inner is None else pa.list_(inner)
    if fields := _declared(kind):
        return None if any(one is None for one in fields.values()) else pa.struct(fields)
    return _SCALARS.get(kind)
