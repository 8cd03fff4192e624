"""Put chosen passages in the terms that users read: characters, lines, pages, quoted and cited."""

from bisect import bisect_right
from functools import cache
from typing import Any

import numpy as np
import pyarrow as pa

from ...indexer.analysis import Analysed
from ...indexer.analysis.disguise import disguises
from ...indexer.kernel import Ints
from ..documents import GivenDocument, same_author
from ..udf import FLAG, INTEGER, REAL, TEXT
from .choice import Passage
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
PASSAGE = pa.struct(
    {
        **_PLACE,
        "quoted": FLAG,
        "cited": FLAG,
        "also_in": pa.list_(pa.struct(_PLACE)),
        "same_author": FLAG,
        "disguised": FLAG,
        "disguises": pa.list_(TEXT),
        "words": INTEGER,
        "counted_words": INTEGER,
        "query_line": INTEGER,
        "source_line": INTEGER,
        "query_page": INTEGER,
        "source_page": INTEGER,
        "query_text": TEXT,
        "source_text": TEXT,
        "doc_id": INTEGER,
    }
)


def describe(query: GivenDocument, chosen: list[Passage], min_words: int) -> list[dict[str, Any]]:
    """A record per passage, in the query's order. `chosen` comes best first."""
    if not chosen:
        return []
    credit, line_ends = query.credit, cache(_line_ends)
    pieces = [
        piece
        for passage in chosen
        for piece in split_at_quotations(query, passage, credit, min_words)
    ]
    quoted = {piece: credit.quoted(*_span(piece)) for piece in pieces}
    uncounted, records = np.ones(len(query), np.bool_), []
    # A word in two passages counts once, and as unquoted if either is.
    for piece in sorted(pieces, key=quoted.__getitem__):
        start, end = _span(piece)
        place = _place(query, piece)
        record = {
            **place,
            "quoted": quoted[piece],
            "cited": credit.cited(start, end),
            "also_in": [_place(query, other) for other in piece.also_in],
            "same_author": same_author(query.author, piece.source.author),
            "words": end - start,
            "counted_words": int(uncounted[start:end].sum()),
            "doc_id": piece.source.doc_id,
        }
        uncounted[start:end] = False
        for side, text in (("query", query), ("source", piece.source)):
            at = place[f"{side}_start"]
            record[f"{side}_text"] = text.text[at : place[f"{side}_end"]]
            record[f"{side}_line"] = 1 + int(np.searchsorted(line_ends(text), at))
            record[f"{side}_page"] = bisect_right(text.pages, at) or None
        record["disguises"] = disguises(record["query_text"])
        record["disguised"] = bool(record["disguises"])
        records.append(record)
    return sorted(records, key=lambda record: (record["query_start"], record["source"]))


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


def _line_ends(document: Analysed) -> Ints:
    points = np.frombuffer(document.text.encode("utf-32-le", "replace"), np.uint32)
    line_feeds = points == ord("\n")
    return np.flatnonzero(line_feeds | (points == ord("\r")) & ~np.roll(line_feeds, -1))
