"""The steps of a check, as SQL functions. sql/passages.sql names their arguments."""

from collections.abc import Iterable

from ....core.records import Record
from ....warehouse.manifest import NO_EXTRAS
from ...engine.documents import GivenDocument, GivenText
from ...engine.searcher import Ids, Searcher
from ...engine.udf import Context, sql_function
from ..meaning.regions import Region
from ..meaning.windows import Window
from ..quotations.check import checked_quotations
from ..quotations.results import Quotation
from .check import Check, SeededSource
from .choice import BestMatch, Match, choose
from .describe import Describer, quoted_source
from .methods import detector
from .results import PROBABLY_OWN, Finding, Passage
from .search import Options, Search, SearchedText
from .steps import every_step, with_statements, without_versions
from .warnings import beyond_meaning, warnings_of


def opened(context: Context, search: Search) -> Check:
    """A search is the handle of its check, which the connection keeps from step to step."""
    return context.kept(_check, context, search)


def _check(context: Context, search: Search) -> Check:
    options, searcher = search.options, context.searcher
    detector(options.method)  # an unknown one is an error even with no candidate
    query = context.kept(GivenDocument, search.query)
    if not search.source:
        extras = options.extras.for_search(searcher.extras)
        return Check(SearchedText(query, options, searcher), searcher, extras)
    source, extras = context.kept(GivenDocument, search.source), options.extras.for_index(NO_EXTRAS)
    return Check(SearchedText(query, options, source), searcher, extras, source)


@sql_function("_candidates")
def candidates(
    context: Context, search: Search, among: Ids = (), excluding: Ids = ()
) -> list[SeededSource]:
    return opened(context, search).candidates(context.searcher.narrowed(among, excluding))


@sql_function("_align")
def align(
    context: Context,
    search: Search,
    candidates: list[SeededSource],
    among: Ids = (),
    excluding: Ids = (),
) -> list[Match]:
    check, scope = opened(context, search), context.searcher.narrowed(among, excluding)
    return without_versions(check, with_statements(check, check.matches(candidates, scope)))[0]


@sql_function("_similar_windows")
def similar_windows(
    context: Context, search: Search, matches: list[Match], among: Ids = (), excluding: Ids = ()
) -> list[Window]:
    return opened(context, search).windows(matches, context.searcher.narrowed(among, excluding))


@sql_function("_align_words")
def align_words(context: Context, search: Search, windows: list[Window]) -> list[Region]:
    return opened(context, search).regions(windows)


@sql_function("_align_sentences")
def align_sentences(
    context: Context,
    search: Search,
    regions: list[Region],
    matches: list[Match],
    among: Ids = (),
    excluding: Ids = (),
) -> list[Match]:
    scope = context.searcher.narrowed(among, excluding)
    return opened(context, search).by_sentences(regions, matches, scope)


@sql_function("_best_matches")
def best_matches(search: Search, matches: list[Match]) -> list[BestMatch]:
    return choose(matches, search.options.min_words)


@sql_function("_describe_matches")
def describe_matches(context: Context, search: Search, best: list[BestMatch]) -> list[Passage]:
    return Describer(opened(context, search)).passages(best)


@sql_function("_passages")
def passages(
    context: Context, search: Search, among: Ids = (), excluding: Ids = ()
) -> list[Passage]:
    check = opened(context, search)
    matches, _ = every_step(check, search, among, excluding)
    return Describer(check).passages(best_matches(search, matches))


@sql_function("_finding", returns=Finding)
def finding(context: Context, search: Search, among: Ids = (), excluding: Ids = ()) -> Record:
    check, scope = opened(context, search), context.searcher.narrowed(among, excluding)
    matches, versions = every_step(check, search, among, excluding)
    found = described(check, matches, scope, versions.values())
    if check.given is not None:  # places are searched in an index, which it lacks
        return found
    # Another version of the text has its quotations too, true or not.
    names = {one.source for one in found["sources"] if one.is_version}
    others = {*versions, *(one.doc_id for one in matches if one.source in names)}
    quoted = checked_quotations(
        check.query, check.text.skipped, scope.narrowed(excluding=[*others]), with_speech=False
    )
    ids = dict.fromkeys(one.doc_id for one in quoted if one.source)
    sources = [quoted_source(check.source(one), one in scope.peers) for one in ids]
    return found | {"quotations": quoted, "quoted_sources": sources}


@sql_function("_quotations")
def quotations(
    context: Context, query: GivenText, among: Ids = (), excluding: Ids = ()
) -> list[Quotation]:
    document, scope = (
        context.kept(GivenDocument, query),
        context.searcher.narrowed(among, excluding),
    )
    text = SearchedText(document, Options("align", None, None, keep_references=False), scope)
    return checked_quotations(document, text.skipped, scope)


def described(
    check: Check, matches: list[Match], scope: Searcher, versions: Iterable[list[Match]] = ()
) -> Record:
    """What the macro `_summed` adds up."""
    found = Describer(check).finding(choose(matches, check.options.min_words), matches, versions)
    documents, words = (
        (scope.documents, scope.words) if check.given is None else (1, len(check.given))
    )
    doubts = [PROBABLY_OWN] if any(one.probably_own for one in found["sources"]) else []
    return found | {
        "searched": {"documents": documents, "words": words, "meaning": bool(check.extras.model)},
        "warnings": [
            *warnings_of(check.text, words, scope),
            *beyond_meaning(check, scope),
            *doubts,
        ],
        "quotations": [],
        "quoted_sources": [],
    }
