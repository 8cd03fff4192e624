"""The documents in some files, in order, with parsers at work on several at once."""

from collections.abc import Generator, Iterable
from contextlib import closing
from dataclasses import replace
from pathlib import Path

from ...core.errors import InputError
from ...core.executors import map_in_order, threads
from ...core.names import SEPARATOR
from ..document import Document
from ..files import File, StrPath, absolute, find_files, storable
from . import exports, isolation, projects
from .ocr import Tesseract
from .options import LIMITS, ReadOptions, Unreadable
from .plain import decode
from .unpacking import Found, Unparsed, opened, unpack, whole

Read = Document | InputError


class Unfinished(InputError):
    """A failure that may not happen again."""


def read_text(path: StrPath) -> Document:
    """A file as plain text, whatever its extension: a table of labels, a list of names."""
    if Path(path).is_dir():
        raise InputError(storable(absolute(path)), "is a folder, where one file is needed")
    for file in find_files([path]):
        if isinstance(file, InputError):
            raise file
        try:
            with opened(file, LIMITS.text_bytes) as (stream, size):
                return Document(file.name, decode(whole(stream, size, LIMITS.text_bytes)))
        except OSError as error:
            raise InputError.from_system(file.name, error) from error
        except Unreadable as error:
            raise InputError(file.name, str(error)) from error
    raise InputError(storable(absolute(path)), "is not a file")


def as_wholes(files: list[File]) -> list[File]:
    """What the files are together: members of an export, or the parts of a LaTeX project."""
    return projects.whole(exports.on_disk(files))


def read_files(
    files: Iterable[File], reading: ReadOptions, jobs: int | None = None
) -> Generator[tuple[File, Read | None], None, None]:
    """What each file holds, and then None for its end."""
    progress = reading.ocr if callable(reading.ocr) else None
    engine = Tesseract(reading.language, threads(jobs), progress) if reading.ocr else None

    def contents() -> Generator[tuple[File, Found | None], None, None]:
        for file in files:
            with closing(unpack(file, reading)) as unpacked:
                yield from ((file, found) for found in unpacked)
            yield file, None

    def read(task: tuple[File, Found | None]) -> tuple[File, Read | None] | None:
        file, found = task
        if not isinstance(found, Unparsed):
            return file, found
        parsed = exports.read_as(found.member, _parsed(found, engine))
        return (file, parsed) if parsed else None

    def is_quick(task: tuple[File, Found | None]) -> bool:
        return not isinstance(task[1], Unparsed)

    with closing(contents()) as tasks:
        done = map_in_order(read, tasks, jobs, threads(jobs), is_quick, wait=False)
        with closing(done):
            yield from filter(None, done)


def _parsed(found: Unparsed, engine: Tesseract | None) -> Read:
    try:
        read = isolation.parse(found.kind, found.content, engine)
    except isolation.Unanswered as error:
        return Unfinished(found.document.name, str(error))
    except Unreadable as error:
        return InputError(found.document.name, str(error))
    return replace(
        found.document,
        text=read.text,
        pages=list(read.pages),
        warnings=read.warnings,
        sections=read.sections,
        **read.imprint._asdict(),
        # Who handed a file in is not for the file to say.
        author=None if found.member.hand_in else SEPARATOR.join(read.authors) or None,
    )
