"""Words that gather in some parts of a text more than they would if it were shuffled.

The measure is from Montemurro and Zanette, "Towards the Quantification of the Semantic Information
Encoded in Written Language".
"""

from dataclasses import dataclass
from math import exp, lgamma, log2

import numpy as np

from ....core.kernel import Floats, Ints, kernel
from .settings import KEYWORDS

_ROUNDING = 1e-9  # bits


@dataclass(frozen=True, eq=False)
class Division:
    """A text cut into equal parts. The arrays have an entry per distinct word, in bits."""

    parts: int
    observed: Floats  # the entropy of the word over the parts
    shuffled: Floats  # its mean over all orders of the text
    scores: Floats  # their difference, times the word's share of the text


def divide(ids: Ints, counts: Ints, parts: int) -> Division:
    frequencies, of_word = np.unique(counts.clip(1), return_inverse=True)
    size, longer = divmod(len(ids), parts)
    shuffled = (
        (parts - longer) * _expected_terms(frequencies, size, len(ids))
        + longer * _expected_terms(frequencies, size + 1, len(ids))
    )[of_word]
    observed = _entropies(ids, counts, parts)
    gains = np.where(abs(shuffled - observed) > _ROUNDING, shuffled - observed, 0)
    return Division(parts, observed, shuffled, gains * counts / len(ids))


def best_division(ids: Ints, counts: Ints) -> Division:
    """The division in which words say most about the part that they are in."""
    steps = np.log(len(ids) / KEYWORDS.smallest_part / 2) / np.log(KEYWORDS.parts_ratio)
    tried = np.unique(np.rint(2 * KEYWORDS.parts_ratio ** np.arange(int(steps) + 1))).astype(int)
    divisions = (divide(ids, counts, parts) for parts in tried.tolist())
    return max(divisions, key=lambda division: float(division.scores.sum()))


@kernel
def _entropies(ids: Ints, counts: Ints, parts: int) -> Floats:
    entropies = np.zeros(len(counts))
    tally = np.zeros(len(counts), np.int32)
    for part in range(parts):
        words = ids[len(ids) * part // parts : len(ids) * (part + 1) // parts]
        for word in words:
            tally[word] += 1
        for word in words:
            if tally[word]:
                entropies[word] += tally[word] / counts[word] * log2(counts[word] / tally[word])
                tally[word] = 0
    return entropies


@kernel
def _expected_terms(frequencies: Ints, size: int, total: int) -> Floats:
    """What one part adds to a shuffled word's entropy. Its count there is hypergeometric."""
    terms = np.zeros(len(frequencies))
    for i, n in enumerate(frequencies):
        mode = (n + 1) * (size + 1) // (total + 2)
        at_mode, mass = _log_ways(mode, n, size, total), 0.0
        for m in range(max(0, n + size - total), min(n, size) + 1):
            chance = exp(_log_ways(m, n, size, total) - at_mode)
            if chance == 0 and m > mode:
                break
            mass += chance
            terms[i] += chance * m / n * log2(n / max(m, 1))
        terms[i] /= mass
    return terms


@kernel
def _log_ways(m: int, n: int, size: int, total: int) -> float:
    """The logarithm of the chance that m of n fall in a part, but for a constant."""
    outside = total - n - size + m
    return -lgamma(m + 1) - lgamma(n - m + 1) - lgamma(size - m + 1) - lgamma(outside + 1)
