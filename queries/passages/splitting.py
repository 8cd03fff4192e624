"""Cut a passage that is partly quoted, so that the quotation neither hides nor shares the blame."""

from dataclasses import replace
from functools import cache, partial
from itertools import groupby

import numpy as np

from ...core.kernel import Hashes
from ...core.ngrams import ngram_hashes, ngram_ids
from ...indexer.analysis import Analysis
from ..citations import Credit
from ..engine.documents import GivenDocument, Source
from .choice import Match

_ANCHOR = 3  # words in a row that place an edited piece in its source
_FAITHFUL = 0.75  # the share of such runs that a quotation has in common with its source
_LARGE = 0.2  # the share of a passage from which an uncited quotation is cut out of it
_NO_MARKS = " \t\r\n.,:;!?"
_MARGIN = 200  # words read around a source's passage, for a quotation that opens outside it


def split_at_quotations(
    query: GivenDocument, source: Source, match: Match, min_words: int
) -> list[Match]:
    """The quoted and the unquoted pieces that are long enough to report. None, if it is not cut."""
    credit = query.credit
    spans = credit.split(match.first_word, match.in_query.stop)
    if len(spans) == 1:
        return []
    source_runs = ngram_hashes(source.terms[match.in_source], _ANCHOR)
    inherited = cache(partial(_quoted_terms, source, match))

    def is_own_quotation(span: tuple[int, int]) -> bool:
        """Reworded or copied dialogue has marks too, but they are not the writer's own."""
        terms = query.terms[slice(*span)]
        return bool(
            credit.quoted(*span)
            and (credit.cited(*span) or _is_marked_and_large(query, span, match))
            and np.isin(ngram_hashes(terms, _ANCHOR), source_runs).mean() >= _FAITHFUL
            and np.isin(terms, inherited()).mean() < 0.5
        )

    runs = [list(run) for _, run in groupby(spans, is_own_quotation)]
    spans = [(run[0][0], run[-1][1]) for run in runs if run[-1][1] - run[0][0] >= min_words]
    kept = sum(end - start for start, end in spans)
    if len(runs) == 1 or kept < match.words / 2:
        return []
    return [_piece(query, source, match, start, end) for start, end in spans]


def _is_marked_and_large(query: Analysis, span: tuple[int, int], match: Match) -> bool:
    """Without a citation, an indent or a few quoted lines are no reason to cut a long passage."""
    start, end = span
    before = query.text[query.ends[start - 1] if start else 0 : query.starts[start]]
    return end - start >= _LARGE * match.words and bool(before.strip(_NO_MARKS))


def _quoted_terms(source: Source, match: Match) -> Hashes:
    words = match.in_source
    first, end = max(0, words.start - _MARGIN), words.stop + _MARGIN
    stop = source.span(end, end + 1)[0] if end < len(source) else None
    around = Analysis(source.text[source.span(first - 1, first)[1] if first else 0 : stop])
    credit = Credit(around)
    spans = credit.split(words.start - first, words.stop - first)
    quoted = [around.terms[slice(*span)] for span in spans if credit.quoted(*span)]
    return np.concatenate([around.terms[:0], *quoted])


def _piece(query: Analysis, source: Source, match: Match, start: int, end: int) -> Match:
    here, there = query.terms[start:end], source.terms[match.in_source]
    if match.kind == "verbatim":
        low, high = start - match.first_word, end - match.first_word
    else:
        low, high = _place(here, there)
    return replace(
        match,
        first_word=start,
        words=end - start,
        source_first_word=match.source_first_word + low,
        source_words=high - low,
        kind="verbatim" if np.array_equal(here, there[low:high]) else match.kind,
        score=match.score * (end - start) / match.words,
    )


def _place(piece: Hashes, whole: Hashes) -> tuple[int, int]:
    """The stretch of the source's passage that shares runs of words with a piece, or all."""
    here, there = ngram_ids([piece, whole], _ANCHOR)
    shared = np.flatnonzero(np.isin(there, here))
    if not len(shared):
        return 0, len(whole)
    # A run that recurs elsewhere in a long passage must not stretch the piece to it.
    shared = shared[abs(shared - shared[len(shared) // 2]) <= len(piece)]
    return int(shared[0]), int(shared[-1]) + _ANCHOR
