"""How much any two nearby runs of sentences have in common, each answer in constant time."""

import numpy as np

from ...core.kernel import Floats, Hashes, Ints, kernel

Run = tuple[Ints, Ints]  # the first sentences of some runs, and the sentences after their last


class Overlap:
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
