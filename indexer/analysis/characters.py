"""Texts as UTF-8 that kernels read, and the part that each character plays in a word."""

import unicodedata
from collections.abc import Iterator, Sequence
from functools import cache
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from ...core.kernel import Bytes, Ints, kernel

OTHER, LETTER, UNSPACED, MARK, INVISIBLE = range(5)

# Scripts written without spaces, where each letter stands as a word.
_UNSPACED_RANGES = (
    (0x0E00, 0x0EFF),  # Thai, Lao
    (0x1000, 0x109F),  # Myanmar
    (0x1780, 0x17FF),  # Khmer
    (0x2F00, 0x2FD5),  # Kangxi radicals
    (0x3005, 0x30FF),  # iteration marks, hiragana, katakana
    (0x31F0, 0x9FFF),  # Han
    (0xF900, 0xFAFF),  # Han, compatibility forms
    (0xFF66, 0xFF9F),  # half-width katakana
    (0x20000, 0x3FFFF),  # Han, further planes
)
UNSPACED_PATTERN = "".join(f"{chr(first)}-{chr(last)}" for first, last in _UNSPACED_RANGES)
_INVISIBLE_RANGES = (
    (0x034F, 0x034F),  # grapheme joiner
    (0xFE00, 0xFE0F),  # variation selectors
    (0xE0000, 0xE01EF),  # tags, further variation selectors
)
# The same for a regular expression, with those format characters that are in use.
INVISIBLE_PATTERN = (
    "\xad\u061c\u180e\u200b-\u200f\u202a-\u202e\u2060-\u206f\ufeff\ufff9-\ufffb"
    + "".join(f"{chr(first)}-{chr(last)}" for first, last in _INVISIBLE_RANGES)
)
RADICALS = slice(0x2F00, 0x2FD6)  # symbols by name, which PDFs have for letters of their shape
_HAN_PLANES = slice(0x20000, 0x40000)
_ALPHABETS, _FIRST_BYTE_BEYOND = 0x3000, 0xE3


def code_points(text: str) -> NDArray[np.uint32]:
    """A text as a read-only array, with an entry for each of its offsets."""
    return np.frombuffer(text.encode("utf-32-le", "replace"), np.uint32)


def character_classes(utf8: Bytes) -> Bytes:
    """By code point, for those of some text. To look them all up takes ten times as long."""
    return _classes(_ALPHABETS if utf8.max() < _FIRST_BYTE_BEYOND else _HAN_PLANES.start)


@cache
def _classes(looked_up: int) -> Bytes:
    points = np.arange(looked_up, dtype="<u4").tobytes().decode("utf-32le", "surrogatepass")
    categories = np.frombuffer("".join(map(unicodedata.category, points)).encode(), "S2")
    groups = categories.astype("S1")
    classes = np.zeros(0x110000, np.uint8)
    classes[: len(points)] = np.select(
        [categories == b"Cf", groups == b"M", (groups == b"L") | (groups == b"N")],
        [INVISIBLE, MARK, LETTER],
        OTHER,
    )
    classes[_HAN_PLANES] = classes[RADICALS] = UNSPACED
    for first, last in _UNSPACED_RANGES:
        script = classes[first : last + 1]
        script[script == LETTER] = UNSPACED
    for first, last in _INVISIBLE_RANGES:
        classes[first : last + 1] = INVISIBLE
    classes[0xFF9E:0xFFA0] = MARK  # the voicing marks of half-width katakana
    # Raised digits mark footnotes, and these modifier letters are typed as apostrophes.
    classes[[ord(character) for character in "⁰¹²³⁴⁵⁶⁷⁸⁹ʹʻʼʽ"]] = OTHER
    # Hangul fillers are letters by name, and blanks to the eye.
    classes[[0x115F, 0x1160, 0x3164, 0xFFA0]] = OTHER
    return classes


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
def is_digit(point: int) -> bool:
    """One of ours, or an Arabic, Persian, Indic or full-width one."""
    if 0x0966 <= point < 0x0DF0:
        return 0x66 <= point & 0x7F <= 0x6F
    return point & 0xF < 10 and point >> 4 in (0x3, 0x66, 0x6F, 0xFF1)


@kernel
def is_number_mark(point: int) -> bool:
    """Whether it may part a number's decimals or thousands: . , and their other forms."""
    return point in (0x2E, 0x2C, 0x066B, 0x066C, 0xFF0E)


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
