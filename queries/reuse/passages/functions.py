"""The steps of a check, as SQL functions. sql/passages.sql puts them together."""

from collections import defaultdict
from collections.abc import Iterable, Iterator
from dataclasses import replace
from functools import cache, partial
from itertools import chain
from typing import TYPE_CHECKING, NamedTuple

from ....core.errors import ResultWarning, UsageError
from ....core.intervals import Span
from ....core.records import Record
from ....indexer import plausibility
from ....indexer.meaning import store
from ...engine.documents import Source, own_reason
from ...engine.searcher import Ids, Searcher, SegmentReader
from ...engine.udf import sql_function
from ..alignment import Alignment, Box
from ..meaning.detector import align_meaning, by_language, explained
from ..meaning.regions import Region, best_regions
from ..meaning.windows import Window, nearest_windows
from .choice import BestMatch, Match, choose
from .common import with_common
from .describe import Describer
from .methods import detector
from .results import PROBABLY_OWN, Finding, Passage
from .search import Search, SearchedText, analysed, extras_of, searched_text, with_prose

# To compare each of so many sources, so much shorter than the query, with all of it would cost
# the square of its length.
_CROWD, _SHORTER = 200, 100
_MOST_OWN = 3  # peers by one author and by no other, beyond which the label is in doubt


if TYPE_CHECKING:  # its libraries are an extra
    from ....indexer.meaning.model import Model


class CandidateSource(NamedTuple):
    doc_id: int | None
    source: str | None
    hints: list[Box] | None  # where to look, in words. None: everywhere
    searched_words: int | None  # the size of the search, which sets how much evidence is needed


@sql_function("_candidates")
def candidates(
    searcher: Searcher, search: Search, among: Ids = (), excluding: Ids = ()
) -> list[CandidateSource]:
    if search.source:
        return [CandidateSource(None, search.source.name, None, None)]
    text, searcher = searched_text(search, searcher), searcher.narrowed(among, excluding)
    noisy = extras_of(search, searcher).noisy
    found = detector(search.options.method).retrieve(text, searcher, noisy)
    return [
        CandidateSource(document.doc_id, document.name, hints, searcher.words)
        for document, hints in zip(map(searcher.numbered, found), found.values(), strict=True)
    ]


@sql_function("_align")
def align(searcher: Searcher, search: Search, candidates: list[CandidateSource]) -> list[Match]:
    detector(search.options.method)  # an unknown one is an error even with no candidate
    text = searched_text(search, searcher)
    noisy = extras_of(search, searcher).noisy
    given = search, text.prose, noisy, len(candidates) > _CROWD
    if search.source:
        found = dict(_aligned(None, list(enumerate(candidates)), searcher, *given))
    else:
        held = defaultdict(list)
        for number, one in enumerate(candidates):
            held[searcher.document(one.doc_id).segment].append((number, one))
        own = [(held[r.segment],) if r.segment in held else None for r in searcher.readers]
        found = dict(chain.from_iterable(searcher.each(_aligned, searcher, *given, own=own)))
    sources = (
        (n, source_of(searcher, search, candidates[n].doc_id)) for n in sorted(found) if found[n]
    )
    return _judged(
        searcher, text.query, ((source, one) for n, source in sources for one in found[n])
    )


def _aligned(
    _: SegmentReader | None,
    candidates: list[tuple[int, CandidateSource]],
    searcher: Searcher,
    search: Search,
    prose: tuple[Span, ...],
    noisy: bool,
    are_many: bool,
) -> list[tuple[int, list[Alignment]]]:
    text, found = with_prose(search, prose), []
    for number, candidate in candidates:
        source = source_of(searcher, search, candidate.doc_id)
        is_crowd = are_many and _SHORTER * len(source) < len(text)
        found.append((number, alignments(text, source, noisy, *candidate[2:], is_crowd)))
    return found


def alignments(
    text: SearchedText[Source],
    source: Source,
    noisy: bool,
    hints: list[Box] | None = None,
    searched_words: int | None = None,
    near_hints: bool = False,
) -> list[Alignment]:
    found = detector(text.options.method).align(
        text.query,
        source,
        source.language,
        min_words=text.options.min_words,
        hints=hints,
        searched_words=searched_words,
        skipped=text.skipped,
        near_hints=near_hints,
        noisy=noisy,
    )
    return [_verified(text.query, source, a) if a.kind == "translated" else a for a in found]


def _verified(query: Source, source: Source, match: Alignment) -> Alignment:
    """A table lacks its language's stop words too."""
    if query.language == source.language:
        return replace(match, kind="rewritten")
    return by_language(query, source, match)


