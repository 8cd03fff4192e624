"""The methods of `sources`. A way of ranking documents is added here, and nowhere else."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import partial

import numpy as np

from ...core.errors import UsageError
from ...core.kernel import Floats, Ints
from ...indexer.analysis import Analysis
from ..engine.searcher import Searcher
from ..engine.suffix_index import Unit
from ..measures.overlap import Overlap
from ..units.query import Measure
from ..units.scores import Scoring
from .overlap import ngram_overlap
from .phrases import by_document, phrase_chains

Scores = tuple[Ints, Floats]  # the numbers of some documents, and for each its score


@dataclass(frozen=True)
class RankOptions:
    """Each method reads those that it has a use for."""

    n: int | None = None
    unit: str = "sentence"
    weight: str = "poly"
    power: float = 2
    synonyms: str | None = None
    stop_words: str | None = None


def _by_phrases(query: Analysis, searcher: Searcher, _: RankOptions) -> Scores:
    return by_document(phrase_chains(query, searcher))


def _by_ngrams(
    unit: Unit,
    usual_n: int,
    score: Callable[[Overlap], Floats],
    query: Analysis,
    searcher: Searcher,
    options: RankOptions,
) -> Scores:
    n = usual_n if options.n is None else options.n
    numbers, overlap = ngram_overlap(query, searcher, unit, n)
    return numbers, score(overlap)


def _by_units(query: Analysis, searcher: Searcher, options: RankOptions) -> Scores:
    shortest, lists = 1 if options.n is None else options.n, (options.synonyms, options.stop_words)
    measure = Measure(options.unit, options.weight, options.power, shortest, *lists)
    return Scoring(query.text, searcher, measure).sources()


RANKERS: dict[str, Callable[[Analysis, Searcher, RankOptions], Scores]] = {
    "phrases": _by_phrases,
    "wordlen": partial(_by_ngrams, "wordlen", 8, lambda overlap: 1 - overlap.distance()),
    "wordlen-jaccard": partial(_by_ngrams, "wordlen", 12, Overlap.jaccard),
    "jaccard": partial(_by_ngrams, "word", 5, Overlap.jaccard),
    "match-length": _by_units,
}


def best_documents(
    query: Analysis, searcher: Searcher, method: str, k: int, options: RankOptions
) -> list[tuple[int, float]]:
    """The numbers and scores of the best k, best first. Ties go by name."""
    if method not in RANKERS:
        raise UsageError(f"method must be one of {', '.join(RANKERS)}, not '{method}'.")
    if k < 0:
        raise UsageError("k must be at least 0.")
    numbers, scores = RANKERS[method](query, searcher, options)
    best = (scores >= np.sort(scores)[::-1][:k].min(initial=np.inf)).nonzero()[0]
    found = zip(numbers[best].tolist(), scores[best].tolist(), strict=True)
    return sorted(found, key=lambda one: (-one[1], searcher.numbered(one[0]).name))[:k]
