"""ZIP files: archives, and the packages that DOCX, ODT and EPUB are."""

import io
from contextlib import suppress
from typing import IO
from zipfile import ZIP_DEFLATED, ZIP_STORED, BadZipFile, ZipFile, ZipInfo

from .options import LIMITS, Unreadable, damaged, too_large

_ENCRYPTED, _NAMED_IN_UTF_8 = 0x1, 0x800
_FAULTS = (BadZipFile, NotImplementedError, ValueError, OSError)


def archive(stream: IO[bytes]) -> ZipFile:
    try:
        return ZipFile(stream)
    except _FAULTS as error:
        raise damaged("an archive", error) from error


def package(content: bytes) -> ZipFile:
    return ZipFile(io.BytesIO(content))


def part(package: ZipFile, name: str) -> bytes:
    member = package.getinfo(name)
    if member.file_size > LIMITS.file_bytes:
        raise too_large(LIMITS.file_bytes)
    with opened(package, member) as stream:
        return stream.read(member.file_size)


def opened(archive: ZipFile, member: ZipInfo) -> IO[bytes]:
    if member.flag_bits & _ENCRYPTED:
        raise Unreadable("is encrypted. Unpack it with its password first.")
    # With the other methods, zipfile puts no bound on what one read unpacks.
    if member.compress_type not in (ZIP_STORED, ZIP_DEFLATED):
        raise Unreadable("is packed by another method than Deflate. Unpack it first.")
    try:
        return archive.open(member)
    except _FAULTS as error:
        raise damaged("an archive", error) from error


def name_of(member: ZipInfo) -> str:
    name = member.filename
    if not member.flag_bits & _NAMED_IN_UTF_8:
        with suppress(UnicodeError):  # macOS writes UTF-8 without saying so
            name = name.encode("cp437").decode()
    steps = name.replace("\\", "/").split("/")
    return "/".join(step for step in steps if step not in ("", ".", ".."))
