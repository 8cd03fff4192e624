"""The methods of `check`. A way of retrieving or of aligning is added here, and nowhere else."""

from collections.abc import Callable
from typing import NamedTuple

from ....core.errors import one_of
from ...engine.documents import GivenDocument
from ...engine.searcher import Searcher
from ..alignment import Alignment, align
from ..alignment.t9 import align_t9
from ..retrieval.methods import best_documents
from ..retrieval.seeds import CandidateSeeds, Seeder
from ..units.query import Measure
from .search import SearchedText

_QUOTATION = 100  # words, up to which a query asks for every document that has it
_NEAREST = 10  # documents that are retrieved by word lengths


def by_phrases_and_runs(text: SearchedText, searcher: Searcher, noisy: bool) -> CandidateSeeds:
    query, has_crowds = text.query, len(text) > _QUOTATION or bool(searcher.peers)
    return Seeder(searcher).seeds(query, text.skipped, text.options.min_words, noisy, has_crowds)


def by_word_lengths(text: SearchedText, searcher: Searcher, noisy: bool) -> CandidateSeeds:
    """The first step in Basile's thesis."""
    assert isinstance(text.query, GivenDocument)
    nearest = best_documents(text.query, searcher, "wordlen", _NEAREST, Measure())
    return CandidateSeeds(dict.fromkeys(number for number, *_ in nearest))


class Detector(NamedTuple):
    description: str  # for reports
    retrieve: Callable[[SearchedText, Searcher, bool], CandidateSeeds]  # the last is `noisy`
    align: Callable[..., list[Alignment]]  # with the parameters of `alignment.align`
    is_weighed: bool = False  # its scores are evidence, which other documents may lessen


DETECTORS = {
    "align": Detector("alignment of words", by_phrases_and_runs, align, is_weighed=True),
    "t9": Detector("T9 codes, as in Basile's thesis", by_word_lengths, align_t9),
}


def detector(method: str) -> Detector:
    one_of("method", method, DETECTORS)
    return DETECTORS[method]
