"""The documents in some files, in order, with parsers at work on several at once."""

from collections.abc import Generator, Iterable, Iterator
from contextlib import closing
from dataclasses import replace
from functools import partial
from pathlib import Path

from ...core.errors import InputError, ResultWarning
from ...core.executors import map_in_order, threads
from ...core.names import SEPARATOR
from ..document import Document
from ..files import File, StrPath, absolute, find_files, storable
from . import exports, isolation, projects
from .dumps.pages import NeedsExtra, Page, Record
from .fingerprints import Fingerprints, Unchanged, fingerprinter
from .ocr import Tesseract
from .options import LIMITS, ReadOptions, Unreadable
from .plain import decode
from .unpacking import DumpPart, Found, Unparsed, opened, unpack, whole
from .versions import sortable

Read = Document | InputError

_BY_OCR = ResultWarning("ocr", "Text was read from its pictures, so some words may be misread.")
_MOST_FAULTS = 20  # of the pages of one file, that are named


class Unfinished(InputError):
    """A failure that may not happen again."""


class _BadPage(InputError):
    """A dump may have millions with one cause."""


class _UnfinishedPage(_BadPage, Unfinished):
    pass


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
    reading = replace(reading, threads=threads(jobs))
    progress = reading.ocr if callable(reading.ocr) else None
    engine = Tesseract(reading.language_tag, threads(jobs), progress) if reading.ocr else None

    def contents() -> Generator[tuple[File, Found | None], None, None]:
        for file in files:
            with closing(unpack(file, reading)) as unpacked:
                yield from ((file, found) for found in unpacked)
            yield file, None

    def read(task: tuple[File, Found | None]) -> tuple[File, Iterable[Read | None]]:
        file, found = task
        if isinstance(found, Unparsed):
            parse = _parsed_sparingly if reading.ocr_sparingly else _parsed
            parsed: Iterable[Read] = [parse(found, engine)]
        elif isinstance(found, DumpPart):
            parsed = _pages(found, reading.fingerprints)
        else:
            return file, [found]
        return file, [kept for one in parsed if (kept := exports.read_as(found.member, one))]

    def is_quick(task: tuple[File, Found | None]) -> bool:
        return not isinstance(task[1], Unparsed | DumpPart)

    faults = set[str]()
    with closing(contents()) as tasks:
        done = map_in_order(read, tasks, jobs, threads(jobs), is_quick, wait=False)
        with closing(done):
            for file, some in done:
                for one in some:
                    if one is None:
                        faults.clear()
                    elif isinstance(one, _BadPage):
                        is_enough = len(faults) >= _MOST_FAULTS and not isinstance(one, Unfinished)
                        if is_enough or str(one) in faults:
                            continue
                        faults.add(str(one))
                    yield file, one


def _pages(part: DumpPart, stored: Fingerprints | None) -> Iterator[Read]:
    dump, start = part.document, part.start
    # The others have many pages in a record, or the time of the crawl.
    if stored is None or start is None or part.kind in ("zim", "warc"):
        for found in isolation.parse_pages(part.kind, part.records):
            yield from (_page(part, page) for page in found)
        return
    hashed = fingerprinter(start, dump.reader, dump.language)
    prints = [hashed(ascii(one.about).encode() + one.content) for one in part.records]
    known = [stored.get(one) for one in prints]
    new = [record for record, seen in zip(part.records, known, strict=True) if not seen]
    parsed = iter(isolation.parse_pages(part.kind, new) if new else ())

    def read(record: Record) -> list[Read]:
        return list(_pages(part._replace(records=[record]), None))

    for record, fingerprint, seen in zip(part.records, prints, known, strict=True):
        if seen:
            path = dump.path and f"{dump.path}#{seen.name[len(start) :].partition('#')[2]}"
            yield Unchanged(seen.name, "", path, version=seen.version, read=partial(read, record))
        else:
            yield from (_page(part, page, fingerprint) for page in next(parsed))


def _page(part: DumpPart, page: Page | Unreadable, fingerprint: str | None = None) -> Read:
    """It is named by its site and its key there, so that a later dump replaces it."""
    dump = part.document
    if isinstance(page, Unreadable):
        may_pass = isinstance(page, isolation.Unanswered | NeedsExtra)
        return (_UnfinishedPage if may_pass else _BadPage)(dump.name, str(page))
    start = dump.name if part.start is None or not page.site else part.start + page.site
    return Document(
        *(f"{start}#{page.key}", page.read.text, dump.path and f"{dump.path}#{page.key}"),
        language=dump.language,
        reader=dump.reader,
        sections=page.read.sections,
        version=sortable(page.changed_at),
        fingerprint=fingerprint if page.site else None,
        **page.read.imprint._asdict(),
    )


def _parsed_sparingly(found: Unparsed, engine: Tesseract | None) -> Read:
    """A typed essay's figures are left alone, and nobody asked for OCR, so its use is told."""
    plain = None if found.kind == "picture" else _parsed(found, None)
    if plain is not None and not _wants_ocr(plain):
        return plain
    if isinstance(read := _parsed(found, engine), InputError):
        return plain if isinstance(plain, Document) else read
    if isinstance(plain, Document) and plain.text == read.text:
        return read
    return replace(read, warnings=(*read.warnings, _BY_OCR))


def _wants_ocr(read: Read) -> bool:
    if isinstance(read, InputError):
        return "--ocr" in read.cause
    return any(one.kind == "pictures" or "--ocr" in one.message for one in read.warnings)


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
