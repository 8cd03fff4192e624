"""Read files as documents, for use as queries."""

from collections.abc import Iterable, Iterator
from dataclasses import replace
from functools import lru_cache
from pathlib import Path

from ..core.errors import InputError
from ..core.limits import QUERY_CHARS, too_long
from ..indexer.document import Document
from ..indexer.files import STDIN, File, StrPath, absolute, find_files, storable
from ..indexer.labels import Labels
from ..indexer.reading import read_files
from ..indexer.reading.options import ReadOptions
from ..indexer.reading.sheets import read_sheet


def read_documents(
    paths: Iterable[StrPath],
    labels: Labels | None = None,
    *,
    language: str | None = None,
    text_column: str | None = None,
    id_column: str | None = None,
    jobs: int | None = None,
    as_queries: bool = False,
) -> Iterator[Document | InputError]:
    """The documents in some files and folders, with a failure in place of each unreadable one.

    With `as_queries`, so is one that is too long for a query.
    """
    paths, reading = (
        list(paths),
        ReadOptions(language, text_column, id_column, as_queries=as_queries),
    )
    found = list(find_files(paths))
    if paths and not found:
        yield InputError(", ".join(storable(absolute(path)) for path in paths), "holds no files")
    yield from (error for error in found if isinstance(error, InputError))
    files = [f for f in found if isinstance(f, File) and not (labels and labels.come_from(f))]
    last = None
    for file, read in read_files(files, reading, jobs):
        if isinstance(read, Document) and as_queries and len(read.text) > QUERY_CHARS:
            yield InputError(read.name, too_long(read.text))
        elif isinstance(read, Document) and labels:
            author, metadata = labels.of(read.name, file.location_of(read.path))
            yield replace(read, author=author or read.author, metadata=read.metadata | metadata)
        elif read is not None:
            yield read
        elif file is not last:
            yield InputError(file.name, "holds no documents")
        last = file


def read_one(
    path: StrPath,
    *,
    language: str | None = None,
    text_column: str | None = None,
    id_column: str | None = None,
    as_queries: bool = False,
) -> Document:
    """The document in one file."""
    if Path(path).is_dir():
        raise InputError(storable(absolute(path)), "is a folder, where one file is needed")
    found = read_documents(
        [path],
        language=language,
        text_column=text_column,
        id_column=id_column,
        as_queries=as_queries,
    )
    document = next(found)
    if isinstance(document, InputError):
        raise document
    if next(found, None):
        raise InputError(storable(absolute(path)), "holds several documents, where one is needed")
    return document


def read_pairs(
    path: StrPath, **reading: str | None
) -> Iterator[tuple[Document, Document] | InputError]:
    """The pairs that a table lists in its columns `query` and `source`, relative to itself."""
    folder = Path() if path == STDIN else Path(path).parent

    @lru_cache(maxsize=4)  # a query fills several rows
    def read(file: Path) -> Document:
        return read_one(file, as_queries=True, **reading)

    for row in read_sheet(path, ["query"], ["source"]):
        try:
            if "query" not in row or "source" not in row:
                raise InputError(
                    str(path), f"a row lacks its query or source: {', '.join(row.values())}"
                )
            yield read(folder / row["query"]), read(folder / row["source"])
        except InputError as error:
            yield error
