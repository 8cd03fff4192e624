"""Veljković's rule: the author of most of the documents that are most like the text."""

from dataclasses import dataclass

import numpy as np

from ...core.kernel import Ints
from ..units.query import Measure
from ..units.scores import Scoring
from .known import Held, Known
from .opinion import ABSENT, Opinion, Tuning


@dataclass(frozen=True)
class Veljkovic:
    voters: int = 5  # documents; the paper gives no number
    unit: str = "sentence"
    weight: str = "poly"
    power: float = 2


class Majority:
    def __init__(self, known: Known, tuning: Tuning) -> None:
        self._known, self._voters = known, tuning.n or Veljkovic.voters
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
        measure = Measure(Veljkovic.unit, Veljkovic.weight, Veljkovic.power, 1, None, None)
        searcher = self._known.searcher.narrowed(among)
        found, scores = Scoring(text, searcher, measure).sources()
        numbers = np.array([self._numbers[i] for i in searcher.doc_ids[found].tolist()], int)
        order = np.lexsort([numbers, -scores])
        # A document that only ties with one that has no vote has none either.
        bar = scores[order[voters]] if len(order) > voters else 0
        return numbers[order[scores[order] > bar]]
