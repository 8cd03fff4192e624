"""The default detector: an insertion interrupts a text that resumes after it."""

from itertools import compress

import numpy as np

from ...indexer.kernel import Floats
from .candidates import Candidates, find_candidates
from .chances import chances
from .prose import Judgement, Prose, Stretch
from .settings import INTERRUPTION, WEIGHTS, Weights


def by_interruption(prose: Prose, threshold: float) -> Judgement:
    return judge(prose, find_candidates(prose), WEIGHTS, threshold)


def judge(prose: Prose, candidates: Candidates, weights: Weights, threshold: float) -> Judgement:
    cuts, curve = candidates.cuts, _curve(candidates, weights)
    is_in = curve > threshold * INTERRUPTION.extent
    runs = np.flatnonzero(np.diff(is_in, prepend=False, append=False)).reshape(-1, 2)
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
