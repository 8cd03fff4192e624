"""What markup calls a licence, thanks or a declaration is stock wording, however few hold it."""

from dataclasses import replace

from ....core.intervals import union
from ...engine.documents import Source
from .check import Check
from .choice import Match

_WITHIN = 0.8  # the share of a match that lies in those. It may run on into a heading


def with_statements(check: Check, matches: list[Match]) -> list[Match]:
    """The source must say so too, or a query could hide any text in its licence."""
    return [
        replace(one, is_stock=True)
        if _is_statement(check.query, one.in_query)
        and _is_statement(check.source(one.doc_id), one.in_source)
        else one
        for one in matches
    ]


def _is_statement(document: Source, words: slice) -> bool:
    """Or a reference list, whose entries a statement of data repeats."""
    marked = union((s.start, s.end) for s in document.marked_sections if s.kind)
    if not marked:
        return False
    start, end = document.span(words.start, words.stop)
    return sum(max(0, min(end, b) - max(start, a)) for a, b in marked) >= _WITHIN * (end - start)
