"""Put matches in the terms that users read: characters, lines, pages, quoted and cited."""

from collections.abc import Callable
from functools import cache

import numpy as np

from ...core.errors import UsageError
from ...core.records import Record
from ...indexer.analysis.homoglyphs import disguises
from ..engine.documents import Source, same_author
from .choice import BestMatch, Match, best_first
from .results import DescribedMatch, Excerpt, Passage, Place
from .search import SearchedText
from .splitting import split_at_quotations


class Describer:
    """Many sources may hold one stretch of the query, so what is known of each is remembered."""

    def __init__(self, text: SearchedText, source: Callable[[int | None], Source]) -> None:
        self._text, self._query = text, text.query
        self._source, self._in_query = cache(source), cache(self._query_side)
        self._cuts: dict[tuple[object, ...], list[Match]] = {}

    def finding(self, best: list[BestMatch], matches: list[Match], searched: Record) -> Record:
        """What the SQL macro `finding` sums up."""
        return {
            "passages": self.passages(best),
            "words": len(self._query) - int(self._text.skipped.sum()),
            "left_out": self._text.left_out(),
            "searched": searched,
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
            source_line=line,
            source_page=page,
            source_text=source.text[place.source_start : place.source_end],
        )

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
