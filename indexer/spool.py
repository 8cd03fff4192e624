"""On a cluster the workers read the inputs, and leave the texts in the warehouse's storage.

The coordinator plans with what it is told of each text, and another worker builds from it.
"""

import logging
import pickle
import zlib
from collections import defaultdict, deque
from collections.abc import Iterable, Iterator, Sequence
from contextlib import closing, contextmanager
from dataclasses import dataclass, replace
from functools import partial
from threading import get_ident

import pyarrow as pa
import pyarrow.parquet as pq

from ..core.executors import map_in_order
from ..warehouse.draft import Draft
from ..warehouse.schema import TEXTS, digest
from ..warehouse.snapshot import latest_number
from ..warehouse.storage import Root, storage
from ..warehouse.storage.base import file_key
from .document import Document
from .files import File, is_as_listed
from .measuring import Measured, has_too_many_words, size_of, warnings_of
from .reading import ReadOptions, read_files
from .reading.documents import Read
from .version import analysis_version, require_analysis

_TASK_BYTES, _TASK_FILES = 16_000_000, 1000
_PIECE_CHARS = 8_000_000
_LOG = logging.getLogger("echoline")


@dataclass(frozen=True)
class Spooled(Measured):
    key: str = ""  # of the file that has its text
    row: int = 0


class Spool:
    def __init__(self, root: Root, scheduler: str, jobs: int | None) -> None:
        self._root, self._scheduler, self._jobs = root, scheduler, jobs
        self._keys: deque[str] = deque()
        self.pieces = 0  # that have come so far

    def read(self, files: list[File], reading: ReadOptions) -> Iterator[tuple[File, Read | None]]:
        """As `read_files`. What the workers cannot see, such as a pipe, is read here."""
        groups = list(_groups(files))
        plain = replace(reading, ocr=bool(reading.ocr), fingerprints=None)
        work = partial(_pieces, self._root, plain, analysis_version())
        with closing(map_in_order(work, groups, self._scheduler, backlog=2)) as results:
            for group, pieces in zip(groups, results, strict=True):
                if pieces is None:
                    yield from read_files(group, reading, self._jobs)
                for piece in pieces or ():
                    key, read, logged = pickle.loads(zlib.decompress(piece))
                    self._keys.append(key)
                    self.pieces += 1
                    for message in logged:
                        _LOG.warning("%s", message)
                    yield from read

    def erase(self, pieces: int) -> None:
        """The first so many."""
        while self._keys and self.pieces - len(self._keys) < pieces:
            storage(self._root).erase(self._keys.popleft())


def with_texts(root: Root, documents: Iterable[Document]) -> list[Document]:
    whole, by_key = list[Document](), defaultdict[str, list[Spooled]](list)
    for one in documents:
        if isinstance(one, Spooled):
            by_key[one.key].append(one)
        else:
            whole.append(one)
    for key, some in by_key.items():
        content = pa.BufferReader(storage(root).read(key))
        with pq.ParquetFile(content, page_checksum_verification=True) as file:
            texts = file.read(["text"], use_threads=False)["text"]
        whole += (replace(one, text=texts[one.row].as_py()) for one in some)
    return whole


def _groups(files: Iterable[File]) -> Iterator[list[File]]:
    group, size = list[File](), 0
    for file in files:
        is_full = size + file.size > _TASK_BYTES or len(group) == _TASK_FILES
        if group and (is_full or bool(file.stamp) != bool(group[0].stamp)):
            yield group
            group, size = [], 0
        group.append(file)
        size += file.size
    if group:
        yield group


def _pieces(
    root: Root, reading: ReadOptions, analysis: str, files: Sequence[File]
) -> list[bytes] | None:
    """On a worker, which holds one piece's texts at a time, however large a collection is."""
    require_analysis(analysis)
    latest_number(root)  # a worker that cannot see the warehouse must not write to its own disk
    if not all(map(is_as_listed, files)):
        return None
    pieces, held, chars = [], list[tuple[File, Read | None]](), 0
    with logged_warnings() as logged:
        for file, read in read_files(files, reading, jobs=1):
            held.append((file, read))
            chars += len(read.text) + 100 if isinstance(read, Document) else 0
            if chars >= _PIECE_CHARS or (read is None and file is files[-1]):
                pieces.append(zlib.compress(pickle.dumps((*_written(root, held), logged)), 1))
                held, chars, logged[:] = [], 0, []
    return pieces


def _written(
    root: Root, held: list[tuple[File, Read | None]]
) -> tuple[str, list[tuple[File, Read | None]]]:
    draft, nothing = Draft(root), pa.nulls(len(held))
    texts = [read.text if isinstance(read, Document) else None for _, read in held]
    draft.write(TEXTS, segment=nothing, doc_id=nothing, name=nothing, text=texts)
    key = file_key(draft.id, f"{TEXTS.name}.parquet")
    return key, [
        (file, _without_text(read, key, row) if isinstance(read, Document) else read)
        for row, (file, read) in enumerate(held)
    ]


def _without_text(document: Document, key: str, row: int) -> Spooled:
    return Spooled(
        **vars(replace(document, text="", warnings=tuple(warnings_of(document)))),
        digest=digest(document.text),
        size=size_of(document),
        is_too_long=has_too_many_words(document),
        key=key,
        row=row,
    )


@contextmanager
def logged_warnings() -> Iterator[list[str]]:
    """The readers' warnings, which the user would not find in a worker's log."""
    messages, thread = list[str](), get_ident()

    def note(record: logging.LogRecord) -> bool:
        if record.thread == thread:
            messages.append(record.getMessage())
        return True

    _LOG.addFilter(note)
    try:
        yield messages
    finally:
        _LOG.removeFilter(note)
