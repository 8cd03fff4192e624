"""How a quotation differs from its source, in terms that a reader can check."""

import re
from collections.abc import Iterator
from itertools import pairwise

import numpy as np

from ....core.intervals import Span
from ....core.kernel import Ints
from ...engine.documents import Source
from .alignment import NONE
from .marked import Marked
from .results import Difference, DifferenceKind
from .spelling import Likeness, likeness

_SENTENCE_END = re.compile(r"[.!?;:。；]")
_NUMBERS = re.compile(r"\d[\d,:–\- ]*")
_BEFORE_NUMBER = re.compile(r"[.!?;:\[]")
_SPLIT_WORDS = 2  # more than ours, into which the source may have broken them


class Comparison:
    """`places` has, for each quoted word, the source's word that equals it."""

    def __init__(self, query: Source, marked: Marked, source: Source, places: Ints) -> None:
        self._query, self._source, self._words = query, source, marked.words.tolist()
        self._joints = marked.joints().tolist()
        kept = np.flatnonzero(places != NONE)
        pairs = list(zip(kept.tolist(), places[kept].tolist(), strict=True))
        (first, low), (last, high) = pairs[0], pairs[-1]
        before = self._beside(low, -1, (0, first), 0)
        after = self._beside(high + 1, 1, (last + 1, len(places)), len(source))
        self.span = source.span(before[0], after[1])
        self.differences = list(self._differences((0, first), before))
        for (a, b), (c, d) in pairwise(pairs):
            if c - a > 1 or d - b > 1:
                self.differences += self._between((a + 1, c), (b + 1, d))
        self.differences += self._differences((last + 1, len(places)), after)

    def _between(self, ours: Span, theirs: Span) -> Iterator[Difference]:
        """What the source has at an ellipsis or a bracket is not held against the writer."""
        joints = [at for at in range(ours[0], ours[1] + 1) if self._joints[at]]
        if not joints:
            yield from self._differences(ours, theirs)
            return
        head, tail = (ours[0], joints[0]), (joints[0], ours[1])
        after = self._beside(theirs[0], 1, head, theirs[1])
        yield from self._differences(head, after)
        yield from self._differences(tail, self._beside(theirs[1], -1, tail, after[1]))

    def _beside(self, at: int, step: int, ours: Span, limit: int) -> Span:
        """The source's words on one side of a place that stand for some of ours."""
        if not (size := ours[1] - ours[0]):
            return at, at
        most = min(size + _SPLIT_WORDS, abs(limit - at))
        spans = [(at, at + n) if step > 0 else (at - n, at) for n in range(most + 1)]
        said = self._query.text[slice(*self._our_chars(ours))]
        for span in spans[max(1, size - _SPLIT_WORDS) :]:
            their = self._source.text[slice(*self._source.span(*span))]
            if likeness(said, their, self._source.language) >= Likeness.SPELLING:
                return span
        # As many as ours, within the sentence. The rest were added.
        for span in spans[:size]:
            if _SENTENCE_END.search(_gap(self._source, span[1] if step > 0 else span[0])):
                return span
        return spans[min(size, most)]

    def _our_chars(self, ours: Span) -> Span:
        if ours[0] < ours[1]:
            return self._query.span(self._words[ours[0]], self._words[ours[1] - 1] + 1)
        return _chars(self._query, self._words[ours[0]], self._words[ours[0]])

    def _differences(self, ours: Span, theirs: Span) -> Iterator[Difference]:
        size, their_size = ours[1] - ours[0], theirs[1] - theirs[0]
        if not size and not their_size:
            return
        here, there = self._our_chars(ours), _chars(self._source, *theirs)
        said, their = self._query.text[slice(*here)], self._source.text[slice(*there)]
        # A sign between two words may stand for one, as & does.
        like = likeness(
            said or _gap(self._query, self._words[ours[0]]),
            their or _gap(self._source, theirs[0]),
            self._source.language,
        )
        if like is Likeness.SAME:
            return
        kind: DifferenceKind = "changed"
        if like is Likeness.SPELLING:
            kind = "spelling"
        elif not size and _is_apparatus(self._source, theirs, their):
            kind = "apparatus"
        elif not size or not their_size:
            kind = "added" if size else "left-out"
        yield Difference(kind, *here, *there, said, their, like > Likeness.NONE)


def _is_apparatus(source: Source, words: Span, text: str) -> bool:
    """The number of a verse or a note, or a page's number or running head on a line of its own."""
    before, after = (_gap(source, word) for word in words)
    if _NUMBERS.fullmatch(text):
        return bool(_BEFORE_NUMBER.search(before)) or ("\n" in before and "\n" in after)
    is_line = "\n" in before and "\n" in after and "\n" not in text
    is_apart = (before + after).count("\n") > 2
    return is_line and is_apart and (text[0].isdigit() or text[-1].isdigit())


def _chars(text: Source, first: int, stop: int) -> Span:
    """No words stand where the next one starts."""
    if first < stop:
        return text.span(first, stop)
    at = text.span(first, first + 1)[0] if first < len(text) else text.span(first - 1, first)[1]
    return at, at


def _gap(text: Source, word: int) -> str:
    """What stands between a word and the one before it."""
    if not 0 < word < len(text):
        return ""
    starts, ends = text.offsets(slice(word - 1, word + 1))
    return text.text[ends[0] : starts[1]]
