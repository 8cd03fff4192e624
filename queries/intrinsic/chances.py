"""From the odds of rival stretches to the chance of each: a semi-Markov model, summed exactly."""

import numpy as np

from ...indexer.kernel import Floats, Ints, kernel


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
