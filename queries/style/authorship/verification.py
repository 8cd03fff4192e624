"""From the default's scores to the chance that an author wrote a text."""

from dataclasses import dataclass
from math import log
from statistics import fmean
from typing import NamedTuple

import numpy as np

from ....core.kernel import Floats, Ints
from ....core.odds import chance
from ....core.wording import counted, percent
from .features import evenly
from .impostors import Scale
from .novelty import Novelty
from .results import ClaimEvidence, Ruling


class ClaimWeights(NamedTuple):
    """Log odds per unit of each sign, from even odds. `benchmarks/verification.py` fits them."""

    base: float = -0.94
    score: float = 1.45
    rival: float = -0.37  # the best score of any other author
    length: float = -0.4  # the log of the text's length, over a usual one
    known: float = -0.64  # the same for the author's known texts
    score_by_length: float = -0.09
    score_by_known: float = 0.17
    few: float = -2.18  # one over the number of authors


@dataclass(frozen=True)
class Bars:
    supported: float = 0.9
    contradicted: float = 0.17
    # With few impostors or little text the true author often scores low too, so it takes more.
    per_few: float = 0.45  # less, times one over the number of authors
    contradicted_on_little: float = 0.06
    little_query: int = 2000  # characters
    little_known: int = 12_000
    impostors: int = 3  # the fewest


CLAIM, BARS = ClaimWeights(), Bars()
_USUAL_QUERY, _LONG_QUERY = 4000, 8000  # characters. Beyond the second, more tells little more
_USUAL_KNOWN, _LONG_KNOWN = 30_000, 100_000
_SHOWN = 200  # scores of known pieces, of each kind


@dataclass(frozen=True, eq=False)
class Evidence:
    """It numbers only the authors who have a text left."""

    authors: list[str]
    views: Floats  # by view and author
    scale: Scale
    chars: int
    known_chars: Ints  # by author
    novelty: Novelty  # against the best guess

    @property
    def scores(self) -> Floats:
        return np.asarray(self.scale.says @ self.views)

    def leads(self, author: int) -> Floats:
        """By view, over the best other author."""
        return np.asarray(self.views[:, author] - np.delete(self.views, author, axis=1).max(axis=1))

    def claim_signs(self, author: int) -> ClaimWeights:
        score, rival, length, known = self.facts(author)
        few = 1 / len(self.authors)
        return ClaimWeights(1, score, rival, length, known, score * length, score * known, few)

    def chance_of(self, author: int, weights: ClaimWeights = CLAIM) -> float:
        return chance(np.dot(self.claim_signs(author), weights))

    def ruling(self, author: int, probability: float) -> Ruling:
        bar = BARS.contradicted - BARS.per_few / len(self.authors)
        if probability < (min(bar, BARS.contradicted_on_little) if self.is_little(author) else bar):
            return "contradicted"
        return "supported" if probability > BARS.supported else "undecided"

    def shown(self, author: int) -> ClaimEvidence:
        is_own = self.scale.authors == author
        own, others = self.scale.as_known[is_own, author], self.scale.as_stranger[~is_own, author]
        some = (evenly(np.sort(scores).round(2).tolist(), _SHOWN) for scores in (own, others))
        return ClaimEvidence(float(self.scores[author]), *some)

    def in_words(self, author: int, probability: float) -> str:
        name, scores, shown = self.authors[author], self.scores, self.shown(author)
        reached = fmean(score >= shown.score for score in shown.impostors)
        place, first = 1 + int((scores > shown.score).sum()), self.authors[scores.argmax()]
        is_open = self.ruling(author, probability) == "undecided"
        reason = (
            f"It scores {shown.score:.1f} for {name}, whose own texts usually get "
            f"{np.median(shown.own):.1f}. "
            f"Of the texts by {counted(len(scores) - 1, 'other author')}, "
            f"{percent(reached)} score as high. "
        )
        if place == 1:
            reason += f"{name} is the nearest author."
        else:
            reason += f"{name} is in place {place}, and {first} is nearest."
        if is_open and self.is_little(author):
            reason += " More text, on either side, would tell more."
        return reason

    def is_little(self, author: int) -> bool:
        return self.chars < BARS.little_query or bool(self.known_chars[author] < BARS.little_known)

    def facts(self, author: int) -> tuple[float, float, float, float]:
        """The score, the best other one, and the logs of the text's and the author's lengths."""
        scores = self.scores
        return (
            float(scores[author]),
            float(np.delete(scores, author).max()),
            log(min(self.chars, _LONG_QUERY) / _USUAL_QUERY),
            log(min(self.known_chars[author], _LONG_KNOWN) / _USUAL_KNOWN),
        )
