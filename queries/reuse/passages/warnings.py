"""Why a finding's figures may say less than they seem to."""

from collections.abc import Iterator

from ....core.errors import ResultWarning
from ....indexer import plausibility
from ...engine.documents import own_reason
from ...engine.searcher import Searcher
from .search import SearchedText

_NAMED_SECTIONS = 12
_MOST_OWN = 3  # peers by one author and by no other, beyond which the label is in doubt


def warnings_of(
    text: SearchedText, searched_words: int, scope: Searcher
) -> Iterator[ResultWarning]:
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
