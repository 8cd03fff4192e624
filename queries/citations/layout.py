"""Paragraphs and sentences, in text that may or may not be hard-wrapped."""

import re
from typing import NamedTuple

from .settings import SETTINGS

_FINAL = frozenset(".!?…:)]\"'”“’»«。」⁰¹²³⁴⁵⁶⁷⁸⁹0123456789")
_STOP = re.compile(r"[.!?…。！？](?:(?<=[。！？])|(?=[\"'”“’‘»«)\]\[^\d⁰¹²³⁴-⁹]{0,8}\s{1,9}(\S)))")
_ABBREVIATION = re.compile(r"\b(?:[^\W\d]|al|cf|pp|vs|Dr|Mrs?|Ms|Prof|St|Fig|No|[Vv]ol)\Z")


class Paragraph(NamedTuple):
    start: int  # at its first character that is not a blank
    end: int
    first_indent: int  # columns
    indent: int  # of its least indented line
    lines: int


def paragraphs(text: str) -> list[Paragraph]:
    """Cut at blank lines, and where a sentence ends with an unwrapped line or a new indent."""
    found = []
    at = start = end = first = least = lines = last_indent = last_width = 0
    for line in text.splitlines(keepends=True):
        content = line.strip()
        width = len(content)
        blanks = line.find(content[0]) if content else 0
        indent = blanks and len(line[:blanks].expandtabs(4))
        if lines and (
            not content
            or (
                text[end - 1] in _FINAL
                and (
                    max(width, last_width) > SETTINGS.widest_line
                    or indent > last_indent
                    or (indent < last_indent and (lines > 1 or content[0].isupper()))
                )
            )
        ):
            found.append(Paragraph(start, end, first, least, lines))
            lines = 0
        if content:
            if not lines:
                start, first, least = at + blanks, indent, indent
            elif indent < least:
                least = indent
            end, last_indent, last_width = at + blanks + width, indent, width
            lines += 1
        at += len(line)
    if lines:
        found.append(Paragraph(start, end, first, least, lines))
    return found


def sentence_stops(text: str, paragraph: Paragraph) -> list[int]:
    """The offsets of the marks that end a paragraph's sentences."""
    return [
        at
        for stop in _STOP.finditer(text, paragraph.start, paragraph.end)
        if not (stop[1] or "").islower()
        and not _ABBREVIATION.search(text, max((at := stop.start()) - 4, 0), at)
    ]
