"""The methods of `check`. A way of retrieving or of aligning is added here, and nowhere else."""

from collections import defaultdict
from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass
from math import log
from typing import NamedTuple

import numpy as np

from ....core.errors import one_of
from ....core.kernel import Ints
from ...engine.documents import GivenDocument
from ...engine.searcher import Searcher
from ..alignment import Alignment, Box, align
from ..alignment.t9 import align_t9
from ..retrieval.methods import best_documents
from ..retrieval.phrases import phrase_chains
from ..retrieval.probes import exact_runs
from ..retrieval.shingles import shingle_chains
from ..units.query import Measure
from .search import SearchedText

# By the document's number. None: the whole of it is to be compared.
Hints = Mapping[int, list[Box] | None]


@dataclass(frozen=True)
class CandidateSettings:
    small_search: int = 50_000  # words on both sides of all pairs, up to which all are aligned
    # The more pairs of words a search has, the heavier the chains that chance makes.
    free_pairs: float = 1e6  # pairs of words, up to which every chain is followed
    growth: float = 1.0  # weight that a chain needs for each factor e beyond those
    grain: int = 128  # words; exact runs this close in both texts make one hint
    nearest: int = 10  # documents that are retrieved by word lengths


SETTINGS = CandidateSettings()


def is_small(query_words: int, searcher: Searcher) -> bool:
    return searcher.words + query_words * searcher.documents <= SETTINGS.small_search


def by_phrases_and_runs(
    text: SearchedText[GivenDocument], searcher: Searcher, noisy: bool
) -> Hints:
    query = text.query
    if len(query) < text.options.min_words:
        return {}
    if is_small(len(query), searcher):
        return dict.fromkeys(searcher.numbers.tolist())
    pairs = len(query) * searcher.words
    least = SETTINGS.growth * log(max(1, pairs / SETTINGS.free_pairs))
    chains = (
        find(query, searcher, text.skipped) for find in (phrase_chains, shingle_chains)[: 1 + noisy]
    )
    heavy = [
        (one.numbers[kept], one.boxes[kept]) for one in chains for kept in [one.weights >= least]
    ]
    hints: dict[int, list[Box]] = defaultdict(list)
    for numbers, boxes in [*heavy, *_runs(text, searcher)]:
        for number, box in zip(numbers.tolist(), boxes.tolist(), strict=True):
            hints[number].append(Box(*box))
    return hints


def by_word_lengths(text: SearchedText[GivenDocument], searcher: Searcher, noisy: bool) -> Hints:
    """The first step in Basile's thesis."""
    nearest = best_documents(text.query, searcher, "wordlen", SETTINGS.nearest, Measure())
    return dict.fromkeys(number for number, *_ in nearest)


def _runs(text: SearchedText[GivenDocument], searcher: Searcher) -> Iterator[tuple[Ints, Ints]]:
    """The numbers of documents, and a box for each."""
    words = text.options.min_words
    for runs in exact_runs(text.query, searcher, words):
        rows = np.column_stack(runs)[~text.skipped[runs.places]]
        _, distinct = np.unique(
            rows // (1, SETTINGS.grain, SETTINGS.grain), return_index=True, axis=0
        )
        numbers, places, positions = rows[distinct].T
        yield numbers, np.column_stack([places, places + words, positions, positions + words])


class Detector(NamedTuple):
    description: str  # for reports
    retrieve: Callable[[SearchedText[GivenDocument], Searcher, bool], Hints]  # the last is `noisy`
    align: Callable[..., list[Alignment]]  # with the parameters of `alignment.align`


DETECTORS = {
    "align": Detector("alignment of words", by_phrases_and_runs, align),
    "t9": Detector("T9 codes, as in Basile's thesis", by_word_lengths, align_t9),
}


def detector(method: str) -> Detector:
    one_of("method", method, DETECTORS)
    return DETECTORS[method]
