"""The part of a text whose style is judged, and what a method says of it."""

from dataclasses import dataclass
from functools import cached_property
from typing import TYPE_CHECKING

import numpy as np
from numpy.typing import NDArray

from ....core.hashing import HALF, MIXER
from ....core.intervals import flags_of, ranges
from ....core.kernel import Flags, Floats, Hashes, Ints
from ....indexer.analysis.characters import code_points
from ....indexer.analysis.text import sentence_starts
from ...engine.documents import GivenDocument
from .asides import asides

if TYPE_CHECKING:  # its libraries are an extra
    from ....indexer.meaning.model import Model


@dataclass(frozen=True)
class Insertion:
    start: int  # in words of the prose
    end: int
    score: float


@dataclass(frozen=True, eq=False)
class Judgement:
    places: Ints  # the points of the style curve, in characters
    values: Floats
    threshold: float
    stretches: list[Insertion]


class BodyText:
    """A document's words, less its asides. Each array has an entry per word."""

    def __init__(self, document: GivenDocument, model: "Model | None" = None) -> None:
        self.document, self.model = document, model
        self.asides = asides(document)
        self._is_kept: Flags = ~np.any(list(self.asides.values()), axis=0)
        self.aside_spans = ranges(~self._is_kept)
        self.positions = np.flatnonzero(self._is_kept)
        self.starts, self.ends = document.starts[self._is_kept], document.ends[self._is_kept]

    def __len__(self) -> int:
        return len(self.positions)

    @cached_property
    def characters(self) -> NDArray[np.str_]:
        return code_points(self.document.text).view("<U1")

    def span(self, stretch: Insertion) -> tuple[int, int]:
        """A stretch in words of the whole document."""
        return int(self.positions[stretch.start]), int(self.positions[stretch.end - 1]) + 1

    def stems(self) -> Hashes:
        return self.document.stems(self.document.language).hashes[self._is_kept]

    def marks(self) -> Hashes:
        """A hash of the punctuation after each word, or 0. Blanks are layout, and do not count."""
        mixed = self.characters.view(np.uint32) * MIXER
        mixed ^= mixed >> HALF
        mixed[np.strings.isspace(self.characters)] = 0
        sums = np.insert(mixed.cumsum(), 0, 0)
        nexts = np.append(self.document.starts[1:], len(mixed))[self._is_kept]
        return np.asarray(sums[nexts] - sums[self.ends])

    def sentences(self, shortest: int, longest: int) -> Ints:
        """The bounds of the sentences, with short ones joined to the next and long ones cut."""
        starts = sentence_starts(self.document, self.document.language)
        bounds = [0]
        for end in [*self.positions.searchsorted(starts).tolist(), len(self)]:
            start = bounds[-1]
            if end - start >= shortest:
                pieces = -(-(end - start) // longest)
                bounds += [start + (end - start) * n // pieces for n in range(1, pieces + 1)]
        bounds[-1] = len(self)
        return np.array(bounds)

    def quoted(self) -> Flags:
        size = len(self.document)
        return flags_of(size, self.document.credit.in_quotation_marks(0, size))[self._is_kept]
