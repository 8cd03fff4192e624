"""From the windows that step 2 has scored to the few stretches that the encoder reads."""

from collections import defaultdict
from collections.abc import Callable, Sequence
from typing import TYPE_CHECKING, NamedTuple

import numpy as np

from ....core.intervals import Span
from ....indexer.meaning.windows import WINDOW
from ...engine.documents import GivenDocument, Source
from ..alignment import Box
from .settings import SETTINGS
from .windows import Window
from .words import in_step, word_pairs

if TYPE_CHECKING:
    from ....indexer.meaning.model import Model

_AT_ONCE = 4096  # windows, to bound the memory of their words' vectors


class Region(NamedTuple):
    """A row of the step `align_words`."""

    doc_id: int | None
    source: str
    first_word: int
    words: int
    source_first_word: int
    source_words: int
    score: float

    @property
    def box(self) -> Box:
        here, there = self.first_word, self.source_first_word
        return Box(here, here + self.words, there, there + self.source_words)


def best_regions(
    model: "Model",
    query: GivenDocument,
    source: Callable[[int | None], Source],
    windows: Sequence[Window],
) -> list[Region]:
    """The best first, for as long as the encoder's budget lasts. What overlaps is read once."""
    scores: list[float] = []
    for at in range(0, len(windows), _AT_ONCE):
        pairs = [
            (
                (query, _around(query, one.first_word, SETTINGS.context)),
                (text, _around(text, one.source_first_word, SETTINGS.context)),
            )
            for one in windows[at : at + _AT_ONCE]
            for text in [source(one.doc_id)]
        ]
        is_foreign = np.array([text.language != query.language for _, (text, _) in pairs])
        scores += (
            in_step(word_pairs(model, pairs)) * np.where(is_foreign, SETTINGS.foreign, 1)
        ).tolist()
    essays, regions = max(1, query.ruler.length() / SETTINGS.essay_words), []
    left = SETTINGS.budget * essays + SETTINGS.budget_per_word * query.ruler.length()
    is_read: dict[Source, set[int]] = defaultdict(set)
    for score, one in sorted(zip(scores, windows, strict=True), key=lambda scored: -scored[0]):
        if score < SETTINGS.floor or (left <= 0 and score < SETTINGS.sure):
            break
        text = source(one.doc_id)
        here = _around(query, one.first_word, SETTINGS.margin)
        there = _around(text, one.source_first_word, SETTINGS.margin)
        for side, (first, stop) in ((query, here), (text, there)):
            left += len(is_read[side]) / side.ruler.pace
            is_read[side].update(range(first, stop))
            left -= len(is_read[side]) / side.ruler.pace
        spans = here[0], here[1] - here[0], there[0], there[1] - there[0]
        regions.append(Region(one.doc_id, text.name, *spans, round(score, 2)))
    return regions


def _around(text: Source, first: int, margin: int) -> Span:
    return text.ruler.around(first, margin, WINDOW + margin)
