"""The detectors. The default takes an insertion to interrupt a text that resumes after it; the
two others are the sliding windows of Basile's thesis, 3.4.
"""

from dataclasses import replace

import numpy as np

from ....core.intervals import ranges
from ....core.kernel import Floats, Ints, kernel
from ....core.ngrams import ngram_ids
from ....core.odds import chance
from ..authorship.distances import Reference
from .candidates import Candidates, find_candidates
from .prose import BodyText, Insertion, Judgement
from .settings import (
    INTERRUPTION,
    SECOND_LOOK,
    SECOND_WEIGHTS,
    WEIGHTS,
    WINDOWS,
    WITH_MEANING,
    SecondWeights,
    Weights,
)
from .weighing import second_signs


def by_interruption(prose: BodyText, threshold: float) -> Judgement:
    second = WITH_MEANING if prose.model else SECOND_WEIGHTS
    return judge(prose, find_candidates(prose), WEIGHTS, second, threshold)


def judge(
    prose: BodyText,
    candidates: Candidates,
    weights: Weights,
    second: SecondWeights,
    threshold: float,
) -> Judgement:
    cuts, (curve, found) = candidates.cuts, first_look(candidates, weights)
    scores = list(map(chance, second_signs(prose, found) @ second))
    factors = np.full(len(curve), SECOND_LOOK.unweighed)
    for one, score in zip(found, scores, strict=True):
        factors[slice(*cuts.searchsorted([one.start, one.end]))] = score / one.score
    stretches = _reported(
        [replace(s, score=new) for s, new in zip(found, scores, strict=True)], threshold, len(prose)
    )
    # The chance is level from one cut to the next, so each step of the curve has two points.
    places = np.column_stack([prose.starts[cuts[:-1]], prose.ends[cuts[1:] - 1]]).ravel()
    return Judgement(places, (curve * factors).repeat(2), threshold, stretches)


def _reported(found: list[Insertion], threshold: float, words: int) -> list[Insertion]:
    """Insertions seldom come alone: one that is clear speaks for the fainter ones."""
    kept, covered = list[Insertion](), 0
    for one in sorted(found, key=lambda one: -one.score):
        size = one.end - one.start
        is_faint = one.score > threshold * INTERRUPTION.fainter and bool(kept)
        if one.score > threshold or (is_faint and covered + size < INTERRUPTION.most_faint * words):
            kept.append(one)
            covered += size
    return sorted(kept, key=lambda one: one.start)


def first_look(candidates: Candidates, weights: Weights) -> tuple[Floats, list[Insertion]]:
    cuts, curve = candidates.cuts, _curve(candidates, weights)
    runs = ranges(curve > INTERRUPTION.extent)
    return curve, [Insertion(int(cuts[a]), int(cuts[b]), float(curve[a:b].max())) for a, b in runs]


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


def by_trigrams(prose: BodyText, threshold: float) -> Judgement:
    """Stamatatos's: the distance of a window's character 3-grams from those of the whole text."""
    places = _places(prose)
    characters = np.strings.lower(prose.characters[places])
    characters[np.strings.isspace(characters)] = " "
    points: Ints = characters.view(np.uint32)
    (grams,) = ngram_ids([points], 3)
    size = min(WINDOWS.trigram_window, len(grams))
    starts = _starts(len(grams), size, WINDOWS.trigram_step)
    whole = np.bincount(grams) / len(grams)
    curve = np.array([_distance(grams[start : start + size], whole) for start in starts])
    level = _level(curve, threshold)
    if curve.std() < WINDOWS.trigram_calm:
        level = max(level, curve.max())
    return _above(level, curve, prose, places[starts], places[starts + size + 1])


def by_compression(prose: BodyText, threshold: float) -> Judgement:
    """Basile's: the bits per character that a window costs, given the rest of the text."""
    places = _places(prose)
    reference = Reference(prose.characters[places].tobytes().decode("utf-32-le"))
    size = len(places) // WINDOWS.bcl_windows
    starts = _starts(len(places), size, len(places) // WINDOWS.bcl_steps)
    curve = np.array([reference.window_rate(start, start + size) for start in starts.tolist()])
    level = _level(curve, threshold)
    return _above(level, curve, prose, places[starts], places[starts + size - 1])


def _places(prose: BodyText) -> Ints:
    """The characters that the windows slide over. A run of blanks is one, whatever the layout."""
    is_blank = np.strings.isspace(prose.characters)
    is_kept = ~(is_blank & np.roll(is_blank, 1))
    for first, stop in prose.aside_spans:
        is_kept[prose.document.starts[first] : prose.document.ends[stop - 1]] = False
    return np.flatnonzero(is_kept)


def _starts(length: int, size: int, step: int) -> Ints:
    return np.append(np.arange(0, length - size, step), length - size)


def _distance(window: Ints, whole: Floats) -> float:
    """Kešelj's distance over the window's 3-grams alone, scaled to lie between 0 and 1."""
    grams, counts = np.unique(window, return_counts=True)
    here, everywhere = counts / len(window), whole[grams]
    return float(np.mean(((here - everywhere) / (here + everywhere)) ** 2))


def _level(curve: Floats, deviations: float) -> float:
    """Insertions would raise their own threshold, so the highest windows do not count for it."""
    ordinary = curve[curve <= max(curve.min(), curve.mean() + curve.std())]
    return float(ordinary.mean() + deviations * ordinary.std())


def _above(level: float, curve: Floats, prose: BodyText, firsts: Ints, lasts: Ints) -> Judgement:
    """Join the windows above a level, each given by its first and last character."""
    starts, ends = (
        prose.ends.searchsorted(firsts, "right"),
        prose.starts.searchsorted(lasts, "right"),
    )
    stretches: list[Insertion] = []
    for at in np.flatnonzero((curve > level) & ~np.isclose(curve, level) & (starts < ends)):
        start, score = int(starts[at]), float(curve[at])
        if stretches and start <= stretches[-1].end:
            last = stretches.pop()
            start, score = last.start, max(last.score, score)
        stretches.append(Insertion(start, int(ends[at]), score))
    return Judgement((firsts + lasts) // 2, curve, level, stretches)
