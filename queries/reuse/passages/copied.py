"""Citations that were copied along with a source's words, and so credit nobody for them."""

import re

import numpy as np

from ....core.intervals import flags_of
from ....core.unicode import normalise
from ...citations.citations import Citation, citations
from ...citations.folding import folded
from ...citations.layout import SETTINGS
from ...citations.sections import CitedWords
from ...engine.documents import Source
from ..alignment.bitext import in_shared_runs
from .choice import Match

NEAR = 12  # words beside a match, in which a citation is at it
_WORDS = re.compile(r"\w+")
_YEAR = re.compile(r"\b\d{4}")


def copied_citations(query: Source, source: Source, match: Match) -> set[Citation]:
    """Those of a match that its source has there too, unless both may have them from a reading."""
    scopes = query.credit.scopes(match.first_word, match.in_query.stop)
    start, end = _around(query, match.in_query) if scopes else (0, 0)
    ours = {one.citation for one in scopes if start <= one.citation.start < end}
    if not ours:
        return set()
    there = _around(source, match.in_source)
    theirs, words = citations(source.text, *there), {*_WORDS.findall(source.text, *there)}
    # A byline above the passage, "Ann Roe (1997)", says whose it is, and is no citation.
    opening = source.span(match.source_first_word, match.in_source.stop)[0]
    theirs = [one for one in theirs if "\n" not in source.text[one.end : opening]]
    marks = {_mark(source, one) for one in theirs}
    is_no_chance = len(marks & {_mark(query, one) for one in ours}) > 1
    years = set(_YEAR.findall(" ".join(marks)))
    works = {work for one in theirs for work in source.credit.targets.works(one)}

    def is_copied(citation: Citation) -> bool:
        """By the works, where both tell them: a number may have been changed, or be chance."""
        cited, mark = query.credit.targets.works(citation), _mark(query, citation)
        # "(Orlov, 2020)" may have been "Orlov (2020)".
        named = {word for word in mark.split() if not word.islower()}
        if len(named) > 1 and named & years and named <= words:
            return True
        if cited and works:
            return cited <= works or (is_no_chance and mark in marks)
        return mark in marks

    copied = set(filter(is_copied, ours))
    if copied and _shares_only_quotations(query, source, match):
        return set()
    return copied - {
        one for one in _sole(scopes, match) if _may_be_origin(query, source, match, one)
    }


def _around(text: Source, words: slice) -> tuple[int, int]:
    start, end = text.span(max(0, words.start - NEAR), min(len(text), words.stop + NEAR))
    return start, end + NEAR  # a mark after the last word


def _mark(text: Source, citation: Citation) -> str:
    return " ".join(_WORDS.findall(normalise("NFKC", text.text[citation.start : citation.end])))


def _shares_only_quotations(query: Source, source: Source, match: Match) -> bool:
    """Two who quote one reading share its words, its citation and perhaps a lead-in."""
    first, stop = match.first_word, match.in_query.stop
    if query.credit.quoted(first, stop):
        return True
    quotations = query.credit.quotations(first, stop)
    spans = np.array([*quotations, *query.credit.marks(first, stop)], np.int64).reshape(-1, 2)
    is_shared = in_shared_runs(query.terms[match.in_query], source.terms[match.in_source])
    prose = is_shared & ~flags_of(match.words, spans - first)
    return bool(prose.sum() < SETTINGS.piece * len(quotations))


def _sole(scopes: list[CitedWords], match: Match) -> set[Citation]:
    """The citations that speak for all of a match, but for a few words."""
    first, stop = match.first_word, match.in_query.stop
    opening = {one.citation for one in scopes if one.first - first < SETTINGS.piece}
    return opening & {one.citation for one in scopes if stop - one.stop < SETTINGS.piece}


def _may_be_origin(query: Source, source: Source, match: Match, citation: Citation) -> bool:
    """Classmates have the same readings, and authors cite themselves."""
    if match.is_peer or source.is_submission:
        return True
    authors = set(_WORDS.findall(folded(source.author or "")))
    return any(work.author in authors for work in query.credit.targets.works(citation))
