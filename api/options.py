"""The keyword arguments that several calls share."""

import os
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from itertools import chain
from typing import Any, Protocol, TypedDict, TypeVar, cast

import pyarrow as pa

from ..core.errors import InputError
from ..core.executors import map_in_order, threads
from ..core.limits import QUERY_CHARS, too_long
from ..indexer.document import Document
from ..indexer.extras import ExtraOptions
from ..indexer.files import StrPath
from ..indexer.reading import ReadOptions
from ..indexer.reading.rows import each_row, given_documents, is_lazy

Query = str | Document
Result = TypeVar("Result")
# One for each query, in their order, or a function that makes a query's.
Filters = Iterable[Mapping[str, Any] | None] | Callable[[Document], Mapping[str, Any] | None]


class _HasText(Protocol):
    @property
    def text(self) -> str: ...


Asked = TypeVar("Asked", bound=_HasText)


class Detection(TypedDict, total=False):
    """Each is passed on to the SQL macro's parameter of the same name."""

    min_words: int | None  # None: ten, and shorter runs too where several stand together
    template: str | None  # text that every query was given, such as the assignment
    method: str
    keep_references: bool
    meaning: bool | None  # None: as the warehouse has it
    model: StrPath | None
    noisy: bool | None
    skip_sections: str | Sequence[str]  # by their titles
    exclude_versions: bool  # set aside the sources that are other versions of the query


class Ranking(TypedDict, total=False):
    """Likewise for `sources`. All but the first three are for the method `match-length`."""

    method: str
    excerpts: bool  # False spares reading the sources' texts
    n: int | None
    unit: str
    weight: str
    power: float
    synonyms: str | None  # the path of a file
    stop_words: str | None


class Selection(TypedDict, total=False):
    where: str | None  # a SQL condition on the view `documents`
    filter: Mapping[str, Any] | None  # the same as data: {"year": {"gte": 2020}}
    exclude: Sequence[str]  # globs of names
    exclude_own: bool  # leave out the documents by the query's author
    trust_author: bool  # False for a stranger, who could learn whose a submission is by guessing


class SourcesOptions(Ranking, Selection, total=False):
    pass


class CheckOptions(Detection, Selection, total=False):
    style: bool  # also look for changes of style


def as_document(query: Query, name: str) -> Document:
    document = Document(name, query) if isinstance(query, str) else query
    if not isinstance(document, Document):
        raise TypeError(f"Expected a text or a Document, not {query!r}. See echoline.read_one.")
    if len(document.text) > QUERY_CHARS:
        raise InputError(document.name, too_long(document.text))
    return document


def as_documents(queries: Iterable[Query]) -> Iterator[Document]:
    if isinstance(queries, str):
        raise TypeError("Expected several queries, not one text.")
    if is_table(queries):
        queries = each_row(queries)  # type: ignore[assignment]
    elif isinstance(queries, pa.Array | pa.ChunkedArray):
        queries = queries.to_pylist()
    return (_as_query(query, f"query {number}") for number, query in enumerate(queries, 1))


def is_table(given: object) -> bool:
    """A data frame, or a table or stream of Arrow. One column of texts is none."""
    if is_lazy(given):
        return True
    has_columns = hasattr(given, "columns") or isinstance(given, pa.RecordBatchReader)
    return has_columns and hasattr(given, "__arrow_c_stream__")


def _as_query(query: Query | Mapping[str, Any], name: str) -> Document:
    """A row is read as `add` reads it, but needs no id."""
    if isinstance(query, Mapping):
        has_id = any(str(key).lower() in ("id", "name") and query[key] is not None for key in query)
        (row,) = given_documents([query if has_id else {**query, "name": name}], ReadOptions())
        if isinstance(row, InputError):
            raise InputError(name, row.cause)
        query = row
    return as_document(query, name)


def several(given: str | Iterable[str]) -> list[str]:
    """One text stands for itself, and not for its letters."""
    return [given] if isinstance(given, str) else list(given)


def parted(options: Mapping[str, object]) -> tuple[Selection, Any]:
    """The options that select documents, and those that go to the macro."""
    selection = {
        name: value for name, value in options.items() if name in Selection.__optional_keys__
    }
    rest = {name: value for name, value in options.items() if name not in selection}
    return cast(Selection, selection), rest


def checked(options: Mapping[str, object], kind: Any = Detection) -> Mapping[str, object]:
    """Each name must be known. None means the default."""
    if unknown := options.keys() - kind.__optional_keys__:
        raise TypeError(f"Unexpected keyword argument {min(unknown)!r}.")
    given = {name: value for name, value in options.items() if value is not None}
    if isinstance(titles := given.get("skip_sections"), Iterable):
        given["skip_sections"] = several(titles)
    return {n: os.fspath(v) if isinstance(v, os.PathLike) else v for n, v in given.items()}


def extra_options(options: Mapping[str, Any]) -> ExtraOptions:
    return ExtraOptions(*map(options.get, ExtraOptions._fields))


# Each call of a macro has its own cost, so queries go to SQL in batches.
_BATCH_CHARS, _QUERY_CHARS = 250_000, 4000  # the second is what a query weighs beyond its text
_SHORT_CHARS = 25_000


def in_batches(
    work: Callable[[list[Asked]], list[Result]],
    queries: Iterable[Asked],
    jobs: int | None,
    is_distant: bool,
) -> Iterator[Result]:
    """Short texts are mostly Python's work, and threads would only fight over its lock."""

    def batches() -> Iterator[list[Asked]]:
        batch, size = [], 0
        for query in queries:
            batch.append(query)
            size += len(query.text) + _QUERY_CHARS
            # On a cluster a query mostly waits, so several go side by side.
            if size > _BATCH_CHARS or is_distant:
                yield batch
                batch, size = [], 0
        if batch:
            yield batch

    def is_quick(batch: list[Asked]) -> bool:
        is_short = sum(len(one.text) for one in batch) < _SHORT_CHARS * len(batch)
        return jobs == 1 or (is_short and not is_distant)

    workers = jobs or (4 * threads(None) if is_distant else None)
    return chain.from_iterable(map_in_order(work, batches(), workers, 2, is_quick))
