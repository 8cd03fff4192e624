"""A finding without some of its sources, or without what they say beyond the query."""

from collections.abc import Callable, Container, Mapping
from dataclasses import replace
from functools import cache
from itertools import chain, pairwise
from typing import Any, TypeVar

from ..queries.reuse.passages.results import (
    PROBABLY_OWN,
    DescribedMatch,
    Excerpt,
    Finding,
    Place,
    Share,
)
from ..queries.reuse.quotations.results import Quotation

ANOTHER = "another submission"
_NOWHERE: dict[str, Any] = {"source_start": 0, "source_end": 0}
_UNREAD: dict[str, Any] = {
    "source_text": "",
    "source_line": 0,
    "source_page": None,
    "sentences": [],
}
_FLAGS = "common", "own_submission"
_SHARES = "sources", "excluded_versions", "stock_sources", "quoted_sources"
_GAP = "…"

Excerpts = TypeVar("Excerpts", bound=Excerpt)
Part = TypeVar("Part", bound=Place)


def without(finding: Finding, others: Container[str], label: str) -> Finding:
    """Some sources lose their names and texts, and stand as one under a label."""

    def hidden(part: Part) -> Part:
        if part.source not in others:
            return part
        return replace(
            part, source=label, **_NOWHERE, **(_UNREAD if isinstance(part, Excerpt) else {})
        )

    def match(one: DescribedMatch) -> DescribedMatch:
        if one.whole.source not in others:
            return one
        return DescribedMatch(hidden(one.whole), list(map(hidden, one.pieces)), 0, "")

    theirs = [one for one in finding.sources if one.source in others]
    share, holds = sum(one.share for one in theirs), max((one.holds for one in theirs), default=0)
    sources = [one for one in finding.sources if one.source not in others]
    if theirs:
        flags: dict[str, Any] = {name: all(getattr(one, name) for one in theirs) for name in _FLAGS}
        reason = theirs[0].own_reason if flags["own_submission"] else None
        sources.append(Share(label, share, max(share, holds), own_reason=reason, **flags))
    unnamed = [Share(label, 0, 0)]

    def kept(shares: list[Share]) -> list[Share]:
        left = [one for one in shares if one.source not in others]
        return left if len(left) == len(shares) else left + unnamed

    is_doubted = any(one.probably_own for one in sources)
    return replace(
        finding,
        passages=[
            replace(
                hidden(one),
                also_in=list(map(hidden, one.also_in)),
                doc_id=None if one.source in others else one.doc_id,
            )
            for one in finding.passages
        ],
        matches=list(map(match, finding.matches)),
        warnings=[one for one in finding.warnings if is_doubted or one != PROBABLY_OWN],
        quotations=[
            _unnamed(one, label) if one.source in others else one for one in finding.quotations
        ],
        quoted_sources=kept(finding.quoted_sources),
        sources=sorted(sources, key=lambda one: -one.share),
        excluded_versions=kept(finding.excluded_versions),
        stock_sources=[
            one for one in kept(finding.stock_sources) if not theirs or one.source != label
        ],
    )


def _unnamed(quotation: Quotation, label: str) -> Quotation:
    unread: dict[str, Any] = {"source_text": "", "source_line": None, "source_page": None}
    return replace(quotation, source=label, **_NOWHERE, **unread, differences=[], doc_id=None)


def in_excerpts(finding: Finding) -> Finding:
    """For a reader who may not see sources: of each, only the words that the query has too.

    Any word beyond those could be sent back for the next, until the whole source was read.
    """
    shown = _cut(finding, lambda _: True)
    return without(shown, {one.source for one in finding.named_sources if one.submission}, ANOTHER)


def relabelled(finding: Finding, labels: Mapping[str, str]) -> Finding:
    """Some sources stand each under a label, with only the words that the query has too."""

    def place(part: Part) -> Part:
        return replace(part, source=labels[part.source]) if part.source in labels else part

    def share(one: Share) -> Share:
        if one.source not in labels:
            return one
        flags = {name: getattr(one, name) for name in (*_FLAGS, "submission", "own_reason")}
        return Share(labels[one.source], one.share, one.holds, **flags)

    shown = _cut(finding, labels.__contains__)
    shares: dict[str, Any] = {name: list(map(share, getattr(shown, name))) for name in _SHARES}
    is_doubted = any(one.probably_own for one in shares["sources"])
    return replace(
        shown,
        passages=[
            replace(
                place(one),
                also_in=list(map(place, one.also_in)),
                doc_id=None if one.source in labels else one.doc_id,
            )
            for one in shown.passages
        ],
        matches=[
            replace(one, whole=place(one.whole), pieces=list(map(place, one.pieces)))
            for one in shown.matches
        ],
        warnings=[one for one in shown.warnings if is_doubted or one != PROBABLY_OWN],
        quotations=quotations_relabelled(finding.quotations, labels),
        **shares,
    )


def renumbered(numbers: Container[int], old: Finding, new: Finding) -> list[int]:
    """A review numbers sources in order of name, and one of these findings has them relabelled."""
    before, after = ([match.whole.source for match in one.matches] for one in (old, new))
    names = dict(zip(before, after, strict=True))
    chosen = {names[name] for at, name in enumerate(sorted(names)) if at in numbers}
    return [at for at, name in enumerate(sorted(set(after))) if name in chosen]


def quotations_relabelled(found: list[Quotation], labels: Mapping[str, str]) -> list[Quotation]:
    return [
        replace(_cut_quotation(one), source=labels[one.source], doc_id=None)
        if one.source and one.source in labels
        else one
        for one in found
    ]


def _cut(finding: Finding, is_cut: Callable[[str], bool]) -> Finding:
    shared = cache(shared_words)

    def cut(part: Excerpts) -> Excerpts:
        if part.kind == "verbatim" or not is_cut(part.source):
            return part
        text = shared(finding.text[part.query_start : part.query_end], part.source_text)
        return replace(part, source_text=text, sentences=[])

    def match(one: DescribedMatch) -> DescribedMatch:
        if not is_cut(one.whole.source):
            return one
        return DescribedMatch(cut(one.whole), list(map(cut, one.pieces)), one.source_chars, "")

    return replace(
        finding,
        passages=list(map(cut, finding.passages)),
        matches=list(map(match, finding.matches)),
        quotations=[_cut_quotation(q) if is_cut(q.source or "") else q for q in finding.quotations],
    )


def quotations_in_excerpts(found: list[Quotation], readings: Container[str]) -> list[Quotation]:
    """Likewise. Any source that is not among the `readings` loses its name."""
    return [
        _unnamed(one, ANOTHER) if one.source and one.source not in readings else _cut_quotation(one)
        for one in found
    ]


def _cut_quotation(one: Quotation) -> Quotation:
    """Even an exact one has more of its source, where an ellipsis or a bracket stands."""
    if not one.source_text:
        return one
    differences = [replace(d, source_text=d.source_text and _GAP) for d in one.differences]
    text = shared_words(one.query_text, one.source_text)
    return replace(one, source_text=text, differences=differences)


def shared_words(query_text: str, source_text: str) -> str:
    from ..queries.reuse.passages.word_diff import WordDiff  # it loads numba

    edges = [0, *chain(*WordDiff(query_text, source_text).kept(1)), len(source_text)]
    parts = (source_text[start:end] for start, end in pairwise(edges))
    return " ".join(part if at % 2 else _GAP for at, part in enumerate(parts) if part)
