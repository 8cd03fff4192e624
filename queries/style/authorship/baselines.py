"""The field's standard methods: two Deltas, a classifier, impostors and Veljković's majority."""

from dataclasses import dataclass
from functools import lru_cache
from threading import Lock
from typing import Any

import numpy as np
from scipy import sparse

from ....core.kernel import Ints
from ...reuse.units.query import Measure
from ...reuse.units.scores import Scoring
from .counting import Counts, Standardised, TfIdf, unit
from .features import Piece
from .known import ABSENT, Held, Known, Opinion, Tuning, lead, nearest, plainly


@dataclass(frozen=True)
class Baselines:
    tokens: int = 500  # the commonest words and marks, for Delta
    sizes: range = range(3, 6)  # characters in the classifier's n-grams
    ngrams: int = 50_000  # the commonest of those
    impostor_size: int = 4  # characters in an n-gram of the impostors method
    rounds: int = 100
    folds: int = 20  # with more works than this, the classifier leaves out one such share at once


# liblinear has one random generator for the process, so two fits at once would not be repeatable.
_FITTING = Lock()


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
        pieces = self._pieces.of_query(text)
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
        with _FITTING:
            return machine.fit(vectors, self._pieces.authors[kept])


class Impostors:
    """Koppel and Winter's: how often an author is the nearest, over random halves of the n-grams.

    Nearness is the min-max measure on TF-IDF. An author's nearest piece stands for them.
    """

    def __init__(self, known: Known, tuning: Tuning) -> None:
        n, most = tuning.n or Baselines.impostor_size, tuning.profile or Baselines.ngrams
        self._pieces, self._authors = known.pieces(tuning.piece), len(known.authors)
        self._counts = Counts(self._pieces.pieces, "chars", range(n, n + 1), most=most)
        self._space = TfIdf(self._counts)
        shape = self._space.matrix.shape[0], Baselines.rounds
        self._halves = (np.random.default_rng(0).random(shape) < 0.5).astype(np.float32)
        self._totals = self._space.matrix.T @ self._halves

    def __call__(self, text: str, held: Held, explain: bool) -> Opinion:
        kept, wins = self._pieces.kept(held), np.zeros(self._authors)
        for piece in self._pieces.of_query(text):
            rows, values = self._space.vector([self._counts.tally(piece)])
            shared, halves = self._space.matrix[rows], self._halves[rows]
            shared.data = np.minimum(shared.data, values.repeat(np.diff(shared.indptr)))
            least = shared.T @ halves
            nearness = (least / (self._totals + values @ halves - least + 1e-9))[kept]
            is_best = nearness >= nearness.max(axis=0)
            shares = (is_best / is_best.sum(axis=0)).sum(axis=1)
            wins += np.bincount(self._pieces.authors[kept], shares, self._authors)
        is_left = np.bincount(self._pieces.authors, kept) > 0
        return plainly(np.where(is_left, wins / wins.sum(), ABSENT), float(wins.max() / wins.sum()))


_VOTERS = 5  # documents; the paper gives no number


class Majority:
    def __init__(self, known: Known, tuning: Tuning) -> None:
        self._known, self._voters = known, tuning.n or _VOTERS
        self._numbers = {known.labels[n].doc_id: n for own in known.by_author(()) for n in own}

    def __call__(self, text: str, held: Held, explain: bool) -> Opinion:
        sizes = np.array([len(own) for own in self._known.by_author(held)])
        # So few vote that the author with the fewest documents can still have a majority.
        voters = min(self._voters, 2 * int(sizes[sizes > 0].min()) - 1)
        chosen = self._most_similar(text, held, voters)
        authors = self._known.author_of[chosen]
        # A nearer document's vote is worth slightly more, which breaks ties and nothing else.
        nearness = 1 + 0.5 ** np.arange(len(chosen)) / 2000
        scores = np.bincount(authors, nearness, len(sizes)) / voters
        share = float(np.bincount(authors, minlength=1).max() / voters)
        doubt = f"No author has a majority of the {voters} most similar documents."
        return Opinion(np.where(sizes > 0, scores, ABSENT), share, None if share > 0.5 else doubt)

    def _most_similar(self, text: str, held: Held, voters: int) -> Ints:
        among = [doc_id for doc_id, number in self._numbers.items() if number not in held]
        searcher = self._known.searcher.narrowed(among)
        found, scores = Scoring(text, searcher, Measure()).sources()
        numbers = np.array([self._numbers[i] for i in searcher.doc_ids[found].tolist()], int)
        order = np.lexsort([numbers, -scores])
        # A document that only ties with one that has no vote has none either.
        bar = scores[order[voters]] if len(order) > voters else 0
        return numbers[order[scores[order] > bar]]
