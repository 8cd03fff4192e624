"""How a quotation differs from its source, in terms that a reader can check."""

import re
from bisect import bisect_left
from collections.abc import Iterator
from itertools import pairwise

import numpy as np

from ....core.intervals import Span
from ....core.kernel import Ints
from ....indexer.analysis import Analysis
from ...engine.documents import Source
from .alignment import NONE
from .marked import Marked, shows_omission, with_brackets
from .negation import denies
from .numbers import number_at
from .results import Difference, DifferenceKind
from .settings import SETTINGS
from .spelling import Likeness, likeness

_SENTENCE_END = re.compile(r"[.!?;:。；]")
_NUMBERS = re.compile(r"\d[\d,:–\- ]*")
_STOP = re.compile(r"[.!?;:]")
_PAUSE = re.compile(r"[,.!?;:—–“”\"«»，。；：]")
_FIGURE = re.compile(r"\d")
_SERIAL_FIGURES = 4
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
        for insertion in marked.insertions():
            self.differences += self._denial(insertion, pairs)
        if _FIGURE.search(query.text, *query.span(*marked.span)):
            self._compare_numbers(pairs)
        self.differences.sort(key=lambda one: one.query_start)

    def _denial(self, insertion: Span, pairs: list[tuple[int, int]]) -> Iterator[Difference]:
        """Brackets do not excuse a "[not]" where the source has none. More words are a remark."""
        query, source, language = self._query, self._source, self._source.language
        here = with_brackets(query.text, *query.span(*insertion))
        said = query.text[slice(*here)]
        is_brief = insertion[1] - insertion[0] <= SETTINGS.denial
        if not (is_brief and "[" in said and denies(said, language)):
            return
        at = bisect_left(pairs, insertion[0], key=lambda pair: self._words[pair[0]])
        first = pairs[at - 1][1] + 1 if at else pairs[0][1]
        stop = pairs[at][1] if at < len(pairs) else first
        # At either end it may stand for words beside the quoted ones.
        low = first if at else max(0, first - SETTINGS.denial)
        high = stop if at < len(pairs) else min(len(source), stop + SETTINGS.denial)
        if not denies(source.text[slice(*_chars(source, low, high))], language):
            there = _chars(source, first, stop)
            their = source.text[slice(*there)]
            yield Difference("changed" if their else "added", *here, *there, said, their, False)

    def _compare_numbers(self, pairs: list[tuple[int, int]]) -> None:
        """Equal words may be parts of unequal numbers, which are then told whole."""
        query, source, language = self._query, self._source, self._source.language
        for word, place in pairs:
            chars = self._our_chars((word, word + 1))
            if not _FIGURE.search(query.text, *chars):
                continue
            ours = number_at(query.text, chars, language)
            theirs = number_at(source.text, source.span(place, place + 1), language)
            if not ours or not theirs or ours[1] == theirs[1]:
                continue
            here, there = ours[0], theirs[0]
            texts = query.text[slice(*here)], source.text[slice(*there)]
            self.differences = [one for one in self.differences if not _is_in(one, here, there)]
            self.differences.append(Difference("changed", *here, *there, *texts, False))
            self.span = min(self.span[0], there[0]), max(self.span[1], there[1])

    def _between(self, ours: Span, theirs: Span) -> Iterator[Difference]:
        """What the source has at an ellipsis or a bracket is not held against the writer."""
        joints = [at for at in range(ours[0], ours[1] + 1) if self._joints[at]]
        if not joints or self._hides_words(joints, theirs):
            yield from self._differences(ours, theirs)
            return
        head, tail = (ours[0], joints[0]), (joints[0], ours[1])
        after = self._beside(theirs[0], 1, head, theirs[1])
        yield from self._differences(head, after)
        yield from self._differences(tail, self._beside(theirs[1], -1, tail, after[1]))

    def _hides_words(self, joints: list[int], theirs: Span) -> bool:
        """Within a clause a "he says" shows no omission, and nothing excuses a dropped "not"."""
        if not (size := theirs[1] - theirs[0]):
            return False
        source, language = self._source, self._source.language
        if _PAUSE.search(source.text, *source.span(theirs[0] - 1, theirs[1] + 1)):
            return False
        here = self._query.span(self._words[joints[0] - 1], self._words[joints[-1]] + 1)
        if not shows_omission(said := self._query.text[slice(*here)]):
            return True
        is_denied = denies(source.text[slice(*source.span(*theirs))], language)
        return size <= SETTINGS.denial and is_denied and not denies(said, language)

    def _beside(self, at: int, step: int, ours: Span, limit: int) -> Span:
        """The source's words on one side of a place that stand for some of ours."""
        if not (size := ours[1] - ours[0]):
            return at, at
        most = min(size + _SPLIT_WORDS, abs(limit - at))
        spans = [(at, at + n) if step > 0 else (at - n, at) for n in range(most + 1)]
        said = self._query.text[slice(*self._our_chars(ours))]
        for span in spans[max(1, size - _SPLIT_WORDS) :]:
            their = self._source.text[slice(*self._source.span(*span))]
            if likeness(said, their, self._source.language) >= Likeness.LOOKALIKE:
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
        if like is Likeness.LOOKALIKE and _is_misread(self._source, said, their):
            like = Likeness.SPELLING
        if like is Likeness.SPELLING:
            kind = "spelling"
        elif not size and _is_apparatus(self._source, theirs, their):
            kind = "apparatus"
        elif not size or not their_size:
            kind = "added" if size else "left-out"
        yield Difference(kind, *here, *there, said, their, like > Likeness.NONE)


def _is_in(one: Difference, here: Span, there: Span) -> bool:
    is_ours = here[0] <= one.query_start and one.query_end <= here[1]
    is_theirs = there[0] <= one.source_start and one.source_end <= there[1]
    return (is_ours or not one.query_text) and (is_theirs or not one.source_text)


def _is_misread(source: Source, word: str, lookalike: str) -> bool:
    """The source is its own dictionary: "tbe" is a rare accident of "the", and "fall" is not."""

    def uses(text: str) -> int:
        counts = (np.count_nonzero(source.terms == term) for term in Analysis(text).terms)
        return int(min(counts, default=0))

    return uses(word) >= SETTINGS.misread * max(1, uses(lookalike))


def _is_apparatus(source: Source, words: Span, text: str) -> bool:
    """The number of a verse or a note, or a page's number or running head on a line of its own."""
    before, after = (_gap(source, word) for word in words)
    if _NUMBERS.fullmatch(text):
        if "[" in before or ("\n" in before and "\n" in after):
            return True
        # A note's number touches the stop. After a space it may as well open the sentence.
        return bool(_STOP.search(before)) and (
            not before[-1].isspace() or _is_serial(source, words)
        )
    is_line = "\n" in before and "\n" in after and "\n" not in text
    is_apart = (before + after).count("\n") > 2
    return is_line and is_apart and (text[0].isdigit() or text[-1].isdigit())


def _is_serial(source: Source, words: Span) -> bool:
    """Whether the number before or after it stands near by."""
    start, end = source.span(words[1] - 1, words[1])
    if not (figures := source.text[start:end]).isdecimal() or len(figures) > _SERIAL_FIGURES:
        return False
    neighbour = re.compile(rf"(?<!\d)(?:{int(figures) - 1}|{int(figures) + 1})(?!\d)")
    return bool(
        neighbour.search(source.text, max(0, start - SETTINGS.series), end + SETTINGS.series)
    )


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
