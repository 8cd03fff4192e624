"""The methods of `check`. A way of retrieving or of aligning is added here, and nowhere else."""

from collections.abc import Callable
from typing import NamedTuple

from ...core.errors import UsageError
from ..alignment import Alignment, align
from ..alignment.t9 import align_t9
from ..engine.searcher import Searcher
from .candidates import Hints, by_phrases_and_runs, by_word_lengths
from .search import SearchedText


class Detector(NamedTuple):
    description: str  # for reports
    retrieve: Callable[[SearchedText, Searcher], Hints]
    align: Callable[..., list[Alignment]]  # with the parameters of `alignment.align`


DETECTORS = {
    "align": Detector("alignment of words", by_phrases_and_runs, align),
    "t9": Detector("T9 codes, as in Basile's thesis", by_word_lengths, align_t9),
}


def detector(method: str) -> Detector:
    if method not in DETECTORS:
        raise UsageError(f"method must be {' or '.join(map(repr, DETECTORS))}, not '{method}'.")
    return DETECTORS[method]
