"""The documents that a text may have drawn on, each with its best place and the evidence for it."""

from functools import partial
from typing import NamedTuple

from ....core.errors import within
from ....indexer.analysis import Analysis
from ...engine.searcher import LAST, Searcher
from ..retrieval.methods import best_documents, leaders
from ..retrieval.phrases import by_document, chained, telling_phrases
from ..units.query import Measure
from .extension import extended
from .results import Candidate
from .scoring import expected_of_hits
from .search import find_places
from .settings import SETTINGS


class Evidence(NamedTuple):
    score: float
    coverage: float
    expect: float
    first: int  # its best place, in words
    stop: int


def find_sources(
    name: str,
    text: str,
    searcher: Searcher,
    k: int,
    options: Measure,
    method: str = "phrases",
    excerpts: bool = True,
) -> list[Candidate]:
    within("k", k, 0)
    query = Analysis(text)
    if method == "phrases":
        evidence = _evidence(query, searcher, k)
        ranked = [(number, one.score) for number, one in evidence.items()]
    else:
        ranked = best_documents(query, searcher, method, k, options)
        evidence = _evidence(query, searcher, SETTINGS.windows + len(ranked)) if ranked else {}

    candidates = []
    for rank, (number, score) in enumerate(ranked, 1):
        source = searcher.numbered(number)
        coverage = expect = start = end = excerpt = None
        if found := evidence.get(number):
            coverage, expect = found.coverage, found.expect
        if found and excerpts:
            source = searcher.stored(source.segment, source.slot)  # which keeps its text
            start, end = source.span(found.first, found.stop)
            excerpt = source.text[start:end]
        shown = coverage, expect, start, end, excerpt, *source.imprint
        candidates.append(Candidate(name, rank, source.name, score, source.doc_id, *shown))
    return candidates


def _evidence(query: Analysis, searcher: Searcher, k: int) -> dict[int, Evidence]:
    """By number, for the best k documents in order."""
    if not (searcher.words and len(query) and k):
        return {}
    found = _by_chains(query, searcher, k) if len(query) > SETTINGS.longest else {}
    if not found and len(query) <= SETTINGS.longest_unchained:
        return _by_places(query, searcher, k)
    return found


def _by_places(query: Analysis, searcher: Searcher, k: int) -> dict[int, Evidence]:
    # More than k, so that their names can settle a tie for the last rank.
    most, postings = max(k, SETTINGS.windows // 3), SETTINGS.postings
    find = partial(find_places, query, [(0, len(query))], searcher, most)
    while True:
        places = find(any_order=True, per_document=True, postings=postings)
        if len(places.numbers) or postings > searcher.words or len(query) > SETTINGS.cell:
            break
        postings *= 16  # the query may be all common words
    figures = places.scores, places.coverages, places.expects
    columns = (one.tolist() for one in (*figures, places.source_firsts, places.source_stops))
    found = dict(zip(places.numbers.tolist(), map(Evidence, *columns), strict=True))
    # A stop word or two are in every document.
    tells = (places.scores >= SETTINGS.faint) | (places.coverages > 0.5)
    best = leaders(places.numbers[tells], places.scores[tells], searcher, k)
    return {number: found[number] for number, _ in best}


def _by_chains(query: Analysis, searcher: Searcher, k: int) -> dict[int, Evidence]:
    weighed = telling_phrases(query, searcher, searcher.languages, None)
    hits = weighed.hits(searcher, weighed.counts, LAST)
    chains = chained(weighed, hits)
    best = dict(leaders(*by_document(chains), searcher, k))
    found, size = extended(query, searcher, weighed, hits, chains, [*best]), len(query)
    return {
        number: Evidence(
            score, one.words / size, expected_of_hits(one.score, size), one.first, one.stop
        )
        for number, score in best.items()
        for one in [found[number]]
    }
