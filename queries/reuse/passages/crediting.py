"""The credit that a query gives to one match."""

import re

from ....core.records import Record
from ....core.unicode import normalise
from ...engine.documents import Source
from .choice import Match

_NAME, _ACCENTS = re.compile(r"[^\W\d_]{2,}"), re.compile("[\u0300-\u036f]")


def credit_of(query: Source, source: Source, match: Match) -> Record:
    """The fields of a passage that tell it."""
    words = match.first_word, match.in_query.stop
    is_cited = query.credit.cited(*words)
    return {
        "quoted": query.credit.quoted(*words),
        "cited": is_cited,
        "excused": query.credit.excused(*words),
        "miscited_as": miscited(query, source, match) if is_cited else None,
    }


def miscited(query: Source, source: Source, match: Match) -> str | None:
    """The name under which it is cited, if its source is known to be by someone else."""
    if not source.author or match.is_peer or source.is_submission:
        return None
    words = match.first_word, match.in_query.stop
    cited, scopes = query.credit.names(*words), query.credit.scopes(*words)
    if not cited or not all(cited):
        return None
    around = query.text[slice(*query.span(scopes[0].first, max(one.stop for one in scopes)))]
    names, authors = [name for some in cited for name in some], _NAME.findall(source.author)
    # A name may be inflected or in another script, and the source may itself be citing it.
    is_named = any(_folded(name)[: max(4, len(name) - 2)] in _folded(around) for name in authors)
    is_comparable = authors and _folded(names[0]).isascii() == _folded(authors[0]).isascii()
    if is_named or not is_comparable or any(name in source.text for name in names):
        return None
    return names[0]


def _folded(text: str) -> str:
    return _ACCENTS.sub("", normalise("NFD", text.casefold()))
