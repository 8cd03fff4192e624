"""The stretches that might be insertions, and the signs for and against each."""

from dataclasses import dataclass

import numpy as np

from ....core.kernel import Floats, Hashes, Ints, kernel
from .prose import BodyText
from .settings import INTERRUPTION, Weights

Run = tuple[Ints, Ints]  # the first sentences of some runs, and the sentences after their last


class Cohesion:
    """Two sentences overlap by their shared tokens, each worth one over the sentences that hold it.

    Every answer is the log of the overlap found over that which the text's average would give.
    `reach` bounds the sentences that a question may span, and so the memory per sentence.
    `damping` is a number of average pairs of tokens, added so that short runs stay near 0.
    """

    def __init__(self, tokens: Hashes, sentences: Ints, reach: int, damping: float) -> None:
        self.count = int(sentences.max()) + 1
        ids = np.unique(tokens, return_inverse=True)[1]
        ids, holders = np.divmod(np.unique(ids * self.count + sentences), self.count)
        worth = 1 / np.bincount(ids)[ids]
        self._tokens = _running(np.bincount(holders))
        self._with_all = _running(np.bincount(holders, 1 - worth))
        self._average = max(self._with_all[-1], 1) / self._tokens[-1] ** 2
        self._sums = _sum_pairs(ids, holders, worth, self.count, min(reach, self.count))
        self._damping = damping

    def between(self, left: Run, right: Run) -> Floats:
        (a, b), (c, d) = left, right
        found = self._inside(a, d) - self._inside(a, c) - self._inside(b, d) + self._inside(b, c)
        return self._log_ratio(found, self._size(left) * self._size(right))

    def within(self, run: Run) -> Floats:
        # No sentence is paired with itself.
        others = 1 - 1 / np.maximum(run[1] - run[0], 1)
        return self._log_ratio(2 * self._inside(*run), self._size(run) ** 2 * others)

    def with_rest(self, run: Run) -> Floats:
        found = self._with_all[run[1]] - self._with_all[run[0]] - 2 * self._inside(*run)
        return self._log_ratio(found, self._size(run) * (self._tokens[-1] - self._size(run)))

    def before(self, places: Ints, sentences: int) -> Run:
        return np.maximum(places - sentences, 0), places

    def after(self, places: Ints, sentences: int) -> Run:
        return places, np.minimum(places + sentences, self.count)

    def _inside(self, first: Ints, stop: Ints) -> Floats:
        return np.asarray(self._sums[first, stop - first])

    def _size(self, run: Run) -> Floats:
        return np.asarray(self._tokens[run[1]] - self._tokens[run[0]])

    def _log_ratio(self, found: Floats, pairs: Floats) -> Floats:
        ratio = (found / self._average + self._damping) / (pairs + self._damping)
        return np.asarray(np.log(ratio))


def _running(values: Ints | Floats) -> Floats:
    return np.concatenate([[0.0], values.cumsum()])


@kernel
def _sum_pairs(ids: Ints, holders: Ints, worth: Floats, count: int, reach: int) -> Floats:
    """At [a, n], the overlap of all pairs among n sentences from a. Input is by id, then holder."""
    sums = np.zeros((count + 1, reach + 1))
    for one in range(len(ids)):
        for other in range(one + 1, len(ids)):
            span = holders[other] - holders[one] + 1
            if ids[other] != ids[one] or span > reach:
                break
            sums[holders[one], span] += worth[one]
    for first in range(count - 1, -1, -1):
        with_first = 0.0
        for span in range(1, reach + 1):
            with_first += sums[first, span]
            sums[first, span] = with_first + sums[first + 1, span - 1]
    return sums


@dataclass(frozen=True, eq=False)
class Candidates:
    cuts: Ints  # the words at which a stretch may start or end
    firsts: Ints  # per stretch, into `cuts`
    lasts: Ints
    signs: Floats  # per stretch, a column for each of the `Weights`
    prior: Floats  # per stretch, the log odds that are not fitted


def find_candidates(prose: BodyText) -> Candidates:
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


def _overlap(prose: BodyText, bounds: Ints) -> Cohesion:
    sentences, marks = np.repeat(np.arange(len(bounds) - 1), np.diff(bounds)), prose.marks()
    return Cohesion(
        np.concatenate([prose.stems(), marks[marks > 0]]),
        np.concatenate([sentences, sentences[marks > 0]]),
        INTERRUPTION.most_sentences + 2 * INTERRUPTION.far,
        INTERRUPTION.damping,
    )


def _depths(overlap: Cohesion) -> Floats:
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


def _signs(overlap: Cohesion, a: Ints, b: Ints, words: Ints, depths: Floats) -> Floats:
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
        "cut_depth": sides(depths[a], depths[b]).sum(0),
        "edge_overlap": sides(
            overlap.between(just_before, head), overlap.between(tail, just_after)
        ).max(0),
        "inner_overlap": overlap.between((a, middle), (middle, b)),
        "rest_overlap": overlap.with_rest((a, b)),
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
