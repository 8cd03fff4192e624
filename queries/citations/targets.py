"""Where the citations of a text lead: to its notes, and to the entries of its reference lists."""

import re
from functools import cached_property
from itertools import count
from typing import NamedTuple

from ...core.intervals import Span
from .citations import (
    NUMBERS,
    RAISED,
    Citation,
    Form,
    citations,
    cited_names,
    cited_numbers,
    names_in,
)
from .entries import MARKER
from .folding import folded
from .headings import headings
from .references import ReferenceLists

_LABEL = re.compile(
    r"""\n[ \t>]{0,8}+(?: (?P<sure>[\[［【〔]\^?\d{1,3}[\]］】〕]|[⁰¹²³⁴-⁹]{1,3}+|[①-⑳])
                       | (?P<plain>\(?\d{1,3}+(?:[.)](?!\d)|(?=[ \t]|[A-Z]))) )
    (?=[^\n\w]{0,8}\w)""",
    re.VERBOSE,
)
# Headings and steps are numbered too. A note has a year, an address or a page, or is an "ibid."
_GIVES_SOURCE = re.compile(r"(?i)\d{4}|https?:|www\.|ibid|op\. cit|[,.:] ?\d+\.?\s*$")
_SQUARE = re.compile(rf"\[{NUMBERS}\]")
_NAME_AND_NUMBER = re.compile(r"\((?P<name>\w+)(?:\s[A-Z]\w*)*\s\d+(?:\.\d+)?\)")
_YEAR = re.compile(r"(?<!\d)(?:1[5-9]|20)\d\d(?!\d)")
_OPENING = re.compile(r"[^\W\d]{2}[^.(\d]{0,40}")
_NOTE = 300  # characters that are read of one


class CitedWork(NamedTuple):
    """Enough to tell that two texts cite the same, in whichever style."""

    author: str  # the first, folded
    year: str


class Targets:
    """Each thing is looked for when a citation first needs it."""

    def __init__(self, text: str, references: ReferenceLists | None = None) -> None:
        self.text, self._references = text, references or ReferenceLists(text)

    def is_reached(self, citation: Citation) -> bool:
        """Whether a reader could find the source by it."""
        match citation.form:
            case Form.FULL:
                return True
            case Form.AUTHOR_AND_PAGE:
                return self.is_listed(citation) if self._entries else self._is_borne_out(citation)
            case Form.AUTHOR:
                return self.is_listed(citation)
            case Form.NUMBER:
                return any(self._has_target(n, citation) for n in self._numbers(citation))
            case Form.ROUND_NUMBER:
                # Where citations have square brackets, round ones number equations.
                is_style = 2 * len(self._square) < len(self._entries)
                return is_style and all(n in self._listed for n in self._numbers(citation))
        return False

    def is_listed(self, citation: Citation) -> bool:
        """Whether an entry of a reference list opens with the name or title that it gives."""
        names = cited_names(self.text, citation) or names_in(self.text[slice(*citation[:2])])
        return bool(names) and folded(names[0]) in self._authors

    def works(self, citation: Citation) -> set[CitedWork]:
        """Those that it names, or that its numbers stand for. Empty if that is not known."""
        if citation.form in (Form.NUMBER, Form.ROUND_NUMBER):
            places = (self._labels.get(n) or self._listed.get(n) for n in self._numbers(citation))
            parts = [
                self.text[at : at + _NOTE].lstrip().partition("\n\n")[0] for at in places if at
            ]
        else:
            mark = self.text[citation.start : citation.end]
            names = cited_names(self.text, citation) if citation.narrative else []
            parts = re.split("[;；]| (?:cited|quoted|qtd\\.) in ", " ".join([*names, mark]))
        return {
            CitedWork(folded(names[0]), year[0] if (year := _YEAR.search(part)) else "")
            for part in parts
            if (names := names_in(part))
        }

    def _numbers(self, citation: Citation) -> list[int]:
        return cited_numbers(self.text[citation.start : citation.end])

    def _has_target(self, number: int, citation: Citation) -> bool:
        if self._labels.get(number, 0) > citation.end + 1 or number in self._listed:
            return True
        if self.text[citation.start] == "[":
            return False
        return number <= self._unlabelled_notes

    def _is_borne_out(self, citation: Citation) -> bool:
        """With no list, "(Orlov 31)" needs an entry or a second of its kind: "(Windows 95)"."""
        if not (mark := _NAME_AND_NUMBER.fullmatch(self.text, citation.start, citation.end)):
            return True
        entry = re.compile(rf"\n[\W\d]{{0,8}}{re.escape(mark['name'])}[,.]")
        return bool(entry.search(self.text, citation.end)) or len(self._authors_and_pages) > 1

    @cached_property
    def _authors_and_pages(self) -> set[str]:
        found = citations(self.text, 0, len(self.text))
        return {self.text[slice(*one[:2])] for one in found if one.form == Form.AUTHOR_AND_PAGE}

    @cached_property
    def _entries(self) -> list[Span]:
        """Without their headings."""
        entries = []
        for start, end in self._references.entries:
            first, _, rest = self.text[start:end].lstrip().partition("\n")
            entry = rest.lstrip("=- \r\n") if rest and headings(first) else self.text[start:end]
            entries.append((end - len(entry.lstrip()), end))
        return entries

    @cached_property
    def _authors(self) -> set[str]:
        openings = (_OPENING.search(self.text, start, end) for start, end in self._entries)
        return {folded(name) for one in openings if one for name in names_in(one[0])[:3]}

    @cached_property
    def _labels(self) -> dict[int, int]:
        """Where the last note or entry of each number starts, after its label."""
        labels, heading = {}, max(headings(self.text), default=len(self.text))
        for label in _LABEL.finditer(self.text):
            line = self.text[label.end() : label.end() + _NOTE].partition("\n")[0]
            if label["sure"] or label.start() > heading or _GIVES_SOURCE.search(line):
                labels.update(dict.fromkeys(cited_numbers(label[0]), label.end()))
        return labels

    @cached_property
    def _listed(self) -> dict[int, int]:
        """Where the entry of each number starts."""
        markers = (MARKER.match(self.text, start) for start, _ in self._entries)
        if labelled := {n: one.end() for one in markers if one for n in cited_numbers(one[0])}:
            return labelled
        # The numbers that a word processor gives a list are not in its text.
        counted = {number: start for number, (start, _) in enumerate(self._entries, 1)}
        cited = counted.keys() & {*self._square, *self._raised}
        return counted if 2 * len(cited) > len(counted) else {}

    @cached_property
    def _unlabelled_notes(self) -> int:
        """Readers number footnotes from 1, and put them after the text with no label."""
        notes = _unbroken(self._raised)
        after = self.text[self._raised[notes] :].splitlines()[1:] if notes else []
        return notes if sum(map(bool, after)) >= notes else 0

    @cached_property
    def _square(self) -> dict[int, int]:
        return self._first_uses(_SQUARE)

    @cached_property
    def _raised(self) -> dict[int, int]:
        return self._first_uses(RAISED)

    def _first_uses(self, pattern: re.Pattern[str]) -> dict[int, int]:
        marks = reversed(list(pattern.finditer(self.text)))
        return {number: mark.end() for mark in marks for number in cited_numbers(mark[0])}


def _unbroken(numbers: dict[int, int]) -> int:
    """How far they count from 1."""
    return next(number for number in count(1) if number not in numbers) - 1
