"""The chance that the default's best guess is right, and whether that decides a text.

It is right if the text is of the known texts' kind, and by one of their authors, and by this one.
Each step has a logistic regression, which `benchmarks/verification.py` fits.
"""

from dataclasses import dataclass
from math import asinh, log, tanh
from typing import NamedTuple

import numpy as np

from ....core.odds import chance
from .verification import Evidence


class KindWeights(NamedTuple):
    """Log odds per unit of each sign that a text is of the known texts' kind."""

    base: float = 14.13
    new_words: float = -1.79
    distance: float = -17.06


class CandidateWeights(NamedTuple):
    """Likewise that a candidate wrote such a text, where strangers wrote a quarter of them."""

    base: float = 2.13
    score: float = 1.74
    strangers: float = -0.81  # the best score that a text by an unknown author usually gets
    above_own: float = 0.15  # the score, less the usual one of the author's own works
    new_words: float = -0.35
    distance: float = -4.84
    known: float = -0.3  # the log of the length of the author's known texts, over a usual one


class GuessWeights(NamedTuple):
    """Likewise that it is the best guess, if it is a candidate."""

    base: float = -0.73
    lead: float = 10.72
    lead_by_authors: float = -1.65  # times the log of their number
    lead_by_scarcity: float = -0.5  # times the square of `known`, where that is under 0
    lead_by_likeness: float = -0.16  # times how much the best two are taken for each other
    known: float = 0.25


class ConfidenceWeights(NamedTuple):
    kind: KindWeights = KindWeights()
    candidate: CandidateWeights = CandidateWeights()
    guess: GuessWeights = GuessWeights()


@dataclass(frozen=True)
class DecisionSettings:
    decided: float = 0.8  # the confidence from which a text is
    decided_on_little: float = 0.92  # the same with little text or few authors
    few: int = 5  # authors, under which they are few
    # To name one candidate for another's text is the worst error, so that step has its own bar.
    among_candidates: float = 0.965
    none_of_these: float = 0.3  # the chance that any candidate wrote it, under which it is
    # In units of score. A larger lead tells little more: whoever takes over a subject gets one too.
    full_lead: float = 4


WEIGHTS, DECISION = ConfidenceWeights(), DecisionSettings()


class Chances(NamedTuple):
    """The chance of each step, if those before it hold."""

    kind: float
    candidate: float
    guess: float
    bar: float  # the confidence that decides

    @property
    def confidence(self) -> float:
        return self.kind * self.candidate * self.guess

    @property
    def is_clear(self) -> bool:
        """Whether no other candidate comes into question."""
        return self.guess >= DECISION.among_candidates

    @property
    def is_decided(self) -> bool:
        return self.is_clear and self.confidence >= self.bar

    @property
    def none_of_these(self) -> bool:
        return self.kind * self.candidate < DECISION.none_of_these


def chances(evidence: Evidence, weights: ConfidenceWeights = WEIGHTS) -> Chances:
    steps = zip(signs(evidence), weights, strict=True)
    kind, candidate, guess = (chance(np.dot(values, step)) for values, step in steps)
    first = int(evidence.scores.argmax())
    is_little = evidence.is_little(first) or len(evidence.authors) < DECISION.few
    bar = DECISION.decided_on_little if is_little else DECISION.decided
    return Chances(kind, candidate, guess, bar)


def signs(evidence: Evidence) -> ConfidenceWeights:
    """What each weight multiplies."""
    first, second = np.argsort(-evidence.scores, kind="stable")[:2]
    score, rival, _, known = evidence.facts(first)
    scale, (new_words, distance) = evidence.scale, evidence.novelty
    lead = tanh((score - rival) / DECISION.full_lead)
    return ConfidenceWeights(
        KindWeights(1, new_words, distance),
        CandidateWeights(
            base=1,
            score=asinh(score),
            strangers=asinh(scale.strangers),
            above_own=asinh(score - scale.own[first]),
            new_words=new_words,
            distance=distance,
            known=known,
        ),
        GuessWeights(
            base=1,
            lead=lead,
            lead_by_authors=lead * log(len(evidence.authors)),
            lead_by_scarcity=lead * min(known, 0) ** 2,
            lead_by_likeness=lead * (scale.likeness[first, second] + scale.likeness[second, first]),
            known=known,
        ),
    )
