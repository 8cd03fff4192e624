"""Texts as the bytes that kernels read, so that a segment's texts are encoded only once."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

import numpy as np

from ..kernel import Bytes, Ints, kernel

# Words are read 16 bytes at a time, so this many follow the last text.
PADDING = 16


class Utf8(NamedTuple):
    """Text i is `content[starts[i] : stops[i]]`."""

    content: Bytes
    starts: Ints
    stops: Ints

    @classmethod
    def of(cls, texts: Sequence[str]) -> "Utf8":
        encoded = [text.encode("utf-8", "replace") for text in texts]
        bounds = np.array([0, *map(len, encoded)]).cumsum()
        if bounds[-1] >= 2**31:
            raise ValueError("over 2 GB of text at once")
        content = np.frombuffer(b"".join([*encoded, bytes(PADDING)]), np.uint8)
        return cls(content, bounds[:-1], bounds[1:])

    def each(self) -> Iterator[memoryview]:
        spans = map(slice, self.starts.tolist(), self.stops.tolist())
        return map(self.content.data.__getitem__, spans)

    def only(self, texts: Ints) -> "Utf8":
        return Utf8(self.content, self.starts[texts], self.stops[texts])


@kernel
def code_point(utf8: Bytes, at: int) -> tuple[int, int]:
    """The code point at a byte of valid UTF-8, and its size in bytes."""
    point = int(np.int64(utf8[at]))
    if point < 0x80:
        return point, 1
    size = 2 if point < 0xE0 else 3 if point < 0xF0 else 4
    point &= 0xFF >> (size + 1)
    for byte in range(at + 1, at + size):
        point = point << 6 | utf8[byte] & 0x3F
    return point, size
