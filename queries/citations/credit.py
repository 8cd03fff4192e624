"""Whether a passage of the query is quoted, and whether it is cited."""

from bisect import bisect_left, bisect_right
from itertools import chain, pairwise

import numpy as np

from ...core.intervals import Span, union
from ...core.kernel import Ints
from ...indexer.analysis import Analysis
from .citations import cited_spans
from .layout import SETTINGS, paragraphs
from .quotations import block_quotations, marked_quotations


class Credit:
    """The credit that one query gives. Passages are ranges of its words, end exclusive."""

    def __init__(self, query: Analysis) -> None:
        text = query.text
        layout = paragraphs(text)
        quotations = union(chain(marked_quotations(text, layout), block_quotations(text, layout)))
        self._quoted = _WordRanges(quotations, query.starts)
        self._cited = _WordRanges(union(cited_spans(text, layout, quotations)), query.starts)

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
        """Whether a citation speaks for either end of a passage.

        One deep inside a long passage was most likely copied with it.
        """
        edge = min(SETTINGS.passage_edge, end - start)
        return edge > 0 and any(
            _size(self._cited.within(at, at + edge)) >= min(SETTINGS.phrase, edge)
            for at in (start, end - edge)
        )

    def split(self, start: int, end: int) -> list[Span]:
        """Cut a passage into its quoted and unquoted pieces, which together are the passage."""
        inside = self._quoted.within(start, end)
        phrases = (each for each in inside if _size([each]) >= SETTINGS.phrase)
        cuts = {start, end}
        for first, last in union(phrases, across=SETTINGS.piece - 1):
            if last - first >= SETTINGS.piece:
                first = start if first - start < SETTINGS.piece else first
                last = end if end - last < SETTINGS.piece else last
                if self.quoted(first, last):
                    cuts |= {first, last}
        return list(pairwise(sorted(cuts))) or [(start, end)]


class _WordRanges:
    """The words that start in some spans of characters, which are in order and do not overlap."""

    def __init__(self, spans: list[Span], word_starts: Ints) -> None:
        ranges = np.searchsorted(word_starts, np.array(spans, word_starts.dtype).reshape(-1, 2))
        ranges = ranges[ranges[:, 0] < ranges[:, 1]]
        self._starts: list[int] = ranges[:, 0].tolist()
        self._ends: list[int] = ranges[:, 1].tolist()

    def within(self, start: int, end: int) -> list[Span]:
        places = range(bisect_right(self._ends, start), bisect_left(self._starts, end))
        return [(max(self._starts[at], start), min(self._ends[at], end)) for at in places]


def _size(spans: list[Span]) -> int:
    return sum(end - start for start, end in spans)
