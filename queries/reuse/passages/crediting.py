"""The credit that a query gives to one match."""

import re

from ....core.records import Record
from ...citations.citations import cited_names
from ...citations.folding import folded
from ...engine.documents import Source
from .choice import Match
from .copied import copied_citations

_NAME = re.compile(r"[^\W\d_]{2,}")
# These refer the reader to a method or to more on the subject, and lay no words to anyone.
_REFERRING = re.compile(
    r"(?i)\b(?:described|previously|methods?|protocols?|procedures?|adapted|modified|reviewed|see|cf)"
    r"\b[^.;]{0,40}\Z"
)
_LEAD_IN = 60  # characters


def credit_of(query: Source, source: Source, match: Match) -> Record:
    """The fields of a passage that tell it."""
    words, copied = (match.first_word, match.in_query.stop), copied_citations(query, source, match)
    is_cited = query.credit.cited(*words, copied)
    return {
        "quoted": query.credit.quoted(*words),
        "cited": is_cited,
        "excused": query.credit.excused(*words, copied),
        "miscited_as": miscited(query, source, match) if is_cited else None,
    }


def miscited(query: Source, source: Source, match: Match) -> str | None:
    """The name to which its words are laid, if its source is known to be by someone else."""
    if not source.author or match.is_peer or source.is_submission:
        return None
    scopes = query.credit.scopes(match.first_word, match.in_query.stop)
    cited = [cited_names(query.text, scope.citation) for scope in scopes]
    if not cited or not all(cited) or not _lays_words(query, match):
        return None
    around = query.text[slice(*query.span(scopes[0].first, max(one.stop for one in scopes)))]
    names, authors = [name for some in cited for name in some], _NAME.findall(source.author)
    # A name may be inflected or in another script, and the source may itself be citing it.
    is_named = any(folded(name)[: max(4, len(name) - 2)] in folded(around) for name in authors)
    is_comparable = authors and folded(names[0]).isascii() == folded(authors[0]).isascii()
    if is_named or not is_comparable or any(name in source.text for name in names):
        return None
    return names[0]


def _lays_words(query: Source, match: Match) -> bool:
    """A quotation does. Otherwise a listed work may well say the same as the source."""
    credit, words = query.credit, (match.first_word, match.in_query.stop)
    if credit.quoted(*words):
        return True
    return not any(
        credit.targets.is_listed(one)
        or _REFERRING.search(query.text, max(0, one.start - _LEAD_IN), one.start)
        or _REFERRING.search(query.text, one.start, one.end)
        for _, _, one in credit.scopes(*words)
    )
