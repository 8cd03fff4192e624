"""One account of a pair. Each side judges by itself what is common, and the two can differ."""

from bisect import bisect_right
from dataclasses import replace

from ....core.intervals import Span, union
from ....warehouse.schema import doc_id
from ...engine.documents import Source
from ...engine.searcher import Searcher
from ...reuse.passages.choice import Match
from .linking import Link, Shared, Side


def agreed(searcher: Searcher, link: Link) -> Link:
    """A passage is common only if it is so from both sides. In doubt, it counts."""
    if not any(one.is_common for one in link.a_matches + link.b_matches):
        return link
    a, b = (searcher.document(doc_id(name)) for name in (link.a, link.b))
    # Where only one of the two was handed in, the other is the reading itself.
    is_reading = a.is_submission != b.is_submission
    ours, theirs = link.a_matches, link.b_matches
    if is_reading or any(_is_all_named(side) for side in (ours, theirs)):
        ours, theirs = ([replace(one, is_common=False) for one in side] for side in (ours, theirs))
    while (both := (_named(ours, theirs), _named(theirs, ours))) != (ours, theirs):
        ours, theirs = both
    in_a, in_b = _named_spans(a, ours), _named_spans(b, theirs)
    passages = [Shared(_judged(one.a, in_a), _judged(one.b, in_b)) for one in link.passages]
    return link._replace(passages=passages, a_matches=ours, b_matches=theirs)


def _is_all_named(side: list[Match]) -> bool:
    return bool(side) and not any(one.is_common for one in side)


def _named(ours: list[Match], theirs: list[Match]) -> list[Match]:
    """Ours, of which none is common where the other side names its partner."""
    named = union(
        (one.source_first_word, one.in_source.stop) for one in theirs if not one.is_common
    )
    return [
        replace(one, is_common=False)
        if one.is_common and _meets(named, one.first_word, one.in_query.stop)
        else one
        for one in ours
    ]


def _named_spans(text: Source, matches: list[Match]) -> list[Span]:
    """In characters."""
    return union(text.span(m.first_word, m.in_query.stop) for m in matches if not m.is_common)


def _judged(side: Side | None, named: list[Span]) -> Side | None:
    if side and side.common and _meets(named, side.start, side.end):
        return side._replace(common=False)
    return side


def _meets(spans: list[Span], start: int, end: int) -> bool:
    """The spans are in order, and apart."""
    at = bisect_right(spans, start, key=lambda span: span[1])
    return at < len(spans) and spans[at][0] < end
