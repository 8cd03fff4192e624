"""A PDF's title and sections, from its properties and bookmarks, where its text agrees."""

from collections.abc import Iterator
from contextlib import suppress
from itertools import islice
from typing import Any

from .....core.imprint import Imprint
from .....core.outline import Heading, sections_under, title_key
from ....document import end_of_pages
from ...plain import Text
from ..titles import confirmed

_MOST_BOOKMARKS = 5000


def with_outline(text: Text, document: Any) -> Text:
    with suppress(UnicodeError):  # in the properties, which is no reason to lose the text
        title = confirmed(document.get_metadata_value("Title"), text.text)
        text = text._replace(imprint=Imprint(title))
    with suppress(UnicodeError):
        headings = sorted(_headings(text, document), key=lambda one: one.start)
        text = text._replace(sections=sections_under(headings, end_of_pages(text.text, text.pages)))
    return text


def _headings(text: Text, document: Any) -> Iterator[Heading]:
    """A bookmark opens a section if a line of its page says the same. Any ends the last one."""
    reached = -1
    lines: dict[int, dict[str, tuple[str, int]]] = {}
    for bookmark in islice(document.get_toc(), _MOST_BOOKMARKS):
        place = bookmark.get_dest()
        page = place.get_index() if place else None
        if page is None or page >= len(text.pages):
            continue
        if page not in lines:
            lines[page] = _lines(text, page)
        if found := lines[page].pop(title_key(bookmark.get_title()), None):
            title, reached = found
            yield Heading(title, bookmark.level + 1, reached)
        else:
            start, end = _page_span(text, page)
            yield Heading("", bookmark.level + 1, start if start > reached else end)


def _page_span(text: Text, page: int) -> list[int]:
    return [*text.pages[page : page + 2], len(text.text)][:2]


def _lines(text: Text, page: int) -> dict[str, tuple[str, int]]:
    """Each with its offset, by its words."""
    at, end = _page_span(text, page)
    lines: dict[str, tuple[str, int]] = {}
    for line in text.text[at:end].splitlines(keepends=True):
        if key := title_key(line):
            lines.setdefault(key, (line, at))
        at += len(line)
    return lines
