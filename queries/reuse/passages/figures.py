"""The figures that need to know where each counted word stands. SQL sums up the others."""

from collections.abc import Iterable

import numpy as np

from ....core.kernel import Flags
from .results import Passage, SectionFigures
from .search import SearchedText


class Figures:
    def __init__(self, text: SearchedText, passages: list[Passage]) -> None:
        self._text, self._passages = text, passages
        counting = [one for one in passages if one.counted_words]
        self._is_counted = self._words_of(counting)
        self._is_unquoted = self._words_of(one for one in counting if not one.excused)
        self._is_stock = self._words_of(one for one in passages if one.stock) & ~self._is_counted

    def stock(self) -> float:
        return int(self._is_stock.sum()) / max(1, self._text.counted_words)

    def same_author(self) -> float:
        words = sum(one.counted_words for one in self._passages if one.same_author)
        return words / max(1, self._text.counted_words)

    def sections(self) -> list[SectionFigures]:
        text, figures = self._text, []
        for one, (first, stop) in zip(text.query.sections, text.section_words, strict=True):
            words = int(np.count_nonzero(~text.skipped[first:stop]))
            similar, unquoted, stock = (
                int(np.count_nonzero(flags[first:stop])) / max(1, words)
                for flags in (self._is_counted, self._is_unquoted, self._is_stock)
            )
            is_skipped = bool(first < stop and text.in_skipped_section[first:stop].all())
            place = one.title, one.level, one.start, one.end
            figures.append(SectionFigures(*place, words, similar, unquoted, stock, is_skipped))
        return figures

    def _words_of(self, passages: Iterable[Passage]) -> Flags:
        flags = np.zeros(len(self._text), np.bool_)
        for one in passages:
            flags[one.first_word : one.first_word + one.words] = True
        return flags & ~self._text.skipped
