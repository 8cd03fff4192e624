"""From a text's distances to each author's texts, to a choice (Basile's thesis, 2.2.2 and 2.2.6).

The thesis has two classes of one size. Here the list that is ranked holds any number of authors,
and as many distances for each as the smallest class has: those of a larger class are read off at
evenly spaced quantiles. Two classes of one size give exactly the thesis's numbers.
"""

from collections.abc import Sequence

import numpy as np

from ....core.kernel import Floats


def places(distances: Sequence[Floats]) -> Floats:
    """By author and j: the rank k(j), from 1, of the author's j-th nearest. Ties share ranks."""
    size = min(map(len, distances))
    steps = np.arange(1, size + 1)
    levels = np.array(
        [
            np.interp(steps * (len(own) + 1) / (size + 1) - 1, np.arange(len(own)), np.sort(own))
            for own in distances
        ]
    )
    pool = np.sort(levels, axis=None)
    return (np.searchsorted(pool, levels) + np.searchsorted(pool, levels, "right") + 1) / 2


def rank_indices(distances: Sequence[Floats], depth: int | None = None) -> Floats:
    """By author, the sum of k(j) / j over the first `depth` texts. The lowest is the nearest."""
    ranks = places(distances)[:, :depth]
    indices: Floats = ranks @ (1 / np.arange(1, ranks.shape[1] + 1))
    return indices


def votes(distances: Sequence[Floats], depth: int | None = None) -> Floats:
    """By author, formula 2.3 against the best of the others: from -1 to 1."""
    indices = rank_indices(distances, depth)
    lowest, following = np.sort(indices)[:2]
    rivals = np.where(indices == lowest, following, lowest)
    return np.asarray((rivals - indices) / (rivals + indices))


def posteriors(distances: Sequence[Floats], exponents: Floats | float) -> Floats:
    """By author, the probability from formulas 2.6 and 2.7, with equal priors.

    If the text is an author's, the others' mass grows as that author's to the power 1 + exponent.
    """
    ranks = places(distances)
    k = np.arange(1, ranks.size + 1)
    others = 1 - np.array([np.searchsorted(own, k, "right") for own in ranks]) / k
    alphas = np.broadcast_to(exponents, len(ranks))
    logs = (ranks.size - ranks.shape[1]) * np.log1p(alphas)
    logs -= np.log1p(alphas[:, None] * others).sum(axis=1)
    odds = np.exp(logs - logs.max())
    return np.asarray(odds / odds.sum())
