"""Open a file down to its documents, through archives and collections. None is unpacked to disk."""

import io
import shutil
import sys
import tarfile
import zlib
from collections.abc import Generator, Iterable, Iterator
from contextlib import closing, contextmanager, nullcontext, suppress
from dataclasses import dataclass, replace
from pathlib import Path
from tempfile import SpooledTemporaryFile
from typing import IO, NamedTuple
from zipfile import BadZipFile, ZipFile, ZipInfo

from ...core.errors import InputError
from ...core.scratch import Scratch
from ..document import Document
from ..files import NO_MEMBER, STDIN, File, Member, in_bucket, is_hidden, is_url, matches
from . import compression, exports, kinds, projects, rows, structure, tars, zips
from .dumps import pages
from .latex_source import Fetch, inlined
from .options import LIMITS, MB, Allowance, ReadOptions, Unreadable, damaged, too_large
from .plain import decode


class Unparsed(NamedTuple):
    """A document whose text a parser has yet to get out of its content."""

    document: Document
    kind: str
    content: bytes
    member: Member = NO_MEMBER


class DumpPart(NamedTuple):
    """Some records of a dump, whose pages a parser has yet to get out."""

    document: Document  # the dump, as if it were one
    kind: str
    records: list[pages.Record]
    start: str | None  # of the pages' names, before their site. None: they are named by the file
    member: Member = NO_MEMBER


Found = Document | Unparsed | DumpPart | InputError

_DAMAGE = BadZipFile, tarfile.TarError, zlib.error, EOFError


@dataclass(frozen=True)
class _Place:
    name: str
    path: str | None
    file_name: str  # whose extension counts
    size: int
    depth: int = 0
    prefix: str | None = None
    beside: Fetch = lambda _: None  # the files in its folder
    is_handed_in: bool = False  # what lies within is then its student's, whatever its names
    is_in_stream: bool = False  # to go back in it, a whole archive must be unpacked again


def unpack(file: File, reading: ReadOptions) -> Generator[Found, None, None]:
    with closing(_unpacked(file, reading)) as found:
        yield from _as_member(file.member, file.name, found)


def _as_member(member: Member, name: str, contents: Iterable[Found]) -> Iterator[Found]:
    if not member.hand_in and member.role == "work":
        yield from contents
    elif member.role == "link":
        yield InputError(name, "handed in a link, which was not read", member.hand_in)
    elif member.role != "aside":
        for found in contents:
            inner = found.document.name if isinstance(found, Unparsed | DumpPart) else found.name
            part = exports.within(member, inner.removeprefix(name))
            if isinstance(found, Unparsed | DumpPart):
                yield found._replace(member=part)
            elif read := exports.read_as(part, found):
                yield read


def _unpacked(file: File, reading: ReadOptions) -> Generator[Found, None, None]:
    place = _Place(file.name, file.path, file.relative, file.size, prefix=reading.prefix)
    if file.member.hand_in:  # its rows must not take the names of a feed's records
        place = replace(place, prefix=None, is_handed_in=True)
    place = replace(place, beside=projects.around(file))
    limit = LIMITS.archive_bytes if reading.text_column else LIMITS.file_bytes
    try:
        with opened(file, limit) as (stream, size):
            yield from _Unpacking(reading, size).contents(replace(place, size=size), stream)
    except OSError as error:
        yield InputError.from_system(file.name, error)
    except Unreadable as error:
        yield InputError(file.name, str(error))


@contextmanager
def opened(file: File, limit: int) -> Iterator[tuple[IO[bytes], int]]:
    """A stream that can be read twice, and its size. A pipe is copied, up to the limit."""
    if is_url(file.location):
        bucket, key = in_bucket(file.location)
        with Scratch() as folder:
            bucket.download(key, copied := folder / "input")
            with copied.open("rb") as stream:
                yield stream, copied.stat().st_size
        return
    if file.size:
        with Path(file.location).open("rb") as stream:
            yield stream, file.size
        return
    if file.location == STDIN and sys.stdin is None:
        raise Unreadable("standard input is closed")
    with (
        nullcontext(sys.stdin.buffer)
        if file.location == STDIN
        else Path(file.location).open("rb") as pipe,
        SpooledTemporaryFile(LIMITS.text_bytes) as copy,
    ):
        while chunk := pipe.read(MB):
            copy.write(chunk)
            if copy.tell() > limit:
                raise too_large(limit)
        size = copy.tell()
        copy.seek(0)
        yield copy, size


