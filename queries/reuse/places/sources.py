"""The documents that a text may have drawn on, each with its best place and the evidence for it."""

from bisect import bisect_right
from functools import partial
from typing import NamedTuple

from ....core.errors import within
from ....core.imprint import Imprint
from ....indexer.analysis import Analysis
from ...engine.documents import StoredDocument
from ...engine.reader import LAST, SegmentReader
from ...engine.searcher import Searcher
from ..retrieval.methods import best_documents, leaders
from ..retrieval.phrases import by_document, chained, telling_phrases
from ..units.query import Measure
from .extension import extended
from .results import UNLIKELY, Candidate
from .scoring import expected_of_hits
from .search import find_places
from .settings import SETTINGS


class BestPlace(NamedTuple):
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
        at = bisect_right(searcher.bases, number) - 1
        reader, slot = searcher.readers[at], number - searcher.bases[at]
        coverage = expect = start = end = excerpt = None
        if found := evidence.get(number):
            coverage, expect = found.coverage, found.expect
        if found and excerpts:
            document = searcher.stored(reader.segment, slot)
            start, end = document.span(found.first, found.stop)
            excerpt = document.text[start:end]
        source, doc_id, imprint = reader.kept(_labels, slot)
        shown = coverage, expect, start, end, excerpt, *imprint
        candidates.append(Candidate(name, rank, source, score, doc_id, *shown))
    return candidates


def _labels(reader: SegmentReader, slot: int) -> tuple[str, int, Imprint]:
    document = StoredDocument(reader.segment, slot)
    return document.name, document.doc_id, document.imprint


def _evidence(query: Analysis, searcher: Searcher, k: int) -> dict[int, BestPlace]:
    """By number, for the best k documents in order."""
    if not (searcher.words and len(query) and k):
        return {}
    found = _by_chains(query, searcher, k) if len(query) > SETTINGS.longest else {}
    # Places find more than chains do, but they cost ten times as much.
    if len(query) > SETTINGS.longest_retried or any(e.expect < UNLIKELY for e in found.values()):
        return found
    return _by_places(query, searcher, k)


def _by_places(query: Analysis, searcher: Searcher, k: int) -> dict[int, BestPlace]:
    # More than k, so that their names can settle a tie for the last rank.
    most, postings = max(k, SETTINGS.windows // 3), SETTINGS.postings
    find = partial(find_places, query, [(0, len(query))], searcher, most)
    while True:
        places = find(any_order=True, per_document=True, postings=postings)
        postings *= 16  # the query may be all common words
        if len(places.numbers) or postings > min(16 * searcher.words, SETTINGS.most_postings):
            break
    figures = places.scores, places.coverages, places.expects
    columns = (one.tolist() for one in (*figures, places.source_firsts, places.source_stops))
    found = dict(zip(places.numbers.tolist(), map(BestPlace, *columns), strict=True))
    # A stop word or two are in every document.
    tells = (places.scores >= SETTINGS.faint) | (places.coverages > 0.5)
    best = leaders(places.numbers[tells], places.scores[tells], searcher, k)
    return {number: found[number] for number, _ in best}


def _by_chains(query: Analysis, searcher: Searcher, k: int) -> dict[int, BestPlace]:
    weighed = telling_phrases(query, searcher, searcher.languages, None)
    hits = weighed.hits(searcher, weighed.counts, LAST)
    chains = chained(weighed, hits)
    best = dict(leaders(*by_document(chains), searcher, k))
    found, size = extended(query, searcher, weighed, hits, chains, [*best]), len(query)
    return {
        number: BestPlace(
            score, one.words / size, expected_of_hits(one.score, size), one.first, one.stop
        )
        for number, score in best.items()
        for one in [found[number]]
    }
