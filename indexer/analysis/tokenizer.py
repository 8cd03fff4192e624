"""Cut texts into words, keeping where each one stands."""

import re
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from ...core.kernel import Bytes, Ints, kernel
from .characters import (
    INVISIBLE,
    INVISIBLE_PATTERN,
    LETTER,
    MARK,
    UNSPACED,
    Utf8,
    character_classes,
    code_point,
    is_digit,
    is_number_mark,
)
from .homoglyphs import respell
from .spellings import number_words

_SPACE, _TAB, _LF, _CR = (ord(character) for character in " \t\n\r")
_HYPHEN, _SOFT_HYPHEN, _UNICODE_HYPHEN = 0x2D, 0xAD, 0x2010
_SPECIAL = 255  # a byte that may be more than a letter or a gap
_PIECE = 2**20  # characters
# Many words in a row, with nothing but invisible characters between them.
_FEWEST_HIDDEN, _LONGEST_WORD = 5, 40
_INVISIBLE = re.compile(f"[{INVISIBLE_PATTERN}]")
_JOINED = re.compile(
    rf"(?<!\S)(?:[^\s{INVISIBLE_PATTERN}]+[{INVISIBLE_PATTERN}]+){{{_FEWEST_HIDDEN},}}"
)


@dataclass(frozen=True, eq=False)
class Words:
    """The words of some texts, one text after another."""

    texts: Utf8
    spellings: list[str]  # each distinct word, with A to Z in lower case
    ids: Ints  # per word, its place in `spellings`
    spans: Ints  # per word, its first byte and the one after its last
    bounds: Ints  # text i has words bounds[i] to bounds[i + 1]
    written_ids: Ints  # as `ids`, before any word took the alphabet of its neighbours

    def __len__(self) -> int:
        return len(self.ids)

    @cached_property
    def offsets(self) -> tuple[Ints, Ints]:
        """Where each word starts and ends, in code points from the start of its text."""
        return _offsets(self.texts.content, self.texts.starts, self.spans, self.bounds)


def split_words(texts: Utf8) -> Words:
    """A word is a run of letters, marks and digits, or one letter of an unspaced script.

    A point or a comma between two digits is part of their number.
    Invisible characters in a word, and a hyphen that breaks it over two lines, are stepped over.
    Where such characters join more than any word holds, they stand for spaces.
    """
    classes = character_classes(texts.content)
    spans, bounds = _spans(texts, classes)
    spellings, written_ids = number_words(texts.content, spans, classes)
    spellings, ids = respell(spellings, written_ids, bounds)
    return Words(texts, spellings, ids, spans, bounds, written_ids)


def word_offsets(text: str, is_whole: bool = True) -> tuple[Ints, Ints]:
    """Where each word starts and ends. Only a whole text can tell its invisible spaces."""
    utf8 = Utf8.of([text])
    classes = character_classes(utf8.content)
    spans = _spans(utf8, classes) if is_whole else _scanned(utf8, classes)[:2]
    return _offsets(utf8.content, utf8.starts, *spans)


def word_spans(texts: Utf8) -> Ints:
    """Each word's first byte, and the one after its last."""
    return _spans(texts, character_classes(texts.content))[0]


def count_words(text: str) -> int:
    """A piece at a time, to spare memory. A word at a seam counts twice."""
    pieces = (Utf8.of([text[at : at + _PIECE]]) for at in range(0, len(text), _PIECE))
    return sum(len(_spans(utf8, character_classes(utf8.content))[0]) for utf8 in pieces)


def _spans(texts: Utf8, classes: Bytes) -> tuple[Ints, Ints]:
    spans, bounds, invisibles = _scanned(texts, classes)
    if spaced := _respaced(texts, invisibles):
        spans, bounds, _ = _scanned(spaced, classes)
    return spans, bounds


def _respaced(texts: Utf8, invisibles: Ints) -> Utf8 | None:
    """With a blank for each byte of an invisible space, so that every word keeps its place."""
    content = texts.content
    for at in np.flatnonzero(invisibles >= _FEWEST_HIDDEN):
        place = slice(texts.starts[at], texts.stops[at])
        text = content[place].tobytes().decode()
        if (spaced := _JOINED.sub(_spaced, text)) != text:
            content = content.copy() if content is texts.content else content
            content[place] = np.frombuffer(spaced.encode(), np.uint8)
    if content is texts.content:
        return None
    content.flags.writeable = False  # or the kernel would be compiled a second time
    return texts._replace(content=content)


