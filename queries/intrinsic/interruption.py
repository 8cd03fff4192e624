"""The default detector: an insertion interrupts a text that resumes after it."""

from itertools import compress

import numpy as np

from ...core.intervals import ranges
from ...core.kernel import Floats, Ints, kernel
from .candidates import Candidates, find_candidates
from .prose import Judgement, Prose, Stretch
from .settings import INTERRUPTION, WEIGHTS, Weights


def by_interruption(prose: Prose, threshold: float) -> Judgement:
    return judge(prose, find_candidates(prose), WEIGHTS, threshold)


def judge(prose: Prose, candidates: Candidates, weights: Weights, threshold: float) -> Judgement:
    cuts, curve = candidates.cuts, _curve(candidates, weights)
    is_in = curve > threshold * INTERRUPTION.extent
    runs = np.array(ranges(is_in), np.int64).reshape(-1, 2)
    found = [Stretch(int(cuts[a]), int(cuts[b]), float(curve[a:b].max())) for a, b in runs]
    is_table = prose.plainness(*cuts[runs.T]) < INTERRUPTION.least_plain
    stretches, tables = list(compress(found, ~is_table)), list(compress(found, is_table))
    # Insertions seldom come alone: one that is clear speaks for the fainter ones.
    is_clear = any(one.score > threshold for one in stretches)
    # The chance is level from one cut to the next, so each step of the curve has two points.
    places = np.column_stack([prose.starts[cuts[:-1]], prose.ends[cuts[1:] - 1]]).ravel()
    return Judgement(places, curve.repeat(2), threshold, stretches * is_clear, tables)


def _curve(candidates: Candidates, weights: Weights) -> Floats:
    """From each cut to the next, the chance that the words lie in an insertion."""
    firsts, lasts, cuts = candidates.firsts, candidates.lasts, len(candidates.cuts)
    each, _ = chances(firsts, lasts, candidates.signs @ weights + candidates.prior)
    steps = np.bincount(firsts, each, cuts) - np.bincount(lasts, each, cuts)
    return np.asarray(steps.cumsum()[:-1].clip(0.0, 1.0))


def chances(firsts: Ints, lasts: Ints, log_odds: Floats) -> tuple[Floats, float]:
    """The chance of each stretch, and the log of the weight of all readings.

    A reading is a set of stretches that neither overlap nor touch. It weighs the product of their
    odds, so the empty one weighs 1. `firsts` and `lasts` are places from 0, both included.
    """
    places = int(lasts.max(initial=0)) + 1
    before = _weigh(firsts, lasts, log_odds, places)
    after = _weigh(places - 1 - lasts, places - 1 - firsts, log_odds, places)
    total = float(before[-1])
    return np.exp(before[firsts] + log_odds + after[places - 1 - lasts] - total), total


def _weigh(firsts: Ints, lasts: Ints, log_odds: Floats, places: int) -> Floats:
    order = np.argsort(lasts, kind="stable")
    return _forward(firsts[order], lasts[order], log_odds[order], places)


@kernel
def _forward(firsts: Ints, lasts: Ints, log_odds: Floats, places: int) -> Floats:
    """At n, the log of the weight of all readings of the first n places."""
    weights = np.zeros(places + 1)
    at = 0
    for place in range(places):
        weight = weights[place]
        while at < len(lasts) and lasts[at] == place:
            weight = np.logaddexp(weight, weights[firsts[at]] + log_odds[at])
            at += 1
        weights[place + 1] = weight
    return weights
