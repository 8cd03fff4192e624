"""The methods of the Gramsci project (Basile's thesis, 2.2), for any number of authors."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from functools import lru_cache
from typing import Literal

import numpy as np

from ....core.kernel import Floats
from ....indexer.analysis.characters import code_points
from ...reuse.measures.overlap import frequency_gaps
from . import ranks
from .counting import Counts
from .distances import Reference
from .features import Piece
from .known import ABSENT, Held, Known, Opinion, Tuning, best_two, nearest, plainly

Rule = Literal["vote", "nearest", "bayes"]


@dataclass(frozen=True)
class Thesis:
    n: int = 8  # characters in an n-gram
    exponent: float = 0.37  # of the Bayesian index: the mean of the thesis's 0.237 and 0.501
    reference: int = 29_500  # characters in each reassembled text
    depth: int = 3  # the reassembled texts of each author that vote


class NgramDistance:
    """The n-gram distance (2.2), or its simplified form (2.2.5), to each known piece."""

    def __init__(
        self, known: Known, tuning: Tuning, rule: Rule = "vote", simplified: bool = False
    ) -> None:
        n = tuning.n or Thesis.n
        self._rule, self._simplified, self._authors = rule, simplified, len(known.authors)
        self._pieces = known.pieces(tuning.piece)
        self._counts = Counts(self._pieces.pieces, "chars", range(n, n + 1))
        self._sizes = np.diff(self._counts.matrix.indptr)

    def __call__(self, text: str, held: Held, explain: bool) -> Opinion:
        kept = self._pieces.kept(held)
        distances, authors = self.distances(text)[kept], self._pieces.authors[kept]
        each = [distances[authors == author] for author in range(self._authors)]
        if self._rule == "nearest":
            return nearest(np.array([own.min(initial=np.inf) for own in each]))
        if self._rule == "bayes":
            return _ranked(each, lambda some: ranks.posteriors(some, Thesis.exponent))
        return _ranked(each, ranks.votes)

    def distances(self, text: str) -> Floats:
        query = self._counts.tally(Piece(text))
        met = self._counts.by_column[query.columns]
        shared = np.bincount(met.indices, minlength=len(self._sizes))
        both = query.distinct + self._sizes
        apart: Floats = both - 2.0 * shared
        if not self._simplified:
            these = np.repeat(query.counts / query.total, np.diff(met.indptr))
            those = met.data.astype(float) / self._counts.totals[met.indices]
            apart += np.bincount(met.indices, frequency_gaps(these, those), len(apart))
        apart /= np.maximum(both, 1)
        return apart


class Compression:
    """Cross compression against each author's texts, joined and cut to one length (2.2.3)."""

    def __init__(self, known: Known, tuning: Tuning) -> None:
        self._known, self._size = known, tuning.piece
        self._references = lru_cache(2 * len(known.authors))(self._cut)

    def __call__(self, text: str, held: Held, explain: bool) -> Opinion:
        authors, points = self._known.by_author(held), code_points(text)
        # A longer reference compresses any text better, so none outgrows the scarcest author's.
        scarcest = min(int(self._known.chars[list(own)].sum()) for own in authors if own)
        size = 0 if self._size == 0 else min(self._size or Thesis.reference, scarcest)
        each = [
            np.array([reference.rate(points) for reference in self._references(own, size)])
            for own in authors
        ]
        return _ranked(each, lambda some: ranks.votes(some, Thesis.depth))

    def _cut(self, documents: Held, size: int) -> list[Reference]:
        if not size:
            return [Reference(self._known.texts[number]) for number in documents]
        text = self._known.joined(documents)
        starts = np.linspace(0, len(text) - size, round(len(text) / size)).astype(int)
        return [Reference(text[start : start + size]) for start in starts]


class Agreement:
    """Attribute only what both of those give to the same author (2.2.4)."""

    def __init__(self, known: Known, tuning: Tuning) -> None:
        self._methods = NgramDistance(known, tuning), Compression(known, tuning)

    def __call__(self, text: str, held: Held, explain: bool) -> Opinion:
        ngram, bcl = (method(text, held, explain).scores for method in self._methods)
        scores = (ngram + bcl) / 2
        first = best_two(scores)[0]
        weaker = float(min(ngram[first], bcl[first]))
        opinion = Opinion(scores, max(0, weaker), voters={"ngram": ngram, "bcl": bcl})
        if weaker > 0:
            return opinion
        return replace(opinion, doubt="The n-gram vote and the compression vote do not agree.")


def _ranked(distances: Sequence[Floats], rule: Callable[[Sequence[Floats]], Floats]) -> Opinion:
    present = [author for author, own in enumerate(distances) if len(own)]
    scores = np.full(len(distances), ABSENT)
    scores[present] = rule([distances[author] for author in present])
    return plainly(scores, float(scores.max()))
