"""The steps of a check, as SQL functions. sql/passages.sql puts them together."""

from functools import partial
from typing import NamedTuple

from ...core.records import Record
from ..alignment import Box
from ..engine.documents import Source
from ..engine.searcher import Searcher
from ..engine.udf import Ids, sql_function
from .choice import BestMatch, Match, choose
from .describe import Describer
from .methods import detector
from .results import Finding, Passage
from .search import Search, analysed, searched_text


class CandidateSource(NamedTuple):
    doc_id: int | None
    source: str | None
    hints: list[Box] | None  # where to look, in words. None: everywhere
    searched_words: int | None  # the size of the search, which sets how much evidence is needed


@sql_function("_candidates")
def candidates(
    searcher: Searcher, search: Search, among: Ids = None, excluding: Ids = None
) -> list[CandidateSource]:
    if search.source:
        return [CandidateSource(None, search.source.name, None, None)]
    searcher = searcher.narrowed(among, excluding)
    found = detector(search.options.method).retrieve(searched_text(search), searcher)
    return [
        CandidateSource(document.doc_id, document.name, hints, searcher.words)
        for document, hints in zip(map(searcher.numbered, found), found.values(), strict=True)
    ]


@sql_function("_align")
def align(searcher: Searcher, search: Search, candidates: list[CandidateSource]) -> list[Match]:
    method, text, matches = detector(search.options.method), searched_text(search), []
    for candidate in candidates:
        source = _source(searcher, search, candidate.doc_id)
        for found in method.align(
            text.query,
            source,
            source.language,
            min_words=search.options.min_words,
            hints=candidate.hints,
            searched_words=candidate.searched_words,
            skipped=text.skipped,
        ):
            here = found.query_start, found.query_end - found.query_start
            there = found.source_start, found.source_end - found.source_start
            is_peer = source.doc_id in searcher.peers
            matches.append(
                Match(source.doc_id, source.name, found.kind, found.score, *here, *there, is_peer)
            )
    return matches


@sql_function("_best_matches")
def best_matches(search: Search, matches: list[Match]) -> list[BestMatch]:
    return choose(matches, search.options.min_words)


@sql_function("_describe_matches")
def describe_matches(searcher: Searcher, search: Search, best: list[BestMatch]) -> list[Passage]:
    return Describer(searched_text(search), partial(_source, searcher, search)).passages(best)


@sql_function("_describe_finding", returns=Finding)
def describe_finding(
    searcher: Searcher,
    search: Search,
    best: list[BestMatch],
    matches: list[Match],
    among: Ids = None,
    excluding: Ids = None,
) -> Record:
    if search.source:
        searched = {"documents": 1, "words": len(analysed(search.source))}
    else:
        scope = searcher.narrowed(among, excluding)
        searched = {"documents": scope.documents, "words": scope.words}
    describer = Describer(searched_text(search), partial(_source, searcher, search))
    return describer.finding(best, matches, searched)


def _source(searcher: Searcher, search: Search, doc_id: int | None) -> Source:
    return analysed(search.source) if search.source else searcher.document(doc_id)
