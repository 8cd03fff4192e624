"""The documents in some files, in order, with parsers at work on several at once."""

from collections import deque
from collections.abc import Generator, Iterable, Iterator
from concurrent.futures import Future, ThreadPoolExecutor
from contextlib import closing
from dataclasses import replace
from pathlib import Path

from ...core.errors import InputError
from ...core.executors import threads
from ..document import Document
from ..files import File, StrPath, absolute, find_files, storable
from . import isolation
from .options import LIMITS, ReadOptions, Unreadable
from .plain import decode
from .unpacking import Unparsed, opened, unpack, whole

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


def read_files(
    files: Iterable[File], reading: ReadOptions, jobs: int | None = None
) -> Generator[tuple[File, Read | None], None, None]:
    """What each file holds, and then None for its end."""
    jobs = threads(jobs)
    pool = ThreadPoolExecutor(jobs)
    waiting: deque[tuple[File, Read | Future[Read] | None]] = deque()

    def ready(ahead: int) -> Iterator[tuple[File, Read | None]]:
        while waiting and (len(waiting) > ahead or not isinstance(waiting[0][1], Future)):
            file, read = waiting.popleft()
            yield file, read.result() if isinstance(read, Future) else read

    try:
        for file in files:
            with closing(unpack(file, reading)) as contents:
                for found in contents:
                    read = pool.submit(_parsed, found) if isinstance(found, Unparsed) else found
                    waiting.append((file, read))
                    yield from ready(2 * jobs)
            waiting.append((file, None))
            yield from ready(2 * jobs)
        yield from ready(0)
    finally:
        pool.shutdown(wait=False, cancel_futures=True)


def _parsed(found: Unparsed) -> Read:
    try:
        text, pages = isolation.parse(found.kind, found.content)
    except isolation.Stopped as error:
        return Unfinished(found.document.name, str(error))
    except Unreadable as error:
        return InputError(found.document.name, str(error))
    return replace(found.document, text=text, pages=list(pages))
