"""A long text is read in sections, each when it is first asked about.

Sections meet at seams: starts of paragraphs that nothing reaches across, so that a section read by
itself gives what the whole text would. Each block of words has at most one seam.
"""

import re
from bisect import bisect_left, bisect_right
from collections.abc import Iterator, Sequence
from copy import copy
from itertools import accumulate, islice
from typing import NamedTuple

import numpy as np

from ...core.intervals import Span, union
from ...core.kernel import Ints
from ...indexer.analysis import Analysed
from .citations import LONGEST_CITATION, Citation, citations
from .layout import SETTINGS, paragraphs
from .quotations import ListItems, marked_quotations, quoted_spans
from .scopes import cited_spans
from .targets import Targets

# A sentence ends with its line, and the next line that is not blank opens with a letter.
_LINE_AFTER_SENTENCE = re.compile(r"""([.!?]["'”’»)]?)[ \t\r]*\n([ \t\r\n]*\n)?(?=[^\W\d_])""")


class CitedWords(NamedTuple):
    """Some words for which a citation speaks."""

    first: int
    stop: int
    citation: Citation


class _Seam(NamedTuple):
    word: int
    char: int


class CreditSection:
    """What is quoted and cited between two seams, in words of the whole text."""

    def __init__(
        self, query: Analysed, first: _Seam, stop: _Seam, lists: ListItems, targets: Targets
    ) -> None:
        text, chars = query.text, (first.char, stop.char)
        layout = paragraphs(text, *chars)
        margin = None if chars == (0, len(text)) else 0  # a seam follows prose with no indent
        quotations = quoted_spans(text, layout, margin, lists)
        cited = list(cited_spans(targets, chars, layout, quotations))
        starts, _ = query.offsets(slice(first.word, stop.word))
        spans = _in_words([span for _, span in cited], starts, first.word)
        self._scopes = sorted(
            CitedWords(*span, one) for span, (one, _) in zip(spans, cited, strict=True)
        )
        self._reach = list(accumulate((scope.stop for scope in self._scopes), max))
        self.quoted = _WordRanges(_in_words(quotations, starts, first.word))
        marks = _in_words([one[:2] for one, _ in cited], starts, first.word)
        self.marks = _WordRanges(union(marks))

    def scopes(self, start: int, end: int) -> list[CitedWords]:
        near = self._scopes[bisect_right(self._reach, start) : bisect_left(self._scopes, (end,))]
        return [scope for scope in near if scope.stop > start]


class CreditSections:
    """Threads may share it: whichever of them reads a section, it is the same."""

    def __init__(self, query: Analysed, targets: Targets) -> None:
        self._targets = targets
        self._lists, self._blocks = ListItems(query.text), len(query) // SETTINGS.section_words
        self._ends = first, last = _Seam(0, 0), _Seam(len(query), len(query.text))
        self._whole: tuple[CreditSection] | None = None
        if self._blocks < SETTINGS.fewest_sections:
            self._whole = (CreditSection(query, first, last, self._lists, self._targets),)
            return
        # A document keeps its credit, so holding the document itself would leave both to the
        # garbage collector. The copy shares the offsets, once they have been asked for.
        query.offsets(slice(0, 0))
        self._query = copy(query)
        self._seams: dict[int, _Seam | None] = {0: first, self._blocks: last}
        self._read: dict[int, CreditSection] = {}

    def around(self, start: int, end: int) -> Sequence[CreditSection]:
        """Those that hold some words, in order."""
        if not self._whole and start <= 0 and end >= len(self._query):
            self._whole = (
                CreditSection(self._query, *self._ends, self._lists, self._targets),
            )  # it needs no seams
        return self._whole or list(self._around(start, end))

    def _around(self, start: int, end: int) -> Iterator[CreditSection]:
        block = min(max(start, 0) // SETTINGS.section_words, self._blocks - 1)
        while not (first := self._seam(block)) or (block and first.word > start):
            block -= 1
        for following in range(block + 1, self._blocks + 1):
            if stop := self._seam(following):
                if block not in self._read:
                    self._read[block] = CreditSection(
                        self._query, first, stop, self._lists, self._targets
                    )
                yield self._read[block]
                if stop.word >= end:
                    return
                block, first = following, stop

    def _seam(self, block: int) -> _Seam | None:
        if block not in self._seams:
            first = block * SETTINGS.section_words
            starts, _ = self._query.offsets(slice(first, first + SETTINGS.section_words))
            at = _first_seam(self._query.text, int(starts[0]), int(starts[-1]))
            self._seams[block] = _Seam(first + int(starts.searchsorted(at)), at) if at else None
        return self._seams[block]


def _first_seam(text: str, start: int, end: int) -> int | None:
    breaks = filter(_parts_prose, _LINE_AFTER_SENTENCE.finditer(text, start, end))
    for found in islice(breaks, SETTINGS.seams_tried):
        if not _is_crossed(text, found.end(1), found.end()):
            return found.end()
    return None


def _parts_prose(found: re.Match[str]) -> bool:
    """Whether a paragraph ends here whatever came before, and neither side is a block quote."""
    text = found.string
    line = text[text.rfind("\n", 0, found.start()) + 1 : found.end(1)]
    if not found[2] and len(line) <= SETTINGS.widest_line:
        return False
    is_plain = not line[0].isspace() and line[0] != ">" and len(line.splitlines()) == 1
    return is_plain and " " in line and text[found.end()].isalpha()


def _is_crossed(text: str, ended: int, resumed: int) -> bool:
    """Whether a quotation or a citation may reach from one paragraph into the next."""
    # No mark opens the next, so no quotation is renewed there, and any that is open ends soon.
    line_end = text.find("\n", resumed + SETTINGS.unrenewed_quotation)
    ahead = paragraphs(text, resumed, None if line_end < 0 else line_end)
    if len(ahead) == 1:  # its end is not known
        return True
    if any(start < resumed for start, _ in marked_quotations(text, ahead, open_since=resumed - 1)):
        return True
    # A citation also looks back, at the sentences of the paragraph before its own.
    return any(one.end > ended for one in citations(text, ended - LONGEST_CITATION, ahead[0].end))


class _WordRanges:
    """They are in order, and do not overlap."""

    def __init__(self, spans: list[Span]) -> None:
        self._starts = [start for start, end in spans if start < end]
        self._ends = [end for start, end in spans if start < end]

    def within(self, start: int, end: int) -> list[Span]:
        places = range(bisect_right(self._ends, start), bisect_left(self._starts, end))
        return [(max(self._starts[at], start), min(self._ends[at], end)) for at in places]


def _in_words(spans: list[Span], starts: Ints, first: int) -> list[Span]:
    """The words that start in some spans of characters. `starts` are those from word `first` on."""
    if not spans:
        return []
    ranges = first + starts.searchsorted(np.array(spans, starts.dtype))
    return list(map(tuple, ranges.tolist()))
