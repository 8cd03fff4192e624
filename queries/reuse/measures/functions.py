"""Codes of one text, and the n-gram dictionaries of two."""

from typing import NamedTuple

import numpy as np

from ....core.errors import within
from ....core.ngrams import ngram_ids
from ....indexer.analysis import Analysis, codes
from ...engine.udf import pure_function
from .overlap import Overlap, frequency_gaps, symbols


class NgramMeasures(NamedTuple):
    jaccard: float
    distance: float | None  # None if neither text has an n-gram
    simplified_distance: float | None


@pure_function("wordlen_code")
def wordlen_code(text: str) -> str:
    """A digit per word: its length, at most 9."""
    return codes.digits(Analysis(text).lengths)


@pure_function("t9_code")
def t9_code(text: str) -> str:
    """A digit per character: its key on a phone, 0 for a blank and 1 for the rest."""
    return codes.digits(codes.t9(text))


@pure_function("_ngram_measures")
def ngram_measures(a: str, b: str, n: int, unit: str) -> NgramMeasures:
    within("n", n, 1)
    these, those = ngram_ids([symbols(a, unit), symbols(b, unit)], n)
    if not len(these) and not len(those):
        return NgramMeasures(0, None, None)
    size = 1 + max(these.max(initial=0), those.max(initial=0))
    in_a, in_b = np.bincount(these, minlength=size), np.bincount(those, minlength=size)
    shared = (in_a > 0) & (in_b > 0)
    gaps = frequency_gaps(in_a[shared] / len(these), in_b[shared] / len(those))
    overlap = Overlap(*np.array([np.sum(in_a > 0), np.sum(in_b > 0), shared.sum(), gaps.sum()]))
    simplified = overlap._replace(gaps=0 * overlap.gaps)
    return NgramMeasures(
        *map(float, (overlap.jaccard(), overlap.distance(), simplified.distance()))
    )
