"""Which sources are other versions of the query.

Overlap alone never says so, nor does a title, since a wholesale copy has both.
"""

from collections import defaultdict
from collections.abc import Callable, Iterable
from dataclasses import dataclass

from ....core.imprint import doi_url
from ....core.intervals import union
from ....core.outline import title_key
from ...engine.documents import Source, may_be_own, own_reason
from .choice import Match
from .search import SearchedText

Versions = dict[int | None, list[Match]]  # the matches of each, by its `doc_id`


@dataclass(frozen=True)
class Settings:
    held: float = 0.5  # the share of the query that a version holds
    held_if_named: float = 0.2  # that of the shorter text, if they have one title or DOI
    size: float = 0.5  # the query's least length, as a share of a version's. A chapter is none


SETTINGS = Settings()


def is_version(text: SearchedText, source: Source, matches: list[Match]) -> bool:
    """`matches` are those with this source."""
    query, is_peer = text.query, matches[0].is_peer
    spans = union((one.first_word, one.in_query.stop) for one in matches if not one.is_stock)
    words = sum(stop - first for first, stop in spans)
    if words < SETTINGS.held_if_named * min(text.counted_words, len(source)) or not words:
        return False
    has_doi = _agree(
        lambda url: (doi_url(url) or "").casefold(), query.imprint.url, source.imprint.url
    )
    is_named = has_doi or _agree(title_key, query.imprint.title, source.imprint.title)
    if own_reason(query, source, is_peer):
        holds_most = words >= SETTINGS.held * text.counted_words
        return is_named or (holds_most and len(query) >= SETTINGS.size * len(source))
    # A student can hand in another's file as it is, with its title and its DOI.
    if is_peer or query.is_submission or source.is_submission:
        return False
    if query.author and source.author:
        return is_named and may_be_own(query, source)
    return has_doi


def versions_among(
    text: SearchedText, source: Callable[[int | None], Source], matches: Iterable[Match]
) -> Versions:
    by_source = defaultdict(list)
    for match in matches:
        by_source[match.doc_id].append(match)
    return {key: some for key, some in by_source.items() if is_version(text, source(key), some)}


def _agree(key: Callable[[str], str], ours: str | None, theirs: str | None) -> bool:
    return bool(ours and theirs and key(ours) and key(ours) == key(theirs))
