"""The steps of a check in a row, from its candidates to the matches that are described."""

from collections import defaultdict
from dataclasses import replace

from ....warehouse.schema import doc_id
from ...engine.documents import GivenDocument
from ...engine.searcher import Ids, Searcher
from ..evidence.holders import is_statement
from .check import Check
from .choice import Match
from .common import agreed_sides
from .search import Search, SearchedText
from .versions import Versions, versions_among


def every_step(
    check: Check, search: Search, among: Ids, excluding: Ids
) -> tuple[list[Match], Versions]:
    """Two peers give one account of what is common between them."""
    searcher, own_id = check.searcher, doc_id(check.query.name)
    if own_id not in searcher.peers or check.given is not None:
        return _one_side(check, searcher.narrowed(among, excluding))
    matches, versions = searcher.kept(_side_of_peer, search, tuple(among), frozenset(excluding))
    settled: dict[Match, Match] = {}
    for peer, ours in _by_peer(matches).items():
        if any(one.is_common for one in ours):
            # As its own check will give it, which then finds this side made.
            given = replace(
                searcher.document(peer).given,
                language=None,
                is_submission=None,
                is_trusted=search.query.is_trusted,
            )
            asked = replace(search, query=given), tuple(among), frozenset([peer])
            theirs = _by_peer(searcher.kept(_side_of_peer, *asked)[0])[own_id]
            settled.update(zip(ours, agreed_sides(ours, theirs)[0], strict=True))
    return [settled.get(one, one) for one in matches], versions


def with_statements(check: Check, matches: list[Match]) -> list[Match]:
    """The source must say so too, or a query could hide any text in its licence."""
    return [
        replace(one, is_stock=True)
        if is_statement(check.query, one.in_query)
        and is_statement(check.source(one.doc_id), one.in_source)
        else one
        for one in matches
    ]


def without_versions(check: Check, matches: list[Match]) -> tuple[list[Match], Versions]:
    """The matches that stay, and those of the versions that are set aside on request."""
    if not check.options.exclude_versions:
        return matches, {}
    versions = versions_among(check.text, check.source, matches)
    return [one for one in matches if one.doc_id not in versions], versions


def _one_side(check: Check, scope: Searcher) -> tuple[list[Match], Versions]:
    matches, versions = without_versions(check, check.matches(check.candidates(scope), scope))
    # Versions go first, since meaning searches only the text that no match explains.
    if not versions:
        matches = check.with_meaning(matches, scope)
    elif check.given is None:
        matches = check.with_meaning(
            matches, scope.narrowed(excluding=list(filter(None, versions)))
        )
    matches, reworded = without_versions(check, with_statements(check, matches))
    return matches, versions | reworded


def _side_of_peer(
    searcher: Searcher, search: Search, among: Ids, excluding: frozenset[int | None]
) -> tuple[list[Match], Versions]:
    text = SearchedText(GivenDocument(search.query), search.options, searcher)
    check = Check(text, searcher, search.options.extras.for_search(searcher.extras))
    return _one_side(check, searcher.narrowed(among, [*excluding]))


def _by_peer(matches: list[Match]) -> defaultdict[int | None, list[Match]]:
    found = defaultdict(list)
    for one in matches:
        if one.is_peer and not (one.is_own or one.is_stock):
            found[one.doc_id].append(one)
    return found
