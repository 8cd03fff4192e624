"""The scripts of South and Southeast Asia draw a syllable as a cluster of glyphs, in any order.

A PDF gives each cluster's letters as its `ActualText`. PDFium sorts the glyphs from left to right,
which tears clusters apart and repeats them, and it takes the steps within one for spaces. So such
a page is taken in the order of drawing, and its spaces are found anew.
"""

import re
import unicodedata
from collections import defaultdict
from collections.abc import Callable, Iterator
from itertools import groupby
from typing import Any, NamedTuple

import pypdfium2.raw as raw

from .objects import Box, Drawn, address

CLUSTERED = re.compile("[\u0900-\u109f\u1780-\u17ff]{2}")
_SPACE = 0.13  # the narrowest gap between words, in heights of a line


class Placed(NamedTuple):
    character: str
    number: int  # PDFium's
    box: Box


def as_drawn(handle: Any, text: str, box: Callable[[int], Box], texts: list[Drawn]) -> list[Placed]:
    """`text` has a character for each of the text page's."""
    placed: list[Placed] = []
    right = 0.0
    for run in _runs(handle, text, box, texts):
        first, (left, bottom, end, top) = run[0].character, run[0].box
        if placed:
            last, height = placed[-1], top - bottom
            is_next_line = abs(bottom - last.box[1]) > height or left < right - 2 * height
            is_set_on = unicodedata.category(first)[0] == "M" and end - left < _SPACE * height
            is_apart = is_next_line or left - right > _SPACE * height
            if is_apart and not (is_set_on and abs(left - right) < height):
                placed.append(last._replace(character=" "))
                right = left
        placed += run
        right = max(right, *(one.box[2] for one in run))
    return placed


def _runs(
    handle: Any, text: str, box: Callable[[int], Box], texts: list[Drawn]
) -> Iterator[list[Placed]]:
    """The characters of each cluster, and of each text that is in none."""
    numbers = defaultdict[int, list[int]](list)
    for at in range(len(text)):
        if not raw.FPDFText_IsGenerated(handle, at):
            numbers[address(raw.FPDFText_GetTextObject(handle, at))].append(at)
    for (is_cluster, _), group in groupby(texts, _cluster):
        parts = list(group)
        own = next(filter(None, (numbers[address(part.handle)] for part in parts)), None)
        if own and is_cluster:
            left, bottom, right, top = box(own[0])
            sides = [left, right, *(side for part in parts for side in part.box[::2])]
            yield [Placed(text[at], at, (min(sides), bottom, max(sides), top)) for at in own]
        elif own:
            run = []
            for at in range(own[0], own[-1] + 1):  # with the spaces that PDFium saw within it
                if at in own or text[at] == " ":
                    run.append(Placed(text[at], at, box(at)))
            yield run


def _cluster(text: Drawn) -> tuple[bool, int]:
    """Whether it is part of one, and what those parts have in common."""
    for at in range(raw.FPDFPageObj_CountMarks(text.handle)):
        mark = raw.FPDFPageObj_GetMark(text.handle, at)
        if raw.FPDFPageObjMark_GetParamValueType(mark, b"ActualText"):
            return True, address(mark)
    return False, address(text.handle)
