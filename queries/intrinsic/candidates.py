"""The stretches that might be insertions, and the signs for and against each."""

from dataclasses import dataclass

import numpy as np

from ...core.kernel import Floats, Ints
from .overlap import Overlap
from .prose import Prose
from .settings import INTERRUPTION, Weights


@dataclass(frozen=True, eq=False)
class Candidates:
    cuts: Ints  # the words at which a stretch may start or end
    firsts: Ints  # per stretch, into `cuts`
    lasts: Ints
    signs: Floats  # per stretch, a column for each of the `Weights`
    prior: Floats  # per stretch, the log odds that are not fitted


def find_candidates(prose: Prose) -> Candidates:
    bounds = prose.sentences(*INTERRUPTION.sentence_words)
    overlap = _overlap(prose, bounds)
    depths = _depths(overlap)
    cuts = _peaks(depths)
    firsts, lasts = _pairs(cuts, bounds)
    a, b = cuts[firsts], cuts[lasts]
    signs = _signs(overlap, a, b, bounds[b] - bounds[a], depths - np.median(depths))
    size = len(prose) / INTERRUPTION.book_words
    at_an_end = (a == 0) | (b == overlap.count)
    prior = -np.log(size**0.5 + size**3) - INTERRUPTION.at_an_end * at_an_end
    return Candidates(bounds[cuts], firsts, lasts, signs, prior)


def _overlap(prose: Prose, bounds: Ints) -> Overlap:
    sentences, marks = np.repeat(np.arange(len(bounds) - 1), np.diff(bounds)), prose.marks()
    return Overlap(
        np.concatenate([prose.stems(), marks[marks > 0]]),
        np.concatenate([sentences, sentences[marks > 0]]),
        INTERRUPTION.most_sentences + 2 * INTERRUPTION.far,
        INTERRUPTION.damping,
    )


def _depths(overlap: Overlap) -> Floats:
    """At each bound of a sentence, how much better each side holds together than the two do."""
    places, near = np.arange(overlap.count + 1), INTERRUPTION.near
    sides = [
        (overlap.before(places, n), overlap.after(places, n)) for n in (near // 2, near, 2 * near)
    ]
    depths = [(overlap.within(a) + overlap.within(b)) / 2 - overlap.between(a, b) for a, b in sides]
    return np.asarray(np.mean(depths, axis=0))


def _peaks(depths: Floats) -> Ints:
    padded = np.pad(depths, 1, constant_values=-np.inf)
    is_cut = (depths >= padded[:-2]) & (depths >= padded[2:])
    is_cut &= depths >= np.quantile(depths[is_cut], 1 - INTERRUPTION.deepest_share)
    is_cut[1:] &= ~is_cut[:-1]  # a text that repeats itself is level, and would be all peaks
    is_cut[[0, -1]] = True
    return np.flatnonzero(is_cut)


def _pairs(cuts: Ints, bounds: Ints) -> tuple[Ints, Ints]:
    """The pairs of cuts that hold a stretch of a fit size, and leave enough of the text."""
    places = np.arange(len(cuts))
    counts = cuts.searchsorted(cuts + INTERRUPTION.most_sentences, "right") - places
    firsts = np.repeat(places, counts)
    lasts = firsts + np.arange(len(firsts)) - np.repeat(counts.cumsum() - counts, counts)
    before, after = bounds[cuts[firsts]], bounds[-1] - bounds[cuts[lasts]]
    words, margin = bounds[-1] - before - after, np.minimum(before, after)
    is_inside = (margin >= INTERRUPTION.fewest_words) & (words < 3 * (before + after))
    # Of two parts of a text, the shorter one is the stranger.
    is_at_an_end = (margin == 0) & (words <= before + after)
    fits = (words >= INTERRUPTION.fewest_words) & (is_inside | is_at_an_end)
    return firsts[fits], lasts[fits]


def _signs(overlap: Overlap, a: Ints, b: Ints, words: Ints, depths: Floats) -> Floats:
    def sides(left: Floats, right: Floats) -> Floats:
        """At an end of the text, the one side that there is stands for both."""
        return np.array([np.where(a == 0, right, left), np.where(b == overlap.count, left, right)])

    near, far = INTERRUPTION.near, INTERRUPTION.far
    just_before, just_after = overlap.before(a, near), overlap.after(b, near)
    before, after = overlap.before(a, far), overlap.after(b, far)
    head, tail = (a, np.minimum(a + near, b)), (np.maximum(b - near, a), b)
    middle, length = (a + b) // 2, np.log(words / INTERRUPTION.usual_words)
    neighbours = sides(overlap.between(before, (a, b)), overlap.between((a, b), after)).sum(0)
    contrasts = {
        "cuts": sides(depths[a], depths[b]).sum(0),
        "blur": sides(overlap.between(just_before, head), overlap.between(tail, just_after)).max(0),
        "unity": overlap.between((a, middle), (middle, b)),
        "kinship": overlap.with_rest((a, b)),
        "neighbours": neighbours,
        "neighbours_by_length": neighbours * length,
        "resumption": overlap.between(just_before, just_after),
        "setting": sides(overlap.with_rest(before), overlap.with_rest(after)).sum(0),
    }
    unrest = np.ptp(np.quantile(depths, [0.25, 0.75])) + INTERRUPTION.unrest_floor
    scale = np.sqrt(INTERRUPTION.usual_unrest / unrest)
    signs = {name: scale * contrast for name, contrast in contrasts.items()}
    signs |= {"base": np.ones(len(a)), "length": length}
    return np.column_stack([signs[name] for name in Weights._fields])
