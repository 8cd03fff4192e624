"""Bytes to text."""

import io
from collections.abc import Iterator
from contextlib import contextmanager
from typing import IO, NamedTuple

import chardet

from .options import Unreadable

_CHUNK = 1 << 20


class Text(NamedTuple):
    text: str
    pages: tuple[int, ...] = ()  # the offset at which each page starts


def decode(content: bytes) -> str:
    return content.decode(_encoding(content), "replace")


@contextmanager
def decoding(stream: IO[bytes]) -> Iterator[IO[str]]:
    """A stream as text. Its first stretch that is not plain ASCII shows the encoding."""
    stream.seek(0)
    chunks = iter(lambda: stream.read(_CHUNK), b"")
    telling = next((chunk for chunk in chunks if not chunk.isascii() or 0 in chunk), b"")
    encoding = _encoding(telling + stream.read(_CHUNK))
    stream.seek(0)
    text = io.TextIOWrapper(stream, encoding, "replace", newline="")
    try:
        yield text
    finally:
        text.detach()


def well_formed(text: str) -> str:
    """Escapes in JSON and RTF can spell halves of a character, which nothing can store."""
    return (
        text
        if text.isascii()
        else text.encode("utf-16", "surrogatepass").decode("utf-16", "replace")
    )


def _encoding(content: bytes) -> str:
    found = chardet.detect(content, max_bytes=len(content) + 1, prefer_superset=True)
    # The detector names no encoding for a picture, but neither for ASCII rich in control codes.
    is_plain = (
        found["mime_type"] == "application/octet-stream" and content.count(0) < len(content) / 10
    )
    if not found["encoding"] and not (is_plain and content.isascii()):
        raise Unreadable(f"is not text, but {found['mime_type']}")
    return found["encoding"] or "ascii"
