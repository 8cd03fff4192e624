"""Cut a match where its credit changes, so that a quotation or a citation neither excuses the
rest nor is blamed with it.
"""

from collections.abc import Iterable, Iterator
from dataclasses import replace
from itertools import pairwise

import numpy as np

from ....core.intervals import Span, union
from ....core.kernel import Hashes
from ....core.ngrams import ngram_ids
from ....indexer.analysis import Analysed, Analysis
from ...citations import Credit
from ...citations.citations import Citation
from ...engine.documents import Source
from ..alignment.bitext import RUN, in_shared_runs
from .choice import Match
from .copied import NEAR, copied_citations

_FAITHFUL = 0.75  # the share of a quotation's words that stand in runs of its source
_LARGE = 0.2  # the share of a passage from which an uncited quotation is cut out of it
_SLIGHT = 0.05  # and that, under which its credit is likelier a look-alike than the writer's
_SLIGHT_IN_LOOSE = 0.35  # the same in reworded text, whose pieces are hard to place in the source
_PIECE = 10  # words; a citation cuts off nothing shorter
_LEAD_IN, _COPIED = 12, 6  # words: the longest without a citation, and the most shared in any
_NO_MARKS = " \t\r\n.,:;!?"
_MARGIN = 200  # words read around a source's passage, for a quotation that opens outside it
_SHORT = 2000  # words of a source that is read whole instead, and once


def pieces(query: Source, source: Source, match: Match) -> list[Match]:
    """None, if it is not cut. The writer's own words beside a quotation are in no piece."""
    whole = first, stop = match.first_word, match.in_query.stop
    credit = query.credit
    if match.kind == "verbatim" and credit.quoted(*whole):
        return []
    quotations, scopes = credit.quotations(*whole), credit.scopes(*whole)
    if not quotations and not scopes:
        return []
    copied = copied_citations(query, source, match)
    terms, pace = (query.terms[match.in_query], source.terms[match.in_source]), query.ruler.pace
    is_shared = in_shared_runs(*terms, round(RUN * pace))

    def shared_words(start: int, end: int) -> int:
        return int(is_shared[start - first : end - first].sum())

    # Reworded or copied dialogue has marks too, and a copied paper has citations.
    quotations = [
        (start, end)
        for start, end in quotations
        if (credit.cited(start, end, copied) or _is_marked_and_large(query, (start, end), match))
        and shared_words(start, end) >= _FAITHFUL * (end - start)
    ]
    if quotations:
        inherited = _quoted_terms(source, match)
        quotations = [
            q for q in quotations if np.isin(query.terms[slice(*q)], inherited).mean() < 0.5
        ]
    own = (one for one in scopes if one.citation not in copied)
    cited = union(one[:2] for one in own if _stands_at(query, one.citation, match))
    credited = (min(end, stop) - max(start, first) for start, end in union([*cited, *quotations]))
    is_loose = not quotations and shared_words(*whole) < _FAITHFUL * match.words
    if sum(credited) < (_SLIGHT_IN_LOOSE if is_loose else _SLIGHT) * match.words:
        return []
    edges = [first, *(at for span in quotations for at in span), stop]
    spans, quoted_ends = list(quotations), set(edges[1:-1])
    for start, end in zip(edges[::2], edges[1::2], strict=True):
        cuts = sorted({at for span in cited for at in span if start < at < end})
        kept = [
            (a, b)
            for a, b in pairwise([start, *cuts, end])
            if not {a, b} & quoted_ends
            or shared_words(a, b) > _COPIED * pace
            or (credit.length(a, b) > _LEAD_IN and not credit.cited(a, b, copied))
        ]
        spans += _joined(credit, kept)
    if spans == [whole]:
        return []
    trimmed = (credit.trimmed(*span) for span in sorted(spans))
    return [_piece(query, source, match, start, end) for start, end in trimmed if start < end]


def reported(cut: list[Match], match: Match, min_words: int) -> list[Match]:
    """A match stands whole if more than scraps, or most, of its pieces would be too short."""
    if min_words > cut_up_to(one.words for one in cut):
        return [match]
    return [one for one in cut if one.words >= min_words]


def cut_up_to(sizes: Iterable[int]) -> int:
    """The greatest `min_words` at which a match is told in its pieces."""
    sizes, kept = sorted(sizes, reverse=True), 0
    for size in sizes:
        if 2 * (kept := kept + size) >= sum(sizes):
            return min([size, *(one for one in sizes if one >= _PIECE)])
    return 0


def _joined(credit: Credit, spans: list[Span]) -> Iterator[Span]:
    """Neighbours, of which a short one goes with the one before or after it."""
    start, end = spans[0] if spans else (0, 0)
    for a, b in spans[1:]:
        if min(credit.length(start, end), credit.length(a, b)) >= _PIECE:
            yield start, end
            start = a
        end = b
    if spans:
        yield start, end


def _is_marked_and_large(query: Source, span: Span, match: Match) -> bool:
    """Without a citation, an indent or a few quoted lines are no reason to cut a long passage."""
    start, end = span
    before = query.text[query.ends[start - 1] if start else 0 : query.starts[start]]
    return end - start >= _LARGE * match.words and bool(before.strip(_NO_MARKS))


def _stands_at(query: Source, citation: Citation, match: Match) -> bool:
    first, stop = query.starts.searchsorted(citation[:2]).tolist()
    return bool(
        first <= match.in_query.stop + NEAR and (stop > match.first_word or citation.narrative)
    )


def _quoted_terms(source: Source, match: Match) -> Hashes:
    words = match.in_source
    text: Analysed = source
    if len(source) <= _SHORT:
        first, credit = 0, source.credit
    else:
        first, end = max(0, words.start - _MARGIN), words.stop + _MARGIN
        stop = source.span(end, end + 1)[0] if end < len(source) else None
        text = Analysis(source.text[source.span(first - 1, first)[1] if first else 0 : stop])
        credit = Credit(text)
    spans = credit.quotations(words.start - first, words.stop - first)
    return np.concatenate([text.terms[:0], *(text.terms[slice(*span)] for span in spans)])


def _piece(query: Source, source: Source, match: Match, start: int, end: int) -> Match:
    here, there = query.terms[start:end], source.terms[match.in_source]
    if np.array_equal(query.terms[match.in_query], there):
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


def _place(piece: Hashes, whole: Hashes) -> Span:
    """The stretch of the source's passage that shares runs of words with a piece, or all."""
    here, there = ngram_ids([piece, whole], RUN)
    shared = np.flatnonzero(np.isin(there, here))
    if not len(shared):
        return 0, len(whole)
    # A run that recurs elsewhere in a long passage must not stretch the piece to it.
    shared = shared[abs(shared - shared[len(shared) // 2]) <= len(piece)]
    # The reworded ends of the piece answer to about as many words.
    ours = np.flatnonzero(np.isin(here, there[shared]))
    before, after = int(ours[0]), len(here) - 1 - int(ours[-1])
    return max(0, int(shared[0]) - before), min(len(whole), int(shared[-1]) + RUN + after)
