"""Whether a passage of the query is quoted, and whether it is cited."""

from collections.abc import Container
from itertools import chain

from ...core.intervals import Span, union
from ...indexer.analysis import Analysed
from .citations import Citation
from .layout import SETTINGS
from .references import ReferenceLists
from .sections import CitedWords, CreditSections
from .targets import Targets


class Credit:
    """The credit that one query gives. Passages are ranges of its words, end exclusive."""

    def __init__(self, query: Analysed, references: ReferenceLists | None = None) -> None:
        self.targets = Targets(query.text, references)
        self._ruler, self._sections = query.ruler, CreditSections(query, self.targets)

    def length(self, start: int, end: int) -> float:
        """In words of English, of which a Chinese character is less than one."""
        return self._ruler.length(start, end)

    def quoted(self, start: int, end: int) -> bool:
        """Whether a passage stands in quotation marks or a block quote, but for a few words."""
        inside = self.in_quotation_marks(start, end)
        edges = [start, *chain.from_iterable(inside), end]
        gaps = [self.length(*gap) for gap in zip(edges[::2], edges[1::2], strict=True)]
        outside, words = sum(gaps), self.length(start, end)
        return (
            2 * outside < words
            and max(gaps) < SETTINGS.piece
            and sum(gaps[1:-1]) <= max(SETTINGS.piece - 1, SETTINGS.unquoted_share * words)
        )

    def cited(self, start: int, end: int, without: Container[Citation] = ()) -> bool:
        """Whether citations speak for at least half of a passage."""
        scopes = (one for one in self.scopes(start, end) if one.citation not in without)
        cited = union((max(one.first, start), min(one.stop, end)) for one in scopes)
        return 0 < end - start <= 2 * sum(stop - first for first, stop in cited)

    def excused(self, start: int, end: int, without: Container[Citation] = ()) -> bool:
        """Marks or an indent cost nothing to add, so a long quotation needs its citation."""
        is_short = self.length(start, end) <= SETTINGS.longest_uncited
        return self.quoted(start, end) and (is_short or self.cited(start, end, without))

    def in_quotation_marks(self, start: int, end: int) -> list[Span]:
        """Or in a block quote, however short."""
        spans = []
        for section in self._sections.around(start, end):
            spans += section.quoted.within(start, end)
        return spans

    def quotations(self, start: int, end: int) -> list[Span]:
        """Those in a passage that are more than a phrase. A short interruption parts none."""
        phrases = (
            one
            for one in self.in_quotation_marks(start, end)
            if self.length(*one) >= SETTINGS.phrase
        )
        joined = union(phrases, across=SETTINGS.piece - 1)
        return [one for one in joined if self.length(*one) >= SETTINGS.piece and self.quoted(*one)]

    def scopes(self, start: int, end: int) -> list[CitedWords]:
        scopes = []
        for section in self._sections.around(start, end):
            scopes += section.scopes(start, end)
        return scopes

    def marks(self, start: int, end: int) -> list[Span]:
        """The words of the citations themselves."""
        sections = self._sections.around(start, end)
        return [mark for section in sections for mark in section.marks.within(start, end)]

    def trimmed(self, start: int, end: int) -> Span:
        """A passage without the words of a citation at either end."""
        for first, stop in self.marks(start, end):
            start, end = stop if first == start else start, first if stop == end else end
        return start, end
