"""Whether a passage of the query is quoted, and whether it is cited."""

from itertools import chain

from ...core.intervals import Span, union
from ...indexer.analysis import Analysed
from .citations import cited_names
from .layout import SETTINGS
from .sections import CitedWords, Sections


class Credit:
    """The credit that one query gives. Passages are ranges of its words, end exclusive."""

    def __init__(self, query: Analysed) -> None:
        self._text, self._sections = query.text, Sections(query)

    def quoted(self, start: int, end: int) -> bool:
        """Whether a passage stands in quotation marks or a block quote, but for a few words."""
        inside = self.in_quotation_marks(start, end)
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
        cited = 0
        for section in self._sections.around(start, end):
            cited += _size(section.cited.within(start, end))
        return 0 < end - start <= 2 * cited

    def excused(self, start: int, end: int) -> bool:
        """Marks or an indent cost nothing to add, so a long quotation needs its citation."""
        is_short = end - start <= SETTINGS.longest_uncited
        return self.quoted(start, end) and (is_short or self.cited(start, end))

    def in_quotation_marks(self, start: int, end: int) -> list[Span]:
        """Or in a block quote, however short."""
        spans = []
        for section in self._sections.around(start, end):
            spans += section.quoted.within(start, end)
        return spans

    def quotations(self, start: int, end: int) -> list[Span]:
        """Those in a passage that are more than a phrase. A short interruption parts none."""
        phrases = (
            one for one in self.in_quotation_marks(start, end) if _size([one]) >= SETTINGS.phrase
        )
        joined = union(phrases, across=SETTINGS.piece - 1)
        return [one for one in joined if _size([one]) >= SETTINGS.piece and self.quoted(*one)]

    def scopes(self, start: int, end: int) -> list[CitedWords]:
        scopes = []
        for section in self._sections.around(start, end):
            scopes += section.scopes(start, end)
        return scopes

    def names(self, start: int, end: int) -> list[list[str]]:
        """For each citation that speaks for some of a passage, the authors that it names."""
        return [cited_names(self._text, scope.citation) for scope in self.scopes(start, end)]

    def trimmed(self, start: int, end: int) -> Span:
        """A passage without the words of a citation at either end."""
        marks = []
        for section in self._sections.around(start, end):
            marks += section.marks.within(start, end)
        for first, stop in marks:
            start, end = stop if first == start else start, first if stop == end else end
        return start, end


def _size(spans: list[Span]) -> int:
    return sum(end - start for start, end in spans)
