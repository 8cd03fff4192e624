"""The steps of a check, as SQL functions. sql/passages.sql names their arguments."""

from collections.abc import Iterable, Iterator

from ....core.errors import ResultWarning
from ....core.records import Record
from ....indexer import plausibility
from ....warehouse.manifest import NO_EXTRAS
from ...engine.documents import GivenDocument, own_reason
from ...engine.searcher import Ids, Searcher
from ...engine.udf import Context, sql_function
from ..meaning.regions import Region
from ..meaning.windows import Window
from .check import Check, SeededSource
from .choice import BestMatch, Match, choose
from .describe import Describer
from .licences import with_licences
from .methods import detector
from .results import PROBABLY_OWN, Finding, Passage
from .search import Search, SearchedText
from .versions import Versions, versions_among

_NAMED_SECTIONS = 12
_MOST_OWN = 3  # peers by one author and by no other, beyond which the label is in doubt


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
    return _without_versions(check, with_licences(check, check.matches(candidates, scope)))[0]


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
    matches, _ = _every_step(check, context.searcher.narrowed(among, excluding))
    return Describer(check).passages(best_matches(search, matches))


@sql_function("_finding", returns=Finding)
def finding(context: Context, search: Search, among: Ids = (), excluding: Ids = ()) -> Record:
    check, scope = opened(context, search), context.searcher.narrowed(among, excluding)
    matches, versions = _every_step(check, scope)
    return described(check, matches, scope, versions.values())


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
        "warnings": [*_warnings(check.text, words, scope), *doubts],
    }


def _every_step(check: Check, scope: Searcher) -> tuple[list[Match], Versions]:
    matches, versions = _without_versions(check, check.matches(check.candidates(scope), scope))
    # Versions go first, since meaning searches only the text that no match explains.
    if not versions:
        matches = check.with_meaning(matches, scope)
    elif check.given is None:
        matches = check.with_meaning(
            matches, scope.narrowed(excluding=list(filter(None, versions)))
        )
    matches, reworded = _without_versions(check, with_licences(check, matches))
    return matches, versions | reworded


def _without_versions(check: Check, matches: list[Match]) -> tuple[list[Match], Versions]:
    """The matches that stay, and those of the versions that are set aside on request."""
    if not check.options.exclude_versions:
        return matches, {}
    versions = versions_among(check.text, check.source, matches)
    return [one for one in matches if one.doc_id not in versions], versions


def _warnings(text: SearchedText, searched_words: int, scope: Searcher) -> Iterator[ResultWarning]:
    if not text.counted_words:
        besides = " besides those left out" if len(text) else ""
        yield ResultWarning("empty", f"The text has no words{besides}, so 0% says nothing of it.")
    for title in text.missing_sections():
        outermost = [one.title for one in text.query.sections if one.level == 1]
        listed = "; ".join(outermost[:_NAMED_SECTIONS]) + (
            "; …" if outermost[_NAMED_SECTIONS:] else ""
        )
        has = f"Its sections are: {listed}." if outermost else "It has no headings."
        yield ResultWarning("no-such-section", f"The text has no section “{title}” to skip. {has}")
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
    elif len(scope.peers) > _MOST_OWN and all(
        own_reason(text.query, peer, is_peer=True) for peer in scope.among_peers
    ):
        yield ResultWarning(
            "nothing-searched",
            f"All the queries have the author {text.query.author}, "
            "so what they share counts against none of them.",
        )
