"""Groups of words that occur together, and how long a reader's attention stays on them.

The method is from Alvarez-Lacalle, Dorow, Eckmann and Moses, "Hierarchical Structures Induce
Long-Range Dynamical Correlations in Written Texts", as Degli Esposti's slides give it.
"""

from dataclasses import dataclass, replace
from math import sqrt

import numpy as np

from ....core.kernel import Floats, Ints, kernel
from .settings import CONCEPTS
from .vocabulary import Vocabulary

DROPPED = -1  # a stop word or a rare one, which still takes up its place in a window


@dataclass(frozen=True, eq=False)
class StemmedText:
    """A text as the stems that are common enough to count."""

    ids: Ints
    counts: Ints
    names: list[str]
    window: int
    min_count: int

    @classmethod
    def of(cls, vocabulary: Vocabulary, window: int, min_count: int | None) -> "StemmedText":
        counts = vocabulary.counts * vocabulary.is_content
        by_length = int(sqrt(CONCEPTS.chance_meetings * len(vocabulary.ids) / window))
        min_count = min_count or max(2, by_length)
        commonest = np.argsort(-counts, kind="stable")[: CONCEPTS.max_vocabulary]
        kept = commonest[counts[commonest] >= min_count]
        numbers = np.full(len(counts), DROPPED, np.int32)
        numbers[kept] = np.arange(len(kept))
        names = [vocabulary.names[word] for word in kept]
        return cls(numbers[vocabulary.ids], counts[kept], names, window, min_count)

    @property
    def step(self) -> int:
        """Words from one window to the next."""
        return self.window // CONCEPTS.steps_per_window

    @property
    def dimensions(self) -> int:
        """How many concepts span the attention vector, unless the user says."""
        return min(CONCEPTS.dimensions_per_occurrence * self.min_count, CONCEPTS.max_dimensions)

    def shuffled(self) -> "StemmedText":
        return replace(self, ids=np.random.default_rng(0).permutation(self.ids))

    def connectivity(self) -> tuple[Ints, Floats, Floats]:
        """How often two words meet, how often they would by chance, and the normalised excess."""
        places = np.flatnonzero(self.ids != DROPPED)
        after = _followers(places, self.ids[places], len(self.counts), self.window // 2)
        met = after + after.T
        expected = np.outer(self.counts, self.counts * self.window / len(self.ids))
        return met, expected, (met - expected) / np.sqrt(expected)

    def concepts(self, dimensions: int) -> tuple[Floats, Floats]:
        """The largest singular values, and their vectors as columns, largest loading positive."""
        normalised = self.connectivity()[2]
        # A word that only repeats itself in a burst would otherwise be a concept of its own.
        np.fill_diagonal(normalised, 0)
        values, vectors = np.linalg.eigh(normalised)
        largest = np.argsort(-abs(values), kind="stable")[:dimensions]
        vectors = vectors[:, largest]
        signs = np.sign(vectors[abs(vectors).argmax(axis=0), np.arange(len(largest))])
        return abs(values[largest]), np.ascontiguousarray(vectors * signs)

    def attention(self, vectors: Floats) -> Floats:
        """A row per step: the window's words in the space of the concepts, at unit length."""
        windows = _window_sums(self.ids, vectors, self.step, CONCEPTS.steps_per_window)
        lengths = np.linalg.norm(windows, axis=1, keepdims=True)
        windows /= np.where(lengths > 0, lengths, 1)
        return windows

    def lags(self) -> Ints:
        """In steps, evenly spaced on a logarithmic axis."""
        decades = np.log10(CONCEPTS.longest_lag * len(self.ids) / self.step)
        powers = np.arange(int(decades * CONCEPTS.lags_per_decade) + 1) / CONCEPTS.lags_per_decade
        return np.unique(np.rint(10**powers)).astype(np.int64)


def autocorrelation(attention: Floats, lags: Ints) -> Floats:
    return np.array(
        [np.vdot(attention[:-lag], attention[lag:]) / (len(attention) - lag) for lag in lags]
    )


def memory_exponent(lags: Ints, correlations: Floats) -> float | None:
    """How steeply the correlation falls on logarithmic axes, if that can be told."""
    first, last = (windows * CONCEPTS.steps_per_window for windows in CONCEPTS.fitted_windows)
    fitted = (first <= lags) & (lags <= last) & np.logical_and.accumulate(correlations > 0)
    lags, correlations = lags[fitted], correlations[fitted]
    if lags.max(initial=0) < CONCEPTS.min_fitted_windows * CONCEPTS.steps_per_window:
        return None
    # The same noise moves the logarithm of a small correlation further, so it weighs less.
    return -float(np.polyfit(np.log(lags), np.log(correlations), 1, w=correlations)[0])


@kernel
def _followers(places: Ints, words: Ints, distinct: int, reach: int) -> Ints:
    followers = np.zeros((distinct, distinct), np.int64)
    for i in range(len(places)):
        j = i + 1
        while j < len(places) and places[j] - places[i] <= reach:
            followers[words[i], words[j]] += 1
            j += 1
    return followers


@kernel
def _window_sums(ids: Ints, vectors: Floats, step: int, steps: int) -> Floats:
    """Sum the words' rows over each window of so many steps."""
    sums = np.zeros((len(ids) // step, vectors.shape[1]))
    for at in range(len(sums) * step):
        if ids[at] != DROPPED:
            for column in range(vectors.shape[1]):
                sums[at // step, column] += vectors[ids[at], column]
    for row in range(len(sums) - steps + 1):
        for later in range(row + 1, row + steps):
            for column in range(vectors.shape[1]):
                sums[row, column] += sums[later, column]
    return sums[: len(sums) - steps + 1]
