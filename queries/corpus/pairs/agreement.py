"""One account of a pair. Each side judges by itself what is common, and the two can differ."""

from ....core.intervals import Span, meets, union
from ....warehouse.schema import doc_id
from ...engine.documents import Source
from ...engine.searcher import Searcher
from ...reuse.passages.choice import Match
from ...reuse.passages.common import agreed_sides
from .linking import LinkedPair, Shared, Side


def agreed(searcher: Searcher, link: LinkedPair) -> LinkedPair:
    if not any(one.is_common for one in link.a_matches + link.b_matches):
        return link
    a, b = (searcher.document(doc_id(name)) for name in (link.a, link.b))
    # Where only one of the two was handed in, the other is the reading itself.
    is_reading = a.is_submission != b.is_submission
    ours, theirs = agreed_sides(link.a_matches, link.b_matches, is_reading)
    in_a, in_b = _named_spans(a, ours), _named_spans(b, theirs)
    passages = [Shared(_judged(one.a, in_a), _judged(one.b, in_b)) for one in link.passages]
    return link._replace(passages=passages, a_matches=ours, b_matches=theirs)


def _named_spans(text: Source, matches: list[Match]) -> list[Span]:
    """In characters."""
    return union(text.span(m.first_word, m.in_query.stop) for m in matches if not m.is_common)


def _judged(side: Side | None, named: list[Span]) -> Side | None:
    if side and side.common and meets(named, side.start, side.end):
        return side._replace(common=False)
    return side
