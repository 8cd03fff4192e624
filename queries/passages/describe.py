"""Put chosen passages in the terms that users read: characters, lines, pages, quoted and cited."""

from bisect import bisect_right
from collections.abc import Iterable
from functools import cache
from typing import Any

import numpy as np
import pyarrow as pa

from ...core.kernel import Ints
from ...indexer.analysis import Analysed
from ...indexer.analysis.characters import code_points
from ...indexer.analysis.disguise import disguises
from ..engine.documents import GivenDocument, Source, same_author
from ..engine.udf import FLAG, INTEGER, REAL, TEXT
from .choice import Passage, best_first, choose
from .splitting import split_at_quotations

_PLACE = {
    "query_start": INTEGER,
    "query_end": INTEGER,
    "source": TEXT,
    "source_start": INTEGER,
    "source_end": INTEGER,
    "kind": TEXT,
    "score": REAL,
}
_PIECE = {
    **_PLACE,
    "quoted": FLAG,
    "cited": FLAG,
    "same_author": FLAG,
    "disguises": pa.list_(TEXT),
    "first_word": INTEGER,
    "words": INTEGER,
    "query_line": INTEGER,
    "source_line": INTEGER,
    "query_page": INTEGER,
    "source_page": INTEGER,
    "source_text": TEXT,
}
MATCH = pa.struct(
    {"whole": pa.struct(_PIECE), "pieces": pa.list_(pa.struct(_PIECE)), "source_chars": INTEGER}
)
PASSAGE = pa.struct(
    {
        **_PIECE,
        "query_text": TEXT,
        "also_in": pa.list_(pa.struct(_PLACE)),
        "disguised": FLAG,
        "counted_words": INTEGER,
        "doc_id": INTEGER,
    }
)


def describe(query: GivenDocument, found: list[Passage], min_words: int) -> dict[str, Any]:
    """A record per passage, in the query's order, and one per match that they were chosen from."""
    describer = _Describer(query, min_words)
    return {
        "passages": describer.passages(choose(found, len(query), min_words)),
        "matches": describer.matches(found),
    }


class _Describer:
    """Many sources may hold one stretch of the query, so what is known of each is remembered."""

    def __init__(self, query: GivenDocument, min_words: int) -> None:
        self._query = query
        self._line_ends = cache(line_ends_of)
        self._in_query = cache(self._query_side)
        self._split = cache(lambda one: split_at_quotations(query, one, query.credit, min_words))

    def passages(self, chosen: list[Passage]) -> list[dict[str, Any]]:
        """The report's assets/tally.js counts in the same way, and is tested against this."""
        query = self._query
        pieces = [(piece, self._piece(piece)) for one in chosen for piece in self._split(one)]
        uncounted, records = np.ones(len(query), np.bool_), []
        # A word in two passages counts once, and as unquoted if either is.
        for piece, record in sorted(pieces, key=lambda both: both[1]["quoted"]):
            start, end = _span(piece)
            records.append(
                {
                    **record,
                    "query_text": query.text[record["query_start"] : record["query_end"]],
                    "also_in": [_place(query, other) for other in piece.also_in],
                    "disguised": bool(record["disguises"]),
                    "counted_words": int(uncounted[start:end].sum()),
                    "doc_id": piece.source.doc_id,
                }
            )
            uncounted[start:end] = False
        return sorted(records, key=lambda record: (record["query_start"], record["source"]))

    def matches(self, found: Iterable[Passage]) -> list[dict[str, Any]]:
        """All that could become a passage if a source were left out, in the order of choice."""
        return [
            {
                "whole": self._piece(one),
                "pieces": [self._piece(piece) for piece in self._split(one) if piece is not one],
                "source_chars": len(one.source.text),
            }
            for one in best_first(found)
        ]

    def _piece(self, piece: Passage) -> dict[str, Any]:
        place, source = _place(self._query, piece), piece.source
        return {
            **place,
            **self._in_query(*_span(piece)),
            **self._line_and_page("source", source, place["source_start"]),
            "same_author": same_author(self._query.author, source.author),
            "source_text": source.text[place["source_start"] : place["source_end"]],
        }

    def _query_side(self, start: int, end: int) -> dict[str, Any]:
        query = self._query
        return {
            **self._line_and_page("query", query, int(query.starts[start])),
            "quoted": query.credit.quoted(start, end),
            "cited": query.credit.cited(start, end),
            "disguises": disguises(query.text[query.starts[start] : query.ends[end - 1]]),
            "first_word": start,
            "words": end - start,
        }

    def _line_and_page(self, side: str, document: Source, at: int) -> dict[str, int | None]:
        return {
            f"{side}_line": 1 + int(np.searchsorted(self._line_ends(document), at)),
            f"{side}_page": bisect_right(document.pages, at) or None,
        }


def _span(passage: Passage) -> tuple[int, int]:
    return passage.match.query_start, passage.match.query_end


def _place(query: Analysed, passage: Passage) -> dict[str, Any]:
    match, source = passage.match, passage.source
    return {
        "query_start": int(query.starts[match.query_start]),
        "query_end": int(query.ends[match.query_end - 1]),
        "source": source.name,
        "source_start": int(source.starts[match.source_start]),
        "source_end": int(source.ends[match.source_end - 1]),
        "kind": match.kind,
        "score": round(match.score, 2),
    }


def line_ends_of(document: Analysed) -> Ints:
    points = code_points(document.text)
    line_feeds = points == ord("\n")
    return np.flatnonzero(line_feeds | (points == ord("\r")) & ~np.roll(line_feeds, -1))
