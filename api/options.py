"""The keyword arguments that several calls share."""

import os
from collections.abc import Iterable, Iterator, Mapping, Sequence
from typing import Any, TypedDict, cast

from ..core.errors import InputError
from ..core.limits import QUERY_CHARS, too_long
from ..indexer.document import Document
from ..indexer.extras import Wishes
from ..indexer.files import StrPath

Query = str | Document


class Detection(TypedDict, total=False):
    """Each is passed on to the SQL macro's parameter of the same name."""

    min_words: int
    template: str | None  # text that every query was given, such as the assignment
    method: str
    keep_references: bool
    meaning: bool | None  # None: as the warehouse has it
    model: StrPath | None
    noisy: bool | None


class Ranking(TypedDict, total=False):
    """Likewise for `sources`. All but the first two are for the method `match-length`."""

    method: str
    n: int | None
    unit: str
    weight: str
    power: float
    synonyms: str | None  # the path of a file
    stop_words: str | None


class Selection(TypedDict, total=False):
    where: str | None  # a SQL condition on the view `documents`
    exclude: Sequence[str]  # globs of names
    exclude_own: bool  # leave out the documents by the query's author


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
    return (as_document(query, f"query {number}") for number, query in enumerate(queries, 1))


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
    return {n: os.fspath(v) if isinstance(v, os.PathLike) else v for n, v in given.items()}


def wishes(options: Mapping[str, Any]) -> Wishes:
    return Wishes(*map(options.get, Wishes._fields))
