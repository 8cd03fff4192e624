"""What markup calls a licence is stock wording, however few documents hold it."""

from dataclasses import replace

from ...engine.documents import Source
from .check import Check
from .choice import Match

_WITHIN = 0.8  # the share of a match that lies in a licence. It may run on into a heading


def with_licences(check: Check, matches: list[Match]) -> list[Match]:
    """The source must say so too, or a query could hide any text in its licence."""
    return [
        replace(one, is_stock=True)
        if _is_licence(check.query, one.in_query)
        and _is_licence(check.source(one.doc_id), one.in_source)
        else one
        for one in matches
    ]


def _is_licence(document: Source, words: slice) -> bool:
    for section in document.marked_sections:
        if section.kind == "licence":
            start, end = document.span(words.start, words.stop)
            if min(end, section.end) - max(start, section.start) >= _WITHIN * (end - start):
                return True
    return False
