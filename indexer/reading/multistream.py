"""A bzip2 file of many streams, as Wikipedia's dumps and pbzip2's files are, on several cores."""

import bz2
import io
import re
from collections.abc import Generator, Iterator
from contextlib import closing
from typing import IO, Any

from ...core.executors import map_in_order
from .options import MB

_START = re.compile(rb"BZh[1-9]1AY&SY")
_PIECE_BYTES, _LARGEST_PIECE, _LARGEST_UNPACKED = MB // 2, 4 * MB, 50 * MB

Piece = tuple[int, bytes | None]  # where it starts. None: from there on it is read in turn


class Reader(io.BufferedIOBase):
    """It goes back by starting over."""

    _chunk: io.BytesIO
    _at: int

    def __init__(self, stream: IO[bytes], threads: int) -> None:
        self._stream, self._threads = stream, threads
        self._start()

    def tell(self) -> int:
        return self._at

    def seek(self, offset: int, whence: int = io.SEEK_SET) -> int:
        if offset < self._at:
            self._chunks.close()
            self._start()
        while self._at < offset and self.readinto1(bytearray(min(MB, offset - self._at))):
            pass
        return self._at

    def readinto1(self, buffer: Any) -> int:
        while not (size := self._chunk.readinto(buffer)):
            if (chunk := next(self._chunks, None)) is None:
                break
            self._chunk = io.BytesIO(chunk)
        self._at += size
        return size

    def close(self) -> None:
        self._chunks.close()
        super().close()

    def _start(self) -> None:
        self._chunks, self._chunk, self._at = _chunks(self._stream, self._threads), io.BytesIO(), 0


def _chunks(stream: IO[bytes], threads: int) -> Generator[bytes, None, None]:
    with closing(map_in_order(_unpacked, _pieces(stream), threads, threads)) as pieces:
        for start, content in pieces:
            if content is None:
                stream.seek(start)
                break
            yield content
    with bz2.BZ2File(stream) as rest:
        while chunk := rest.read1(MB):
            yield chunk


def _pieces(stream: IO[bytes]) -> Iterator[Piece]:
    """Each is some whole streams. The last stream, and any that is large, is left."""
    start, held = stream.seek(0), b""
    while len(held) < _LARGEST_PIECE and (more := stream.read(_PIECE_BYTES)):
        held += more
        if end := max((found.start() for found in _START.finditer(held)), default=0):
            yield start, held[:end]
            start, held = start + end, held[end:]
    yield start, None


def _unpacked(piece: Piece) -> Piece:
    """One that is damaged, or a bomb, is left to the reader that can tell where it fails."""
    start, packed = piece
    parts, room = [], _LARGEST_UNPACKED
    while packed:
        decompressor = bz2.BZ2Decompressor()
        try:
            parts.append(decompressor.decompress(packed, room))
        except OSError:
            return start, None
        if not decompressor.eof:
            return start, None
        packed, room = decompressor.unused_data, room - len(parts[-1])
    return start, b"".join(parts) if parts else None
