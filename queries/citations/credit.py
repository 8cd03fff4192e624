"""Whether a passage of the query is quoted, and whether it is cited."""

from bisect import bisect_left, bisect_right
from itertools import accumulate, chain
from typing import NamedTuple

import numpy as np

from ...core.intervals import Span, union
from ...core.kernel import Ints
from ...indexer.analysis import Analysed
from .citations import Citation, cited_names, cited_spans
from .layout import SETTINGS, paragraphs
from .quotations import block_quotations, marked_quotations


class Scope(NamedTuple):
    """Some words for which a citation speaks."""

    first: int
    stop: int
    citation: Citation


class Credit:
    """The credit that one query gives. Passages are ranges of its words, end exclusive."""

    def __init__(self, query: Analysed) -> None:
        text = self._text = query.text
        layout = paragraphs(text)
        quotations = union(chain(marked_quotations(text, layout), block_quotations(text, layout)))
        cited = list(cited_spans(text, layout, quotations))
        spans = _in_words([span for _, span in cited], query.starts)
        self._scopes = sorted(
            Scope(*span, one) for span, (one, _) in zip(spans, cited, strict=True)
        )
        self._reach = list(accumulate((scope.stop for scope in self._scopes), max))
        self._quoted = _WordRanges(_in_words(quotations, query.starts))
        self._cited = _WordRanges(union(spans))
        self._marks = _WordRanges(union(_in_words([one[:2] for one, _ in cited], query.starts)))

    def quoted(self, start: int, end: int) -> bool:
        """Whether a passage stands in quotation marks or a block quote, but for a few words."""
        inside = self._quoted.within(start, end)
        edges = [start, *chain.from_iterable(inside), end]
        gaps = [resumes - stops for stops, resumes in zip(edges[::2], edges[1::2], strict=True)]
        outside, words = sum(gaps), end - start
        return (
            2 * outside < words
            and max(gaps) < SETTINGS.piece
            and sum(gaps[1:-1]) <= max(SETTINGS.piece - 1, SETTINGS.unquoted_share * words)
        )

    def cited(self, start: int, end: int) -> bool:
        """Whether citations speak for at least half of a passage."""
        return 0 < end - start <= 2 * _size(self._cited.within(start, end))

    def excused(self, start: int, end: int) -> bool:
        """Marks or an indent cost nothing to add, so a long quotation needs its citation."""
        is_short = end - start <= SETTINGS.longest_uncited
        return self.quoted(start, end) and (is_short or self.cited(start, end))

    def in_quotation_marks(self, start: int, end: int) -> list[Span]:
        """Or in a block quote, however short."""
        return self._quoted.within(start, end)

    def quotations(self, start: int, end: int) -> list[Span]:
        """Those in a passage that are more than a phrase. A short interruption parts none."""
        phrases = (
            one for one in self._quoted.within(start, end) if _size([one]) >= SETTINGS.phrase
        )
        joined = union(phrases, across=SETTINGS.piece - 1)
        return [one for one in joined if _size([one]) >= SETTINGS.piece and self.quoted(*one)]

    def scopes(self, start: int, end: int) -> list[Scope]:
        near = self._scopes[bisect_right(self._reach, start) : bisect_left(self._scopes, (end,))]
        return [scope for scope in near if scope.stop > start]

    def names(self, start: int, end: int) -> list[list[str]]:
        """For each citation that speaks for some of a passage, the authors that it names."""
        return [cited_names(self._text, scope.citation) for scope in self.scopes(start, end)]

    def trimmed(self, start: int, end: int) -> Span:
        """A passage without the words of a citation at either end."""
        for first, stop in self._marks.within(start, end):
            start, end = stop if first == start else start, first if stop == end else end
        return start, end


class _WordRanges:
    """They are in order, and do not overlap."""

    def __init__(self, spans: list[Span]) -> None:
        self._starts = [start for start, end in spans if start < end]
        self._ends = [end for start, end in spans if start < end]

    def within(self, start: int, end: int) -> list[Span]:
        places = range(bisect_right(self._ends, start), bisect_left(self._starts, end))
        return [(max(self._starts[at], start), min(self._ends[at], end)) for at in places]


def _in_words(spans: list[Span], word_starts: Ints) -> list[Span]:
    """The words that start in some spans of characters."""
    ranges = np.searchsorted(word_starts, np.array(spans, word_starts.dtype).reshape(-1, 2))
    return list(map(tuple, ranges.tolist()))


def _size(spans: list[Span]) -> int:
    return sum(end - start for start, end in spans)
