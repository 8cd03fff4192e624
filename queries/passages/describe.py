"""Put matches in the terms that users read: characters, lines, pages, quoted and cited."""

from collections.abc import Callable
from dataclasses import replace
from functools import cache, partial
from itertools import groupby

import numpy as np

from ...core.errors import UsageError
from ...core.kernel import Hashes
from ...core.ngrams import ngram_hashes, ngram_ids
from ...core.records import Record
from ...indexer.analysis import Analysis
from ...indexer.analysis.homoglyphs import disguises
from ...indexer.meaning import store
from ..alignment import Alignment
from ..citations import Credit
from ..engine.documents import GivenDocument, Source, same_author
from ..meaning.detector import languages
from ..meaning.explanation import sentence_pairs
from .choice import BestMatch, Match, best_first
from .results import DescribedMatch, Excerpt, Passage, Place
from .search import SearchedText


class Describer:
    """Many sources may hold one stretch of the query, so what is known of each is remembered."""

    def __init__(
        self, text: SearchedText, source: Callable[[int | None], Source], model: str | None
    ) -> None:
        self._model, self._explained = model, cache(self._explanation)
        self._text, self._query = text, text.query
        self._source, self._in_query = cache(source), cache(self._query_side)
        self._cuts: dict[tuple[object, ...], list[Match]] = {}

    def finding(self, best: list[BestMatch], matches: list[Match]) -> Record:
        """What the SQL macro `finding` sums up."""
        return {
            "passages": self.passages(best),
            "words": self._text.counted_words,
            "left_out": self._text.left_out(),
            # All that could become a passage if a source were left out, in the order of choice.
            "matches": [
                DescribedMatch(
                    self._excerpt(match),
                    list(map(self._excerpt, self._pieces(match))),
                    len(self._source(match.doc_id).text),
                )
                for match in best_first(matches)
            ],
        }

    def passages(self, best: list[BestMatch]) -> list[Passage]:
        """In the query's order."""
        pieces = [
            (self._excerpt(piece), piece.in_query, match)
            for match in best
            for piece in self._pieces(match) or [match]
        ]
        uncounted, passages = np.ones(len(self._query), np.bool_), []
        # A word in two passages counts once, and as unquoted if either is.
        for excerpt, words, match in sorted(pieces, key=lambda piece: piece[0].quoted):
            passage = Passage(
                **vars(excerpt),
                query_text=self._query.text[excerpt.query_start : excerpt.query_end],
                also_in=[
                    self._place(other)
                    for other in match.also_in
                    if other.first_word < words.stop and words.start < other.in_query.stop
                ],
                disguised=bool(excerpt.disguises),
                counted_words=int(uncounted[words].sum()),
                doc_id=match.doc_id,
            )
            passages.append(passage)
            uncounted[words] = False
        return sorted(passages, key=lambda passage: (passage.query_start, passage.source))

    def _pieces(self, match: Match) -> list[Match]:
        key = match.doc_id, match.first_word, match.words, match.source_first_word
        if key not in self._cuts:
            source, fewest = self._source_of(match), self._text.options.min_words
            self._cuts[key] = split_at_quotations(self._query, source, match, fewest)
        return self._cuts[key]

    def _source_of(self, match: Match) -> Source:
        source = self._source(match.doc_id)
        if match.in_query.stop > len(self._query) or match.in_source.stop > len(source):
            raise UsageError(f"A match with {source.name} runs past the end of a text.")
        return source

    def _place(self, match: Match) -> Place:
        here = self._query.span(match.first_word, match.in_query.stop)
        there = self._source_of(match).span(match.source_first_word, match.in_source.stop)
        return Place(*here, match.source, *there, match.kind, round(match.score, 2))

    def _excerpt(self, match: Match) -> Excerpt:
        place, source = self._place(match), self._source(match.doc_id)
        line, page = source.line_and_page(place.source_start)
        return Excerpt(
            **vars(place),
            **self._in_query(match.first_word, match.in_query.stop),
            same_author=same_author(self._query.author, source.author),
            **self._explained(match.doc_id, match.alignment),
            source_line=line,
            source_page=page,
            source_text=source.text[place.source_start : place.source_end],
        )

    def _explanation(self, doc_id: int | None, match: Alignment) -> Record:
        if not self._model or match.kind not in ("rewritten", "translated"):
            return {"query_language": None, "source_language": None, "sentences": []}
        ours, theirs = languages(self._query, self._source(doc_id), match)
        pairs = sentence_pairs(store.load(self._model), self._query, self._source(doc_id), match)
        return {"query_language": ours, "source_language": theirs, "sentences": pairs}

    def _query_side(self, first: int, stop: int) -> Record:
        query = self._query
        start, end = query.span(first, stop)
        line, page = query.line_and_page(start)
        return {
            "quoted": query.credit.quoted(first, stop),
            "cited": query.credit.cited(first, stop),
            "disguises": disguises(query.text[start:end]),
            "first_word": first,
            "words": stop - first,
            "query_line": line,
            "query_page": page,
        }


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
