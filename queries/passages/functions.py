"""The steps of a check, as SQL functions. sql/passages.sql puts them together."""

from collections import Counter
from collections.abc import Iterator
from functools import partial
from typing import NamedTuple

from ...core.errors import ResultWarning
from ...core.records import Record
from ...indexer import plausibility
from ..alignment import Box
from ..engine.documents import Source
from ..engine.searcher import Ids, Searcher
from ..engine.udf import pure_function, sql_function
from .choice import BestMatch, Match, choose
from .describe import Describer
from .methods import detector
from .results import Finding, Passage, Share
from .search import Search, SearchedText, analysed, searched_text

# To compare each of so many sources, so much shorter than the query, with all of it would cost
# the square of its length.
_CROWD, _SHORTER = 200, 100


class CandidateSource(NamedTuple):
    doc_id: int | None
    source: str | None
    hints: list[Box] | None  # where to look, in words. None: everywhere
    searched_words: int | None  # the size of the search, which sets how much evidence is needed


class _Count(NamedTuple):
    source: str
    quoted: bool
    counted_words: int


@sql_function("_candidates")
def candidates(
    searcher: Searcher, search: Search, among: Ids = (), excluding: Ids = ()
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
            near_hints=len(candidates) > _CROWD and _SHORTER * len(source) < len(text),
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
    among: Ids = (),
    excluding: Ids = (),
) -> Record:
    text, scope = searched_text(search), searcher.narrowed(among, excluding)
    words = len(analysed(search.source)) if search.source else scope.words
    return Describer(text, partial(_source, searcher, search)).finding(best, matches) | {
        "searched": {"documents": 1 if search.source else scope.documents, "words": words},
        "warnings": list(_warnings(text, words, scope)),
    }


@pure_function("_shares")
def shares(counts: list[_Count], words: int) -> list[Share]:
    """Largest first. SQL's lambdas would copy the list once for each source."""
    sums = Counter[str]()
    for count in counts:
        sums[count.source] += count.counted_words
    ranked = sorted(sums, key=lambda source: (-sums[source], source))
    return [Share(source, sums[source] / max(1, words)) for source in ranked]


def _warnings(text: SearchedText, searched_words: int, scope: Searcher) -> Iterator[ResultWarning]:
    if not text.counted_words:
        besides = " besides those left out" * bool(len(text))
        yield ResultWarning("empty", f"The text has no words{besides}, so 0% says nothing of it.")
    yield from plausibility.warnings(text.query.text)
    if not searched_words:
        yield ResultWarning(
            "nothing-searched", "No text was left to search, so 0% says nothing of this one."
        )
    elif len(scope.peers) > 1 and not scope.searches_a_peer():
        yield ResultWarning(
            "nothing-searched",
            "All the other queries were left out, as the author's own or by name, "
            "so copying among them cannot show.",
        )


def _source(searcher: Searcher, search: Search, doc_id: int | None) -> Source:
    return analysed(search.source) if search.source else searcher.document(doc_id)
