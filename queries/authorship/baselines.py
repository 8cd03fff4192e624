"""The field's standard methods: two Deltas, and a linear classifier on character n-grams."""

from dataclasses import dataclass
from functools import lru_cache
from typing import Any

import numpy as np
from scipy import sparse

from .counting import Counts, Standardised, TfIdf, unit
from .features import Piece
from .known import Held, Known
from .opinion import ABSENT, Opinion, Tuning, lead, nearest, plainly, query_pieces


@dataclass(frozen=True)
class Baselines:
    tokens: int = 500  # the commonest words and marks, for Delta
    sizes: range = range(3, 6)  # characters in the classifier's n-grams
    ngrams: int = 50_000  # the commonest of those
    folds: int = 20  # with more works than this, the classifier leaves out one such share at once


class Delta:
    """Burrows's mean gap between z-scores, or their cosine distance, to each author's mean."""

    def __init__(self, known: Known, tuning: Tuning, cosine: bool = False) -> None:
        most = tuning.profile or Baselines.tokens
        self._cosine, self._authors = cosine, len(known.authors)
        self._pieces = known.pieces(tuning.piece)
        self._counts = Counts(self._pieces.pieces, "tokens", range(1, 2), most=most)
        self._space = Standardised(self._counts, most, power=1)

    def __call__(self, text: str, held: Held, explain: bool) -> Opinion:
        is_by = self._pieces.authors == np.arange(self._authors)[:, None]
        members = (is_by & self._pieces.kept(held)).astype(np.float32)
        sizes = members.sum(axis=1)
        means = members @ self._space.z_scores / np.maximum(sizes, 1)[:, None]
        query = self._space.standardise(self._counts.tally(Piece(text)))
        distances = 1 - unit(means) @ unit(query) if self._cosine else abs(means - query).mean(1)
        return nearest(np.where(sizes > 0, distances, np.inf))


class Classifier:
    """scikit-learn's linear support vector machine, on TF-IDF, with the classes balanced."""

    def __init__(self, known: Known, tuning: Tuning) -> None:
        sizes = range(tuning.n, tuning.n + 1) if tuning.n else Baselines.sizes
        self._known, self._pieces = known, known.pieces(tuning.piece)
        self._size = known.piece if tuning.piece is None else tuning.piece
        most = tuning.profile or Baselines.ngrams
        self._counts = Counts(self._pieces.pieces, "chars", sizes, most=most)
        self._space = TfIdf(self._counts)
        self._fold_of = np.full(len(known.labels), -1)
        for number, work in enumerate(known.works()):
            self._fold_of[list(work)] = number % Baselines.folds
        self._fitted = lru_cache(Baselines.folds + 1)(self._fit)

    def __call__(self, text: str, held: Held, explain: bool) -> Opinion:
        folds = np.flatnonzero(np.isin(self._fold_of, self._fold_of[list(held)]))
        wider = tuple(sorted({*folds.tolist(), *held}))
        machine = self._fitted(wider if all(self._known.by_author(wider)) else held)
        pieces = query_pieces(text, self._size or len(text))
        columns, values = self._space.vector([self._counts.tally(piece) for piece in pieces])
        margins = machine.coef_[:, columns] @ values + machine.intercept_
        scores = np.full(len(self._known.authors), ABSENT)
        scores[machine.classes_] = margins if len(margins) > 1 else [-margins[0], margins[0]]
        return plainly(scores, min(1, lead(scores) / 2))

    def _fit(self, held: Held) -> Any:
        from sklearn.svm import LinearSVC

        kept = self._pieces.kept(held)
        vectors = sparse.csr_array(self._space.matrix.T)[kept]
        vectors.resize(vectors.shape[0], max(1, vectors.shape[1]))
        # The tolerance is liblinear's own default, where scikit-learn's is far tighter.
        machine = LinearSVC(class_weight="balanced", dual=True, tol=0.1, random_state=0)
        return machine.fit(vectors, self._pieces.authors[kept])
