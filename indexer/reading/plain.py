"""Bytes to text."""

import codecs
import io
from collections.abc import Iterator
from contextlib import contextmanager
from typing import IO, NamedTuple

import chardet

from ...core.errors import ResultWarning
from ...core.imprint import NO_IMPRINT, Imprint
from ...core.outline import Section
from .options import Unreadable

_CHUNK = 1 << 20
_SOUND_PER_STRAY = 8  # bytes of well-formed UTF-8 beyond ASCII; other encodings have under 2


class Text(NamedTuple):
    text: str
    pages: tuple[int, ...] = ()  # the offset at which each page starts
    warnings: tuple[ResultWarning, ...] = ()
    sections: tuple[Section, ...] = ()
    imprint: Imprint = NO_IMPRINT
    authors: tuple[str, ...] = ()


def decode(content: bytes) -> str:
    return content.decode(_encoding(content), "replace")


def as_utf8(content: bytes) -> bytes:
    """UTF-16 and UTF-32 that open with a mark, or with markup. All else stays as it is."""
    for encoding in ("utf-32-le", "utf-32-be", "utf-16-le", "utf-16-be"):
        opening = content[:16].decode(encoding, "replace")
        if opening[:1] == "\ufeff" or (opening.isascii() and opening[:4].isprintable()):
            return content.decode(encoding, "replace").removeprefix("\ufeff").encode()
    return content


def encoding_of(stream: IO[bytes]) -> str:
    """Its first lines that are not plain ASCII show it."""
    stream.seek(0)
    telling = stream.read(_CHUNK) + stream.readline(_CHUNK)
    while 0 not in telling and len(telling) < 2 * _CHUNK and (chunk := stream.read(_CHUNK)):
        if not (chunk := chunk + stream.readline(_CHUNK)).isascii():
            telling += b"".join(line for line in chunk.splitlines(True) if not line.isascii())
    encoding = _encoding(telling)
    # The detector names ASCII's superset, which is far slower to decode.
    is_ascii = codecs.lookup(encoding).name == "cp1252" and telling.isascii() and not stream.read(1)
    return "ascii" if is_ascii else encoding


@contextmanager
def decoding(stream: IO[bytes], encoding: str, newline: str = "") -> Iterator[IO[str]]:
    stream.seek(0)
    text = io.TextIOWrapper(stream, encoding, "replace", newline)
    try:
        yield text
    finally:
        text.detach()


def well_formed(text: str) -> str:
    """Escapes in JSON and RTF can spell halves of a character, which nothing can store."""
    if not text.isascii():
        try:
            text.encode("utf-16")
        except UnicodeEncodeError:
            return text.encode("utf-16", "surrogatepass").decode("utf-16", "replace")
    return text


def _encoding(content: bytes) -> str:
    content = _without_strays(content)
    found = chardet.detect(content, max_bytes=len(content) + 1, prefer_superset=True)
    # The detector names no encoding for a picture, but neither for ASCII rich in control codes.
    is_plain = (
        found["mime_type"] == "application/octet-stream" and content.count(0) < len(content) / 10
    )
    if not found["encoding"] and not (is_plain and content.isascii()):
        raise Unreadable(f"is not text, but {found['mime_type']}")
    return found["encoding"] or "ascii"


def _without_strays(content: bytes) -> bytes:
    """Every detector rules UTF-8 out at the first stray byte, so it is not shown a rare one."""
    if content.isascii():
        return content
    sound = content.decode(errors="ignore")
    if len(utf8 := sound.encode()) == len(content):
        return content
    strays, beyond_ascii = (
        len(content) - len(utf8),
        len(utf8) - len(sound.encode("ascii", "ignore")),
    )
    return utf8 if beyond_ascii >= _SOUND_PER_STRAY * strays else content
