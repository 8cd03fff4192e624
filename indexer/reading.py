"""Files to text."""

import sys
from collections.abc import Iterable, Iterator
from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING

import chardet

from .document import Document
from .files import STDIN, File, InputError, StrPath, absolute, find_files, storable

if TYPE_CHECKING:
    from .labels import Labels

MAX_DOCUMENT_BYTES = 200_000_000


def read_documents(
    paths: Iterable[StrPath], labels: "Labels | None" = None
) -> Iterator[Document | InputError]:
    """The documents in some files and folders, with a failure in place of each unreadable one."""
    paths = list(paths)
    files = list(find_files(paths))
    if paths and not files:
        yield InputError(", ".join(storable(absolute(path)) for path in paths), "holds no files")
    for file in files:
        if isinstance(file, InputError):
            yield file
            continue
        author, metadata = labels.of(file.name, storable(file.location)) if labels else (None, {})
        try:
            yield replace(read_document(file), author=author, metadata=metadata)
        except InputError as error:
            yield error


def read_one(path: StrPath) -> Document:
    """The document in one file."""
    if Path(path).is_dir():
        raise InputError(storable(absolute(path)), "is a folder, where one file is needed")
    (document,) = read_documents([path])
    if isinstance(document, InputError):
        raise document
    return document


def read_document(file: File) -> Document:
    return Document(file.name, _decode(file, _bytes(file)), file.path, stamp=file.stamp)


def _bytes(file: File) -> bytes:
    too_large = InputError(
        file.name, f"is over the limit of {MAX_DOCUMENT_BYTES // 10**6} MB. Split it into parts."
    )
    if file.size > MAX_DOCUMENT_BYTES:
        raise too_large
    try:
        if file.location == STDIN:
            content = sys.stdin.buffer.read(MAX_DOCUMENT_BYTES + 1)
        else:
            with Path(file.location).open("rb") as stream:
                content = stream.read(-1 if file.size else MAX_DOCUMENT_BYTES + 1)
    except OSError as error:
        raise InputError.from_system(file.name, error) from error
    if len(content) > MAX_DOCUMENT_BYTES:
        raise too_large
    return content


def _decode(file: File, content: bytes) -> str:
    found = chardet.detect(content, max_bytes=MAX_DOCUMENT_BYTES, prefer_superset=True)
    # The detector names no encoding for a picture, but neither for ASCII rich in control codes.
    is_plain = (
        found["mime_type"] == "application/octet-stream" and content.count(0) < len(content) / 10
    )
    if not found["encoding"] and not (is_plain and content.isascii()):
        raise InputError(file.name, f"is not text, but {found['mime_type']}")
    return content.decode(found["encoding"] or "ascii", "replace")
