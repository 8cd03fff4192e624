"""A finding as its writer may see it: with nothing of any classmate."""

from collections.abc import Container
from dataclasses import replace
from typing import Any, TypeVar

from ..core.authors import people
from ..queries.passages.results import DescribedMatch, Excerpt, Finding, Place, Share

ANOTHER = "another submission"
_NOWHERE: dict[str, Any] = {"source_start": 0, "source_end": 0}
_UNREAD: dict[str, Any] = {
    "source_text": "",
    "source_line": 0,
    "source_page": None,
    "sentences": [],
}

_EXCERPT_CHARS = 100

Excerpts = TypeVar("Excerpts", bound=Excerpt)
Part = TypeVar("Part", bound=Place)


def classmates(finding: Finding, group: Container[str]) -> set[str]:
    """The sources that others handed in. `group` has the names of the queries."""
    own = {match.whole.source for match in finding.matches if match.whole.same_author}
    # Each of a text's authors gets its page, and may see only what they wrote themselves.
    own &= {one.source for one in finding.sources if people(finding.author) <= people(one.author)}
    return {one.source for one in finding.sources if one.submission or one.source in group} - own


def anonymised(finding: Finding, group: Container[str]) -> Finding:
    """Its matches keep their order. What was searched goes too, since options can hold names."""
    searched = replace(finding.searched, what="the chosen sources and submissions")
    return replace(without(finding, classmates(finding, group), ANOTHER), searched=searched)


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
    joined = Share(label, share, max(share, holds), common=all(one.common for one in theirs))
    sources = [one for one in finding.sources if one.source not in others] + [joined] * bool(theirs)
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
        sources=sorted(sources, key=lambda one: -one.share),
    )


def in_excerpts(finding: Finding) -> Finding:
    """For a reader who may not see whole sources: of each, little more than the query has too."""

    def cut(part: Excerpts) -> Excerpts:
        most = _EXCERPT_CHARS + part.query_end - part.query_start
        if len(part.source_text) <= most:
            return part
        return replace(part, source_text=f"{part.source_text[:most]}…", sentences=[])

    matches = (
        DescribedMatch(cut(m.whole), [*map(cut, m.pieces)], m.source_chars, "")
        for m in finding.matches
    )
    shown = replace(finding, passages=list(map(cut, finding.passages)), matches=list(matches))
    return without(shown, {one.source for one in finding.sources if one.submission}, ANOTHER)
