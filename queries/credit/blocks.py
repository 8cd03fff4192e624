"""Quotations that are set off from the text: by `>`, or by an indent."""

import re
from collections.abc import Iterator
from itertools import groupby

from .layout import Paragraph, Span
from .settings import SETTINGS

_ANGLED_LINES = re.compile(r"^[ \t]{0,8}>.*(?:\n[ \t]{0,8}>.*)*", re.MULTILINE)
_LIST_ITEM = re.compile(r"(?:[-*•–]|\d{1,3}[.)])\s")
_SENTENCE_END = re.compile(r"[.!?…:,。][\"'”’»)\]\d⁰¹²³⁴-⁹]{0,4}\Z")


def block_quotations(text: str, paragraphs: list[Paragraph]) -> Iterator[Span]:
    if ">" in text:
        yield from (lines.span() for lines in _ANGLED_LINES.finditer(text))
    # Headings do not set the margin: they may stand out from a text that is all indented.
    margin = min((each.indent for each in paragraphs if _is_prose(text, each)), default=None)
    if margin is None:
        return

    def stands_in(paragraph: Paragraph) -> bool:
        indented = paragraph.indent >= margin + SETTINGS.block_indent
        return indented and not _LIST_ITEM.match(text, paragraph.start)

    runs = [list(run) for _, run in groupby(paragraphs, stands_in)]
    for place, run in enumerate(runs):
        if stands_in(run[0]):
            before = runs[place - 1][-1] if place else None
            after = runs[place + 1][0] if place + 1 < len(runs) else None
            block = _block(text, before, run, after)
            if block and block[-1].end - block[0].start <= SETTINGS.longest_quotation:
                yield block[0].start, block[-1].end


def _block(
    text: str, before: Paragraph | None, run: list[Paragraph], after: Paragraph | None
) -> list[Paragraph]:
    """The part of a run of indented paragraphs that is a block quote."""
    if before and _LIST_ITEM.match(text, before.start):
        return []
    introduced = before and _is_prose(text, before) and text[before.end - 1] == ":"
    resumed = after and _is_prose(text, after)
    if any(paragraph.lines > 1 for paragraph in run):
        minor = 2 * (run[-1].end - run[0].start) < len(text)
        return run if introduced or resumed or minor else []
    # A paragraph of one line may only have the first-line indent that its neighbours have.
    if not before or run[0].indent < before.first_indent + SETTINGS.block_indent:
        return []
    if introduced:
        return run if resumed else run[:1]
    return run if resumed and len(run) == 1 and _is_prose(text, before) else []


def _is_prose(text: str, paragraph: Paragraph) -> bool:
    start, end = paragraph.start, paragraph.end
    if end - start > SETTINGS.widest_line:
        return True
    return text.find(" ", start, end) >= 0 and bool(_SENTENCE_END.search(text, start, end))
