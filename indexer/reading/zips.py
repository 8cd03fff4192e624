"""ZIP files: archives, and the packages that DOCX, ODT and EPUB are."""

import io
import re
import struct
from typing import IO
from zipfile import ZIP_DEFLATED, ZIP_STORED, BadZipFile, ZipFile, ZipInfo

import chardet

from .options import LIMITS, Unreadable, damaged, too_large

_ENCRYPTED, _NAMED_IN_UTF_8 = 0x1, 0x800
_UNICODE_PATH = 0x7075
_MEMBER = b"PK\x03\x04"
_OFFSET_FIELD, _IN_ZIP64 = 42, 0xFFFFFFFF  # in an entry of the directory
_NAME_ENCODINGS = "ascii utf-8 cp437 cp850 cp852 cp866 cp932 gb18030 cp949 big5hkscs".split()
_FAULTS = (BadZipFile, NotImplementedError, ValueError, OSError)


def archive(stream: IO[bytes]) -> ZipFile:
    try:
        return _whole(stream)
    except _FAULTS as error:
        raise damaged("an archive", error) from error


def package(content: bytes) -> ZipFile:
    return _whole(io.BytesIO(content))


def _whole(stream: IO[bytes]) -> ZipFile:
    """A ZIP that is cut short has lost its directory, and zipfile then finds that of a ZIP within
    it, such as a DOCX. It takes all before that one for a prefix, and shifts the offsets.
    """
    found = ZipFile(stream)
    stream.seek(0)
    # A true prefix, as of an archive that unpacks itself, is no member. A split one has a mark.
    if _MEMBER in stream.read(2 * len(_MEMBER)) and not _is_in_place(found, stream):
        raise BadZipFile("it is cut short, or joined to another")
    return found


def _is_in_place(found: ZipFile, stream: IO[bytes]) -> bool:
    """Whether the directory's first member lies where it says."""
    if not (members := found.infolist()):
        return False
    stream.seek(found.start_dir + _OFFSET_FIELD)
    return int.from_bytes(stream.read(4), "little") in (members[0].header_offset, _IN_ZIP64)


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


def names_of(members: list[ZipInfo], encoding: str | None) -> list[str]:
    """From the bytes as stored, since each version of Python makes something else of them."""
    stored = [_unicode_name(member) or member.orig_filename.encode("cp437") for member in members]
    if not encoding:
        # macOS writes UTF-8 without saying so, and Windows its OEM code page.
        unsaid = b" ".join(name for name in stored if isinstance(name, bytes))
        found = chardet.detect(unsaid, include_encodings=_NAME_ENCODINGS, no_match_encoding=None)
        encoding = found["encoding"] or "cp437"
    names = (n if isinstance(n, str) else n.decode(encoding, "backslashreplace") for n in stored)
    steps = (re.sub(r"\\(?!x[89a-f][0-9a-f])", "/", name).split("/") for name in names)
    return ["/".join(step for step in path if step not in ("", ".", "..")) for path in steps]


def _unicode_name(member: ZipInfo) -> str | None:
    """By its flag, or in Info-ZIP's extra field for a Unicode path."""
    if member.flag_bits & _NAMED_IN_UTF_8:
        return member.orig_filename
    extra = member.extra
    while len(extra) >= 4:
        kind, size = struct.unpack("<HH", extra[:4])
        if kind == _UNICODE_PATH:
            return extra[9 : 4 + size].decode(errors="replace")
        extra = extra[4 + size :]
    return None