def _judged(
    searcher: Searcher, query: Source, found: Iterable[tuple[Source, Alignment]]
) -> list[Match]:
    """Alignments as matches, which say how each source stands to the query."""
    matches = []
    for source, one in found:
        is_peer = source.doc_id in searcher.peers
        is_own = source.doc_id is not None and bool(own_reason(query, source, is_peer))
        matches.append(Match.of(one, source, is_peer, is_own and (is_peer or source.is_submission)))
    if not (of_peers := [one for one in matches if one.is_peer and not one.is_own]):
        return matches
    judged = dict(zip(of_peers, with_common(searcher.among_peers, query, of_peers), strict=True))
    return [judged.get(one, one) for one in matches]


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
    text, scope = searched_text(search, searcher), searcher.narrowed(among, excluding)
    words = len(analysed(search.source)) if search.source else scope.words
    model = extras_of(search, searcher).model
    found = _describer(searcher, search).finding(best, matches)
    doubts = [PROBABLY_OWN] if any(one.probably_own for one in found["sources"]) else []
    return found | {
        "searched": {
            "documents": 1 if search.source else scope.documents,
            "words": words,
            "meaning": bool(model),
        },
        "warnings": [*_warnings(text, words, scope), *doubts],
    }


def _warnings(
    text: SearchedText[Source], searched_words: int, scope: Searcher
) -> Iterator[ResultWarning]:
    if not text.counted_words:
        besides = " besides those left out" * bool(len(text))
        yield ResultWarning("empty", f"The text has no words{besides}, so 0% says nothing of it.")
    yield from plausibility.warnings(text.query.text)
    if not searched_words:
        yield ResultWarning(
            "nothing-searched", "No text was left to search, so 0% says nothing of this one."
        )
    elif len(scope.peers) > 1 and not scope.among_peers.documents:
        yield ResultWarning(
            "nothing-searched",
            "All the other queries were left out, as the author's own or by name, "
            "so copying among them cannot show.",
        )
    elif len(scope.peers) > _MOST_OWN and _is_all_own(text.query, scope.among_peers):
        yield ResultWarning(
            "nothing-searched",
            f"All the queries have the author {text.query.author}, "
            "so what they share counts against none of them.",
        )


def _is_all_own(query: Source, peers: Searcher) -> bool:
    return all(own_reason(query, peer, is_peer=True) for peer in peers)


def _describer(searcher: Searcher, search: Search) -> Describer:
    model = extras_of(search, searcher).model
    return Describer(searched_text(search, searcher), partial(source_of, searcher, search), model)


@sql_function("_uses_meaning")
def uses_meaning(searcher: Searcher, meaning: bool | None, is_comparison: bool) -> bool:
    return bool(searcher.extras.model and not is_comparison) if meaning is None else meaning


@sql_function("_similar_windows")
def similar_windows(
    searcher: Searcher, search: Search, matches: list[Match], among: Ids = (), excluding: Ids = ()
) -> list[Window]:
    text = searched_text(search, searcher)
    stored = analysed(search.source) if search.source else searcher.narrowed(among, excluding)
    wanted = ~text.skipped & ~explained(len(text), [match.alignment for match in matches])
    return nearest_windows(_model(searcher, search), text.query, wanted, stored)


@sql_function("_align_words")
def align_words(searcher: Searcher, search: Search, windows: list[Window]) -> list[Region]:
    source = cache(partial(source_of, searcher, search))
    return best_regions(_model(searcher, search), analysed(search.query), source, windows)


@sql_function("_align_sentences")
def align_sentences(
    searcher: Searcher,
    search: Search,
    regions: list[Region],
    matches: list[Match],
    among: Ids = (),
    excluding: Ids = (),
) -> list[Match]:
    text, source = searched_text(search, searcher), cache(partial(source_of, searcher, search))
    size = len(source(None)) if search.source else searcher.narrowed(among, excluding).words
    given = [(source(match.doc_id), match.alignment) for match in matches]
    boxes = [(source(region.doc_id), region.box) for region in regions]
    found = align_meaning(_model(searcher, search), text.query, text.skipped, boxes, given, size)
    judged = _judged(searcher, text.query, found)
    # Essays on one reading say the same in other words. Only their shared wording then stands.
    subjects = [one for one in judged if one.is_common and one.kind == "rewritten"]
    worded = [one for one in matches if one.kind != "rewritten" and _is_in(one, subjects)]
    kept = [one for one in judged if one not in subjects] + worded
    return [one for one in kept if one.words >= search.options.min_words]


def _is_in(match: Match, others: list[Match]) -> bool:
    return any(
        one.doc_id == match.doc_id and one.first_word <= match.first_word < one.in_query.stop
        for one in others
    )


def _model(searcher: Searcher, search: Search) -> "Model":
    if not (recorded := extras_of(search, searcher).model):
        raise UsageError("This step needs a search with meaning. Run `echoline index --meaning`.")
    return store.load(recorded)


def source_of(searcher: Searcher, search: Search, doc_id: int | None) -> Source:
    return analysed(search.source) if search.source else searcher.document(doc_id)
