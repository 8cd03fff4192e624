"""Read files as documents, for use as queries."""

import os
import re
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from functools import lru_cache
from itertools import chain, count
from pathlib import Path
from typing import TypedDict, Unpack

from ..core.errors import InputError
from ..core.limits import QUERY_CHARS, too_long
from ..core.scratch import Scratch
from ..indexer.document import Document
from ..indexer.files import STDIN, File, StrPath, absolute, find_files, storable
from ..indexer.labels import Labels
from ..indexer.reading import as_wholes, read_files
from ..indexer.reading.options import Progress, ReadOptions
from ..indexer.reading.sheets import read_sheet
from ..warehouse.schema import digest

_UNSAFE = re.compile(r'^\.|[<>:"|?*\x00-\x1f]')  # in a file's name, on some system


class Reading(TypedDict, total=False):
    """The fields of `ReadOptions` that the functions here take."""

    language: str | None
    text_column: str | Sequence[str] | None
    id_column: str | None
    ocr: bool | Progress
    ocr_sparingly: bool
    zip_encoding: str | None
    as_queries: bool


def read_documents(
    paths: StrPath | Iterable[StrPath],
    labels: Labels | None = None,
    *,
    jobs: int | None = None,
    **options: Unpack[Reading],
) -> Iterator[Document | InputError]:
    """The documents in some files and folders, with a failure in place of each unreadable one.

    With `as_queries`, so is one that is too long for a query.
    """
    paths = [paths] if isinstance(paths, str | os.PathLike) else list(paths)
    reading = ReadOptions(**options)
    found = list(find_files(paths))
    if paths and not found:
        yield InputError(", ".join(storable(absolute(path)) for path in paths), "holds no files")
    yield from (error for error in found if isinstance(error, InputError))
    files = [f for f in found if isinstance(f, File) and not (labels and labels.come_from(f))]
    last, handed_in = None, set[tuple[str, str]]()
    for file, read in read_files(as_wholes(files), reading, jobs):
        if isinstance(read, Document) and reading.as_queries and len(read.text) > QUERY_CHARS:
            yield InputError(read.name, too_long(read.text), read.hand_in)
        elif isinstance(read, Document):
            # An export that was downloaded twice holds each submission once.
            if (hand_in := read.hand_in) and hand_in.is_known_again:
                if (key := (hand_in.member, digest(read.text))) in handed_in:
                    last = file
                    continue
                handed_in.add(key)
            location = file.location_of(read.path)
            author, metadata = (labels or Labels()).of(read.name, location, bool(hand_in))
            author = author or read.byline.author
            yield replace(read, author=author or None, metadata=read.metadata | metadata)
        elif read is not None:
            yield read
        elif file is not last and file.member.role == "work":
            yield InputError(file.name, "holds no documents")
        last = file


def read_one(path: StrPath, labels: Labels | None = None, **options: Unpack[Reading]) -> Document:
    """The document in one file."""
    if Path(path).is_dir():
        raise InputError(storable(absolute(path)), "is a folder, where one file is needed")
    found = read_documents([path], labels, **options)
    document = next(found)
    if isinstance(document, InputError):
        raise document
    if next(found, None):
        raise InputError(storable(absolute(path)), "holds several documents, where one is needed")
    return document


def read_pairs(
    path: StrPath, labels: Labels | None = None, **options: Unpack[Reading]
) -> Iterator[tuple[Document, Document] | InputError]:
    """The pairs that a table lists in its columns `query` and `source`, relative to itself."""
    folder = Path() if path == STDIN else Path(path).parent

    @lru_cache(maxsize=4)  # a query fills several rows
    def read(file: Path, is_query: bool) -> Document:
        given = labels if is_query or not labels else labels.of_others()
        return read_one(file, given, **options | {"as_queries": True})

    for row in read_sheet(path, ["query"], ["source"]):
        try:
            if "query" not in row or "source" not in row:
                raise InputError(
                    str(path), f"a row lacks its query or source: {', '.join(row.values())}"
                )
            yield read(folder / row["query"], True), read(folder / row["source"], False)
        except InputError as error:
            yield error


def read_uploads(
    files: Iterable[tuple[str, bytes]], labels: Labels | None = None, **options: Unpack[Reading]
) -> Iterator[Document | InputError]:
    """The same for files in memory, each with a name that tells its format and may have folders.

    Those of one name are numbered.
    """
    with Scratch() as scratch:
        (folder := scratch.resolve() / "files").mkdir()
        written, start = 0, storable(absolute(folder)) + os.sep
        for name, content in files:
            # No name leaves the folder, or passes for a hidden file.
            parts = [_UNSAFE.sub("_", part) for part in re.split(r"[/\\]", name) if part.strip(".")]
            first = folder.joinpath(*parts or ["file"])
            try:
                first.parent.mkdir(parents=True, exist_ok=True)
                others = (first.with_stem(f"{first.stem} ({n})") for n in count(2))
                next(path for path in chain([first], others) if not path.exists()).write_bytes(
                    content
                )
                written += 1
            except (OSError, ValueError):
                yield InputError(name, "has a name that no file can have")
        for one in read_documents([folder] if written else [], labels, **options):
            name = one.name.removeprefix(start).replace(os.sep, "/")
            if isinstance(one, InputError):
                yield InputError(name, one.cause.replace(start, ""), one.hand_in)
            else:
                yield replace(one, name=name, path=None, stamp=None)