def _spaced(run: re.Match[str]) -> str:
    pieces = _INVISIBLE.split(run[0])
    are_words = len("".join(pieces)) > 2.5 * sum(map(bool, pieces))
    if len(run[0]) <= _LONGEST_WORD or "\xad" in run[0] or not are_words:
        return run[0]
    return _INVISIBLE.sub(lambda found: " " * len(found[0].encode()), run[0])


def _scanned(texts: Utf8, classes: Bytes) -> tuple[Ints, Ints, Ints]:
    """The spans, each text's first word, and how many invisible characters each has."""
    # Made here, since numpy asks for huge pages and numba does not. Unused pages cost nothing.
    edges = np.empty((texts.stops - texts.starts + 1).sum() + 1, np.uint32)
    invisibles = np.zeros(len(texts.starts), np.int64)
    bounds = _scan(*texts, classes, edges, invisibles)
    return edges[: 2 * bounds[-1]].reshape(-1, 2), bounds, invisibles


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
    point, _ = code_point(utf8, end)
    # "Anglo-Saxon" and "1914-18" keep their hyphens wherever the line ends.
    return end - at if point >= ord("a") and classes[point] == LETTER else 0


@kernel
def _scan(
    utf8: Bytes, starts: Ints, stops: Ints, classes: Bytes, edges: Ints, invisibles: Ints
) -> Ints:
    """Write where each word starts and ends, in turn. Return each text's first word."""
    bounds, words = np.zeros(len(starts) + 1, np.int64), 0
    plain = np.full(256, _SPECIAL, np.uint8)
    for byte in range(0x80):
        # Digits are rarer than points and commas, so it is they that leave the quick loop.
        plain[byte] = _SPECIAL if byte == _HYPHEN or is_digit(byte) else classes[byte]
    for text in range(len(starts)):
        at, stop = int(starts[text]), int(stops[text])
        inside = 0  # the class of the letter that opened the current word, if any
        while at < stop:
            if not inside or (inside == LETTER and edges[2 * words - 1] == at):
                # Most text takes this loop, which has no branch to guess wrong at a word's end.
                edge = 2 * words - inside
                while at < stop:
                    kind = int(np.int64(plain[utf8[np.uint64(at)]]))
                    if kind == _SPECIAL:
                        break
                    edges[np.uint64(edge)] = at
                    edge, inside, at = edge + (kind ^ inside), kind, at + 1
                edges[edge], words = at, (edge + 1) // 2
                if at == stop:
                    break
            point, size = code_point(utf8, at)
            kind = int(classes[point])
            if LETTER <= kind <= UNSPACED or (kind == MARK and inside):
                if kind == UNSPACED or (kind == LETTER and inside != LETTER):
                    edges[2 * words], words, inside = at, words + 1, kind
                edges[2 * words - 1] = at + size
                if is_digit(point) and at + size < stop:
                    mark, mark_size = code_point(utf8, at + size)
                    after = at + size + mark_size
                    if is_number_mark(mark) and after < stop:
                        size += mark_size * is_digit(code_point(utf8, after)[0])
            else:
                blank = 0
                if inside == LETTER and point in (_HYPHEN, _SOFT_HYPHEN, _UNICODE_HYPHEN):
                    blank = _line_break(utf8, at + size, stop, classes)
                if not blank and kind != INVISIBLE:
                    inside = 0
                invisibles[text] += kind == INVISIBLE
                at += blank
            at += size
        bounds[text + 1] = words
    return bounds


@kernel
def _offsets(utf8: Bytes, text_starts: Ints, spans: Ints, bounds: Ints) -> tuple[Ints, Ints]:
    offsets = np.empty((2, len(spans)), np.int32)
    for text, start in enumerate(text_starts):
        # Per byte of the text, the characters that start before it.
        size = spans[bounds[text + 1] - 1, 1] - start if bounds[text] < bounds[text + 1] else 0
        before, chars = np.empty(size + 1, np.int32), 0
        for at in range(size + 1):
            before[at] = chars
            chars += utf8[np.uint64(start + at)] & 0xC0 != 0x80
        for word in range(bounds[text], bounds[text + 1]):
            offsets[0, word] = before[spans[word, 0] - start]
            offsets[1, word] = before[spans[word, 1] - start]
    return offsets[0], offsets[1]
