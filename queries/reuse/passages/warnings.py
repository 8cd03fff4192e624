"""Why a finding's figures may say less than they seem to."""

from collections.abc import Iterator

from ....core.errors import ResultWarning
from ....indexer import plausibility
from ....indexer.analysis.languages import UNDETERMINED
from ....indexer.meaning import store
from ...engine.documents import own_reason
from ...engine.searcher import Searcher
from .check import Check
from .search import SearchedText

_NAMED_SECTIONS = 12
_TELLING = 20  # words, under which a text's language is too unsure to warn of
_LARGE_PART = 0.1  # of the searched documents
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


def beyond_meaning(check: Check, scope: Searcher) -> Iterator[ResultWarning]:
    """Of the languages on either side that the model was not trained on."""
    if not (model := check.extras.model):
        return
    texts = [one for one in (check.query, check.given) if one and one.ruler.length() >= _TELLING]
    languages = {one.language for one in texts}
    if check.given is None:
        languages |= scope.kept(_main_languages)
    if lacking := sorted(one for one in languages - {UNDETERMINED} if store.lacks(model, one)):
        yield ResultWarning(
            "meaning-language",
            f"The model of meaning was not trained on the language {' or '.join(lacking)}, "
            "so translations and rewording in it may be missed. Its words were searched as usual.",
        )


def _main_languages(scope: Searcher) -> set[str]:
    counts = scope.column("language").value_counts().to_pylist() if scope.documents else []
    return {one["values"] for one in counts if one["counts"] >= _LARGE_PART * scope.documents}
