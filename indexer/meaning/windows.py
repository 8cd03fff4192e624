"""The windows of words that stand for a text in the index of meaning."""

import numpy as np

from ...core.kernel import Ints
from ..analysis.lengths import Ruler

WINDOW, STRIDE = 48, 24  # words of English, and stored words


def window_cuts(words: Ints) -> Ints:
    """Text i of so many words has windows `cuts[i]` to `cuts[i + 1]`. Its last may be shorter."""
    return np.append(0, np.where(words > 0, np.maximum(1, (words - 1) // STRIDE), 0).cumsum())


def window_spans(starts: Ints, words: Ints, ruler: Ruler) -> tuple[Ints, Ints]:
    """Where each window starts and stops, for texts that start at these positions."""
    cuts = window_cuts(words)
    texts = np.repeat(np.arange(len(words)), np.diff(cuts))
    firsts = starts[texts] + STRIDE * (np.arange(len(texts)) - cuts[texts])
    return firsts, np.minimum(ruler.moved(firsts, WINDOW), (starts + words)[texts])