def whole(stream: IO[bytes], size: int, limit: int) -> bytes:
    if size > limit:
        raise too_large(limit)
    stream.seek(0)
    chunks, left = [stream.read(size + 1)], limit
    # Its size may be unknown, or it may have grown since it was listed.
    while chunks[-1]:
        if (left := left - len(chunks[-1])) < 0:
            raise too_large(limit)
        chunks.append(stream.read(MB))
    return b"".join(chunks[:-1])


@contextmanager
def _copied(stream: IO[bytes]) -> Iterator[IO[bytes]]:
    with SpooledTemporaryFile(LIMITS.text_bytes) as copy:
        stream.seek(0)
        shutil.copyfileobj(stream, copy)
        yield copy


def _is_shown(member: str) -> bool:
    return not any(map(is_hidden, member.split("/")))


class _Unpacking:
    """One file. The archives within it share its allowance."""

    def __init__(self, reading: ReadOptions, size: int) -> None:
        self._reading, self._allowance = reading, Allowance(size)

    def contents(self, place: _Place, stream: IO[bytes]) -> Iterator[Found]:
        try:
            yield from self._contents(place, stream)
        except Unreadable as error:
            yield InputError(place.name, str(error))
        except _DAMAGE as error:
            yield InputError(place.name, str(damaged("an archive", error)))

    def _contents(self, place: _Place, stream: IO[bytes]) -> Iterator[Found]:
        head = stream.read(kinds.HEAD_BYTES)
        kind = kinds.kind_of(place.file_name, head)
        if kind == "text" and place.file_name == STDIN and self._reading.text_column:
            kind = "jsonl" if head.lstrip().startswith(b"{") else "csv"
        if kind in ("jsonl", "text") and head[:1] == b"{" and not self._reading.text_column:
            lines = head + b"".join(stream.readline(tars.BUFFER_BYTES // 3) for _ in range(2))
            kind = kinds.dump_in_json(lines) or kind
        if place.depth and kind in ("zip", "parquet", "zim"):
            # These are read out of order, and a packed stream can go back only by starting over.
            stream = io.BytesIO(whole(stream, place.size, LIMITS.file_bytes))
        if kind == "zip":
            with zips.archive(stream) as archive:
                kind = kinds.kind_of_zip(archive.namelist())
                if kind == "zip":
                    yield from self._members(place, archive)
                    return
        document = Document(place.name, "", place.path, language=self._reading.language)
        if kind in kinds.VERSIONS:
            document = replace(document, reader=kinds.reader_of(kind, bool(self._reading.ocr)))
        if kind == "picture" and not self._reading.ocr:
            raise Unreadable("is a picture. Give --ocr to read it.")
        if kind == "compressed":
            yield from self._decompressed(place, stream)
        elif kind == "tar":
            yield from self._entries(place, stream)
        elif kind in kinds.DUMPS:
            prefix = self._reading.prefix
            start = None if place.is_handed_in else f"{prefix.rstrip('/')}/" if prefix else ""
            stream.seek(0)
            yield from (DumpPart(document, kind, one, start) for one in pages.batches(kind, stream))
        elif kind in kinds.COLLECTIONS:
            reading = self._reading
            if place.is_handed_in:  # its rows get labels from outside
                reading = replace(reading, fingerprints=None)
            with _copied(stream) if place.is_in_stream else nullcontext(stream) as table:
                yield from rows.documents(kind, table, document, reading, place.prefix)
        elif kind == "latex":
            source = inlined(whole(stream, place.size, LIMITS.text_bytes), place.beside)
            yield Unparsed(document, kind, source.encode("utf-8-sig"))
        elif kind in kinds.PARSED:
            yield Unparsed(document, kind, whole(stream, place.size, LIMITS.file_bytes))
        else:
            limit = LIMITS.query_bytes if self._reading.as_queries else LIMITS.text_bytes
            text = decode(whole(stream, place.size, limit))
            yield replace(document, text=text, warnings=structure.warnings(text))

    def _members(self, place: _Place, archive: ZipFile) -> Iterator[Found]:
        listed = [one for one in archive.infolist() if not one.orig_filename.endswith(("/", "\\"))]
        names = zips.names_of(listed, self._reading.zip_encoding)
        members = sorted(zip(names, listed, strict=True), key=lambda named: named[0])
        if len(members) > LIMITS.archive_members:
            raise Unreadable(f"holds over {LIMITS.archive_members:,} files. Unpack it first.")
        wanted = [
            (name, member)
            for name, member in members
            if _is_shown(name) and not matches(name, self._reading.ignore)
        ]
        self._spend(place, sum(member.file_size for _, member in wanted))
        previous, by_name = None, dict(members)

        def fetch(path: str) -> bytes | None:
            if path not in by_name:
                return None
            with zips.opened(archive, by_name[path]) as stream:
                return whole(stream, by_name[path].file_size, LIMITS.text_bytes)

        def opening(path: str, size: int) -> bytes:
            with suppress(Unreadable, *_DAMAGE), zips.opened(archive, by_name[path]) as stream:
                return stream.read(size)
            return b""

        def read(inner: _Place, member: ZipInfo) -> Iterator[Found]:
            try:
                if inner.file_name == previous:
                    raise Unreadable("is in the archive twice, and only the first was read")
                with zips.opened(archive, member) as stream:
                    yield from self.contents(inner, stream)
            except Unreadable as error:
                yield InputError(inner.name, str(error))

        # What is ignored is part of the export all the same.
        shown = {name: (one.file_size, one.CRC) for name, one in members if _is_shown(name)}
        export = {} if place.is_handed_in else exports.in_archive(place.file_name, shown, opening)
        parts = projects.parts([name for name, _ in wanted], fetch)
        for name, member in (one for one in wanted if one[0] not in parts):
            path, role = place.path and f"{place.path}/{name}", export.get(name, NO_MEMBER)
            inner = _Place(f"{place.name}/{name}", path, name, member.file_size, place.depth + 1)
            is_handed_in = place.is_handed_in or bool(role.hand_in)
            inner = replace(inner, beside=projects.beside(name, fetch), is_handed_in=is_handed_in)
            yield from _as_member(role, inner.name, read(inner, member))
            previous = name

    def _entries(self, place: _Place, stream: IO[bytes]) -> Iterator[Found]:
        """LaTeX files wait for the end, since only then is it known which are parts of others."""
        self._spend(place, 0)
        seen, latex, room = set[str](), dict[str, bytes](), LIMITS.text_bytes

        def inner(name: str, size: int) -> _Place:
            return _Place(
                *(f"{place.name}/{name}", place.path and f"{place.path}/{name}", name, size),
                depth=place.depth + 1,
                beside=projects.beside(name, latex.get),
                is_handed_in=place.is_handed_in,
                is_in_stream=bool(place.depth),
            )

        for name, size, content in tars.entries(stream, self._allowance):
            if not _is_shown(name) or matches(name, self._reading.ignore):
                continue
            within = inner(name, size)
            if not content:
                yield InputError(within.name, "is a link within an archive, and was not followed")
            elif name in seen:
                cause = "is in the archive twice, and only the first was read"
                yield InputError(within.name, cause)
            elif name.lower().endswith(projects.EXTENSIONS) and size <= room:
                latex[name], room = content.read(), room - size
            else:
                yield from self.contents(within, content)
            seen.add(name)
        for name in sorted(latex.keys() - projects.parts(latex, latex.get)):
            yield from self.contents(inner(name, len(latex[name])), io.BytesIO(latex[name]))

    def _decompressed(self, place: _Place, stream: IO[bytes]) -> Iterator[Found]:
        self._spend(place, 0)
        name = compression.inner_name(place.file_name)
        with compression.decompressed(stream, self._allowance, self._reading.threads) as unpacked:
            # Only reading it to its end would tell its size.
            inner = replace(place, file_name=name, size=0, depth=place.depth + 1)
            if unpacked is stream and place.size:
                raise damaged("an archive", "it is not compressed")
            yield from self._contents(inner, unpacked)

    def _spend(self, place: _Place, size: int) -> None:
        if place.depth >= LIMITS.archive_depth:
            raise Unreadable(
                f"is past the limit of {LIMITS.archive_depth} archives within each other. "
                "Unpack it first."
            )
        self._allowance.spend(size)
