"""The known texts, in any of the forms in which they may be given."""

import logging
import os
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from dataclasses import replace
from pathlib import Path
from typing import Any

from ..indexer.batching import batches
from ..indexer.document import Document
from ..indexer.files import InputError, StrPath, absolute, storable
from ..indexer.reading import read_documents
from ..options import Query, as_document
from ..store import Warehouse
from ..warehouse.errors import UsageError
from ..warehouse.writer import writing
from ..wording import printable

Known = Warehouse | StrPath | Mapping[str, Iterable[Query] | Query] | Iterable[Document]

_log = logging.getLogger("echoline")


def _read_all(paths: Sequence[str]) -> Iterator[Document]:
    for document in read_documents(paths):
        if isinstance(document, InputError):
            raise document
        yield document


def read_known(
    folder: StrPath, read: Callable[[Sequence[str]], Iterable[Document]] = _read_all
) -> Iterator[Document]:
    """The documents in a folder of authors' folders. A folder within one of those is one work."""
    root = Path(absolute(folder))
    if not root.is_dir():
        raise InputError(
            storable(str(root)), "is not a folder. It should hold a folder per author."
        )
    entries = sorted(entry for entry in root.iterdir() if not entry.name.startswith("."))
    folders = [entry for entry in entries if entry.is_dir()]
    if not folders:
        raise UsageError(f"{folder} holds no folders. Put each author's texts in one of their own.")
    if loose := [entry.name for entry in entries if entry not in folders]:
        _log.warning(
            "Left out, since no author's folder holds them: %s", printable(", ".join(loose))
        )
    for own in folders:
        author, document = storable(own.name), None
        has_files = any(not entry.name.startswith(".") for entry in own.iterdir())
        for document in read([str(own)]) if has_files else ():
            below = Path(document.name.removeprefix(storable(str(own)) + os.sep)).parts
            work = {"work": below[0]} if len(below) > 1 else {}
            yield replace(document, author=author, metadata={**work, **document.metadata})
        if document is None:
            raise UsageError(f"{own} holds no text by {author}. Add some, or remove the folder.")


def known_documents(known: StrPath | Mapping[str, Any] | Iterable[Document]) -> Iterator[Document]:
    if isinstance(known, str | os.PathLike):
        yield from read_known(known)
    elif isinstance(known, Mapping):
        for author, given in known.items():
            if not (texts := [given] if isinstance(given, str | Document) else list(given)):
                raise UsageError(f"No text by {author} is given. Add some, or drop the name.")
            for n, text in enumerate(texts, 1):
                yield replace(as_document(text, f"{author}/{n}"), author=author)
    else:
        yield from known


def stock(store: Warehouse, documents: Iterable[Document]) -> None:
    from ..indexer.building.segment import build_segment

    names: set[str] = set()

    def checked(document: Document) -> Document:
        if not isinstance(document, Document) or not document.author:
            raise UsageError("Each known text must be a Document with an author.")
        if document.name in names:
            raise UsageError(f"Two known documents are named {document.name}.")
        names.add(document.name)
        return document

    with writing(store.root) as writer:
        groups = batches(map(checked, documents))
        writer.commit([build_segment(writer.root, group) for group in groups], [])
