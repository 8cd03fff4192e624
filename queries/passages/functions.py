"""The steps of a check, as SQL functions. sql/passages.sql puts them together."""

from collections import Counter
from collections.abc import Iterator
from functools import cache, partial
from typing import TYPE_CHECKING, NamedTuple

from ...core.errors import ResultWarning, UsageError
from ...core.records import Record
from ...indexer import plausibility
from ...indexer.meaning import store
from ..alignment import Box
from ..engine.documents import Source
from ..engine.searcher import Ids, Searcher
from ..engine.udf import pure_function, sql_function
from ..meaning.detector import align_meaning, explained
from ..meaning.regions import Region, best_regions
from ..meaning.windows import Window, nearest_windows
from .choice import BestMatch, Match, choose
from .describe import Describer
from .methods import detector
from .results import Finding, Passage, Share
from .search import Search, SearchedText, analysed, extras_of, searched_text

# To compare each of so many sources, so much shorter than the query, with all of it would cost
# the square of its length.
_CROWD, _SHORTER = 200, 100


if TYPE_CHECKING:  # its libraries are an extra
    from ...indexer.meaning.model import Model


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
    noisy = extras_of(search, searcher).noisy
    found = detector(search.options.method).retrieve(searched_text(search), searcher, noisy)
    return [
        CandidateSource(document.doc_id, document.name, hints, searcher.words)
        for document, hints in zip(map(searcher.numbered, found), found.values(), strict=True)
    ]


@sql_function("_align")
def align(searcher: Searcher, search: Search, candidates: list[CandidateSource]) -> list[Match]:
    method, text, matches = detector(search.options.method), searched_text(search), []
    noisy = extras_of(search, searcher).noisy
    for candidate in candidates:
        source = source_of(searcher, search, candidate.doc_id)
        for found in method.align(
            text.query,
            source,
            source.language,
            min_words=search.options.min_words,
            hints=candidate.hints,
            searched_words=candidate.searched_words,
            skipped=text.skipped,
            near_hints=len(candidates) > _CROWD and _SHORTER * len(source) < len(text),
            noisy=noisy,
        ):
            matches.append(Match.of(found, source, source.doc_id in searcher.peers))
    return matches


@sql_function("_best_matches")
def best_matches(search: Search, matches: list[Match]) -> list[BestMatch]:
    return choose(matches, search.options.min_words)


@sql_function("_describe_matches")
def describe_matches(searcher: Searcher, search: Search, best: list[BestMatch]) -> list[Passage]:
    return _describer(searcher, search).passages(best)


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
    model = extras_of(search, searcher).model
    return _describer(searcher, search).finding(best, matches) | {
        "searched": {
            "documents": 1 if search.source else scope.documents,
            "words": words,
            "meaning": bool(model),
        },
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


def _describer(searcher: Searcher, search: Search) -> Describer:
    model = extras_of(search, searcher).model
    return Describer(searched_text(search), partial(source_of, searcher, search), model)


@sql_function("_uses_meaning")
def uses_meaning(searcher: Searcher, meaning: bool | None, is_comparison: bool) -> bool:
    return bool(searcher.extras.model and not is_comparison) if meaning is None else meaning


@sql_function("_similar_windows")
def similar_windows(
    searcher: Searcher, search: Search, matches: list[Match], among: Ids = (), excluding: Ids = ()
) -> list[Window]:
    text = searched_text(search)
    stored = analysed(search.source) if search.source else searcher.narrowed(among, excluding)
    wanted = ~text.skipped & ~explained(len(text), [match.alignment for match in matches])
    return nearest_windows(_model(searcher, search), text.query, wanted, stored)


@sql_function("_align_words")
def align_words(searcher: Searcher, search: Search, windows: list[Window]) -> list[Region]:
    source = cache(partial(source_of, searcher, search))
    return best_regions(_model(searcher, search), searched_text(search).query, source, windows)


@sql_function("_align_sentences")
def align_sentences(
    searcher: Searcher,
    search: Search,
    regions: list[Region],
    matches: list[Match],
    among: Ids = (),
    excluding: Ids = (),
) -> list[Match]:
    text, source = searched_text(search), cache(partial(source_of, searcher, search))
    size = len(source(None)) if search.source else searcher.narrowed(among, excluding).words
    given = [(source(match.doc_id), match.alignment) for match in matches]
    boxes = [(source(region.doc_id), region.box) for region in regions]
    return [
        Match.of(found, holder, holder.doc_id in searcher.peers)
        for holder, found in align_meaning(
            _model(searcher, search), text.query, text.skipped, boxes, given, size
        )
        if found.query_end - found.query_start >= search.options.min_words
    ]


def _model(searcher: Searcher, search: Search) -> "Model":
    if not (recorded := extras_of(search, searcher).model):
        raise UsageError("This step needs a search with meaning. Run `echoline index --meaning`.")
    return store.load(recorded)


def source_of(searcher: Searcher, search: Search, doc_id: int | None) -> Source:
    return analysed(search.source) if search.source else searcher.document(doc_id)
