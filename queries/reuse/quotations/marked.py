"""The quotations of a text, as the words that each claims for its source."""

import re
from collections.abc import Iterator
from itertools import pairwise
from math import ceil
from typing import NamedTuple

import numpy as np

from ....core.intervals import Span, ranges
from ....core.kernel import Flags, Ints
from ...citations.layout import paragraphs
from ...citations.quotations import quoted_spans
from ...engine.documents import Source
from .settings import SETTINGS

_LETTERS = r"[^\W\u0e00-\u1dff\u2000-\U0010ffff]{0,30}"  # of a script that has spaces
# The writer's own: brackets with the word that they touch, as in "[T]he", and at the end a
# reference in parentheses or a line that names the author.
_INSERTION = re.compile(
    rf"""(?:\b{_LETTERS})?\[[^\[\]]{{0,200}}\]{_LETTERS}
    | (?: (?<=[.!?。]\s)\( | [(（](?=[^()（）]{{0,120}}(?:\d|[Ee]mphasis|[Ii]talics|[Ii]bid)) )
      [^()（）]{{0,120}}[)）]\W{{0,4}}\Z
    | \n[ \t>]{{0,40}}(?:[—–―]|--)[^\n]{{0,120}}\Z""",
    re.VERBOSE,
)
_INSERTION_HINT = re.compile(r"[\[(（\n]")
_ELLIPSIS = re.compile(r"\.\s?\.\s?\.|[…⋯]")
# From the last word of one part to the first of the next: ,” he says, “
_INTERRUPTION = re.compile(r"\W{0,3}[,，—–]\W{0,4}\w[^.!?;:。]{0,120}[,，—–]\W{1,5}")
_WORD = re.compile(r"[^\W\d_]{4,}")
_MINOR = frozenset("from into over upon with".split())  # in lower case even in a title


class Marked(NamedTuple):
    """One quotation. An ellipsis or an interruption ends a part."""

    parts: list[Span]  # in words of the text, with the writer's insertions
    words: Ints  # without those
    is_interrupted: bool = False
    opens_paragraph: bool = False
    is_bare: bool = False  # only an indent shows it, and no colon leads to it

    @property
    def span(self) -> Span:
        return self.parts[0][0], self.parts[-1][1]

    @property
    def size(self) -> int:
        return sum(stop - first for first, stop in self.parts)

    @property
    def is_unbroken(self) -> bool:
        return len(self.parts) == 1 and len(self.words) == self.size

    def joints(self) -> Flags:
        """For each word, whether the writer has shown that the source may have more before it."""
        flags = np.zeros(len(self.words), np.bool_)
        if not self.is_unbroken:
            flags[1:] = np.diff(self.words) > 1
            flags |= np.isin(self.words, [first for first, _ in self.parts[1:]])
        return flags

    def insertions(self) -> list[Span]:
        """The writer's own words within its marks."""
        if self.is_unbroken:
            return []
        return [
            (first + start, first + end)
            for first, stop in self.parts
            for start, end in ranges(~np.isin(np.arange(first, stop), self.words))
        ]

    def apart(self) -> list["Marked"]:
        """Each part as a quotation of its own."""
        return [
            self._replace(parts=[part], words=self.words[slice(*self.words.searchsorted(part))])
            for part in self.parts
        ]

    @property
    def is_long_enough(self) -> bool:
        return self.size >= SETTINGS.fewest_words and len(self.words) >= SETTINGS.fewest_words - 1


def marked_in(query: Source, skipped: Flags) -> list[Marked]:
    """In the text's order. One that opens among the `skipped` words is passed over."""
    found: list[Marked] = []
    for one in _single(query):
        if skipped[one.span[0]]:
            continue
        if found and _is_resumed(query, found[-1], one):
            parts, words = found[-1].parts + one.parts, np.append(found[-1].words, one.words)
            found[-1] = found[-1]._replace(parts=parts, words=words, is_interrupted=True)
        else:
            found.append(one)
    return [piece for one in found for piece in _pieces(one) if piece.is_long_enough]


def _pieces(marked: Marked) -> Iterator[Marked]:
    if len(marked.words) <= SETTINGS.most_words:
        yield marked
        return
    for words in np.array_split(marked.words, ceil(len(marked.words) / SETTINGS.most_words)):
        low, high = int(words[0]), int(words[-1]) + 1
        parts = [(max(a, low), min(b, high)) for a, b in marked.parts if a < high and low < b]
        yield marked._replace(parts=parts, words=words)


def _single(query: Source) -> Iterator[Marked]:
    text, layout = query.text, paragraphs(query.text)
    if not (spans := quoted_spans(text, layout)):
        return
    starts, openings = query.starts, {one.start for one in layout}
    for (start, end), (first, stop) in zip(spans, starts.searchsorted(spans).tolist(), strict=True):
        is_quoted = np.ones(stop - first, np.bool_)
        if _INSERTION_HINT.search(text, start, end):
            for insertion in _INSERTION.finditer(text, start, end):
                low, high = starts.searchsorted(insertion.span())
                is_quoted[low - first : high - first] = False
        if not len(words := first + np.flatnonzero(is_quoted)):
            continue
        cuts = {int(starts.searchsorted(one.end())) for one in _ELLIPSIS.finditer(text, start, end)}
        parts = list(pairwise(sorted({first, *cuts, stop})))
        is_bare = (
            text[start].isalnum() and ":" not in text[max(0, start - 40) : start].rstrip()[-1:]
        )
        yield Marked(parts, words, opens_paragraph=start in openings, is_bare=is_bare)


def _is_resumed(query: Source, one: Marked, sequel: Marked) -> bool:
    stop, first = one.span[1], sequel.span[0]
    if not 0 < first - stop <= SETTINGS.interruption * query.ruler.pace:
        return False
    if sequel.opens_paragraph:
        return False
    return bool(_INTERRUPTION.fullmatch(query.text, query.ends[stop - 1], query.starts[first]))


def with_brackets(text: str, start: int, end: int) -> Span:
    """The span of some words, with the bracket that the first or the last stands in."""
    if text[start - 1 : start] == "[":
        start -= 1
    if text[end : end + 1] in ("]", ")"):
        end += 1
    return start, end


def shows_omission(text: str) -> bool:
    return "[" in text or bool(_ELLIPSIS.search(text))


def has_dialogue(quotations: list[Marked]) -> bool:
    lines = sum(one.opens_paragraph for one in quotations)
    return lines >= max(SETTINGS.dialogue_lines, SETTINGS.dialogue_share * len(quotations))


def is_incidental(query: Source, marked: Marked, in_dialogue: bool) -> bool:
    """Whether its marks probably lay no words to a source: a title, a term, or speech."""
    first, stop = marked.span
    if marked.size <= SETTINGS.longest_title:
        words = _WORD.findall(query.text, *query.span(first, stop))
        if len(words) > 1 and all(word.istitle() for word in words if word not in _MINOR):
            return True
    is_short = query.credit.length(first, stop) <= SETTINGS.phrase
    return (is_short or in_dialogue or marked.is_bare) and not query.credit.cited(first, stop)
