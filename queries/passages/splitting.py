"""Cut a passage that is partly quoted, so that the quotation neither hides nor shares the blame."""

from dataclasses import replace
from functools import cache, partial
from itertools import groupby

import numpy as np

from ...core.kernel import Hashes
from ...core.ngrams import ngram_hashes, ngram_ids
from ...indexer.analysis import Analysed, Analysis
from ..alignment import Alignment
from ..citations import Credit
from .choice import Passage

_ANCHOR = 3  # words in a row that place an edited piece in its source
_FAITHFUL = 0.75  # the share of such runs that a quotation has in common with its source
_LARGE = 0.2  # the share of a passage from which an uncited quotation is cut out of it
_NO_MARKS = " \t\r\n.,:;!?"
_MARGIN = 200  # words read around a source's passage, for a quotation that opens outside it


def split_at_quotations(
    query: Analysed, passage: Passage, credit: Credit, min_words: int
) -> list[Passage]:
    """The quoted and the unquoted pieces, without any that are too short to report."""
    match = passage.match
    spans = credit.split(match.query_start, match.query_end)
    if len(spans) == 1:
        return [passage]
    source_runs = ngram_hashes(passage.source.terms[match.source_start : match.source_end], _ANCHOR)
    inherited = cache(partial(_quoted_terms, passage))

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
    if len(runs) == 1 or kept < (match.query_end - match.query_start) / 2:
        return [passage]
    return [_piece(query, passage, start, end) for start, end in spans]


def _is_marked_and_large(query: Analysed, span: tuple[int, int], match: Alignment) -> bool:
    """Without a citation, an indent or a few quoted lines are no reason to cut a long passage."""
    start, end = span
    before = query.text[query.ends[start - 1] if start else 0 : query.starts[start]]
    is_large = end - start >= _LARGE * (match.query_end - match.query_start)
    return is_large and bool(before.strip(_NO_MARKS))


def _quoted_terms(passage: Passage) -> Hashes:
    source, match = passage.source, passage.match
    first, end = max(0, match.source_start - _MARGIN), match.source_end + _MARGIN
    stop = source.starts[end] if end < len(source) else None
    around = Analysis(source.text[source.ends[first - 1] if first else 0 : stop])
    credit = Credit(around)
    spans = credit.split(match.source_start - first, match.source_end - first)
    quoted = [around.terms[slice(*span)] for span in spans if credit.quoted(*span)]
    return np.concatenate([around.terms[:0], *quoted])


def _piece(query: Analysed, passage: Passage, start: int, end: int) -> Passage:
    match, here = passage.match, query.terms[start:end]
    there = passage.source.terms[match.source_start : match.source_end]
    if match.kind == "verbatim":
        low, high = start - match.query_start, end - match.query_start
    else:
        low, high = _place(here, there)
    piece = replace(
        match,
        query_start=start,
        query_end=end,
        source_start=match.source_start + low,
        source_end=match.source_start + high,
        kind="verbatim" if np.array_equal(here, there[low:high]) else match.kind,
        score=match.score * (end - start) / (match.query_end - match.query_start),
    )
    others = [o for o in passage.also_in if o.match.query_start < end and start < o.match.query_end]
    return Passage(passage.source, piece, others)


def _place(piece: Hashes, whole: Hashes) -> tuple[int, int]:
    """The stretch of the source's passage that shares runs of words with a piece, or all."""
    here, there = ngram_ids([piece, whole], _ANCHOR)
    shared = np.flatnonzero(np.isin(there, here))
    if not len(shared):
        return 0, len(whole)
    # A run that recurs elsewhere in a long passage must not stretch the piece to it.
    shared = shared[abs(shared - shared[len(shared) // 2]) <= len(piece)]
    return int(shared[0]), int(shared[-1]) + _ANCHOR
