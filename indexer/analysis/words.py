"""Cut texts into words, keeping where each one stands."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
import pyarrow as pa

from ..kernel import Bytes, Ints, kernel
from .characters import INVISIBLE, LETTER, MARK, UNSPACED, character_classes
from .neighbours import respell

_SPACE, _TAB, _LF, _CR = (ord(character) for character in " \t\n\r")
_HYPHEN, _SOFT_HYPHEN, _UNICODE_HYPHEN = 0x2D, 0xAD, 0x2010


@dataclass(frozen=True, eq=False)
class Words:
    """The words of some texts, one text after another."""

    spellings: list[str]  # each distinct word, with A to Z in lower case
    ids: Ints  # per word, its place in `spellings`
    starts: Ints  # per word, in code points from the start of its text
    ends: Ints
    bounds: Ints  # text i has words bounds[i] to bounds[i + 1]

    def __len__(self) -> int:
        return len(self.ids)


def split_words(texts: Sequence[str]) -> Words:
    """A word is a run of letters, marks and digits, or one letter of an unspaced script.

    Invisible characters in a word, and a hyphen that breaks it over two lines, are stepped over.
    """
    letters, cuts, starts, ends, bounds = _scanned(texts)
    words = pa.StringArray.from_buffers(len(starts), pa.py_buffer(cuts), pa.py_buffer(letters))
    distinct = words.dictionary_encode()
    ids = np.frombuffer(distinct.indices.buffers()[1] or b"", np.int32, len(starts))
    return Words(*respell(distinct.dictionary.to_pylist(), ids, bounds), starts, ends, bounds)


def word_offsets(text: str) -> tuple[Ints, Ints]:
    """Where each word of a text starts and ends."""
    return _scanned([text])[2:4]


def _scanned(texts: Sequence[str]) -> tuple[Bytes, Ints, Ints, Ints, Ints]:
    encoded = [text.encode("utf-8", "replace") for text in texts]
    text_bounds = np.cumsum([0, *map(len, encoded)])
    if text_bounds[-1] >= 2**31:
        raise ValueError("over 2 GB of text at once")
    utf8 = np.frombuffer(b"".join(encoded), np.uint8)
    # Made here, since numpy asks for huge pages and numba does not. Unused pages cost nothing.
    letters, most = np.empty_like(utf8), len(utf8) // 2 + len(text_bounds) + 1
    cuts, starts, ends = (np.empty(most, np.int32) for _ in range(3))
    bounds = _scan(utf8, text_bounds, character_classes(), letters, cuts, starts, ends)
    words = bounds[-1]
    return letters[: cuts[words]], cuts[: words + 1], starts[:words], ends[:words], bounds


@kernel
def _decode(utf8: Bytes, at: int) -> tuple[int, int]:
    """The code point at a byte of valid UTF-8, and its size in bytes."""
    point = int(np.int64(utf8[at]))
    if point < 0x80:
        return point, 1
    size = 2 if point < 0xE0 else 3 if point < 0xF0 else 4
    point &= 0xFF >> (size + 1)
    for byte in range(at + 1, at + size):
        point = point << 6 | utf8[byte] & 0x3F
    return point, size


@kernel
def _line_break(utf8: Bytes, at: int, stop: int, classes: Bytes) -> int:
    """The size of the blank from `at`, if it holds one line end and a letter follows; else 0."""
    end, line_ends = at, 0
    while end < stop and utf8[end] in (_SPACE, _TAB, _LF, _CR):
        line_ends += utf8[end] == _LF or (
            utf8[end] == _CR and end + 1 < stop and utf8[end + 1] != _LF
        )
        end += 1
    if line_ends != 1 or end == stop:
        return 0
    point, _ = _decode(utf8, end)
    # "Anglo-Saxon" and "1914-18" keep their hyphens wherever the line ends.
    return end - at if point >= ord("a") and classes[point] == LETTER else 0


@kernel
def _scan(
    utf8: Bytes,
    text_bounds: Ints,
    classes: Bytes,
    letters: Bytes,
    cuts: Ints,
    starts: Ints,
    ends: Ints,
) -> Ints:
    """Write the words' letters, cuts between them and offsets. Return each text's first word."""
    bounds = np.zeros(len(text_bounds), np.int64)
    words = written = 0
    for text in range(len(text_bounds) - 1):
        at, stop, char = int(text_bounds[text]), int(text_bounds[text + 1]), 0
        inside = 0  # the class of the letter that opened the current word, if any
        while at < stop:
            point, size = int(np.int64(utf8[at])), 1
            if point >= 0x80:
                point, size = _decode(utf8, at)
            kind = int(classes[point])
            if LETTER <= kind <= UNSPACED or (kind == MARK and inside):
                if kind == UNSPACED or (kind == LETTER and inside != LETTER):
                    cuts[words], starts[words] = written, char
                    words += 1
                    inside = kind
                letters[written] = utf8[at] + 32 * ((point >= ord("A")) & (point <= ord("Z")))
                if size > 1:
                    for byte in range(1, size):
                        letters[written + byte] = utf8[at + byte]
                written += size
                ends[words - 1] = char + 1
            else:
                blank = 0
                if inside == LETTER and point in (_HYPHEN, _SOFT_HYPHEN, _UNICODE_HYPHEN):
                    blank = _line_break(utf8, at + size, stop, classes)
                if not blank and kind != INVISIBLE:
                    inside = 0
                at += blank
                char += blank
            at += size
            char += 1
        bounds[text + 1] = words
    cuts[words] = written
    return bounds
