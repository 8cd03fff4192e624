"""The two sliding windows of Basile's thesis, 3.4."""

import numpy as np

from ...core.kernel import Floats, Ints
from ...core.ngrams import ngram_ids
from ..authorship.compression import Reference
from .prose import Judgement, Prose, Stretch
from .settings import WINDOWS


def by_trigrams(prose: Prose, threshold: float) -> Judgement:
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


def by_compression(prose: Prose, threshold: float) -> Judgement:
    """Basile's: the bits per character that a window costs, given the rest of the text."""
    places = _places(prose)
    reference = Reference(prose.characters[places].tobytes().decode("utf-32-le"))
    size = len(places) // WINDOWS.bcl_windows
    starts = _starts(len(places), size, len(places) // WINDOWS.bcl_steps)
    curve = np.array([reference.window_rate(start, start + size) for start in starts.tolist()])
    level = _level(curve, threshold)
    return _above(level, curve, prose, places[starts], places[starts + size - 1])


def _places(prose: Prose) -> Ints:
    """The characters that the windows slide over. A run of blanks is one, whatever the layout."""
    is_blank = np.strings.isspace(prose.characters)
    is_kept = ~(is_blank & np.roll(is_blank, 1))
    for first, stop in prose.references:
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


def _above(level: float, curve: Floats, prose: Prose, firsts: Ints, lasts: Ints) -> Judgement:
    """Join the windows above a level, each given by its first and last character."""
    starts, ends = (
        prose.ends.searchsorted(firsts, "right"),
        prose.starts.searchsorted(lasts, "right"),
    )
    stretches: list[Stretch] = []
    for at in np.flatnonzero((curve > level) & ~np.isclose(curve, level) & (starts < ends)):
        start, score = int(starts[at]), float(curve[at])
        if stretches and start <= stretches[-1].end:
            last = stretches.pop()
            start, score = last.start, max(last.score, score)
        stretches.append(Stretch(start, int(ends[at]), score))
    return Judgement((firsts + lasts) // 2, curve, level, stretches)
