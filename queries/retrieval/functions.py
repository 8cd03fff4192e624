"""The probes as SQL functions. sql/sources.sql scores and ranks what they give."""

from collections.abc import Iterator, Mapping
from typing import Any

import numpy as np
import pyarrow as pa

from ...core.errors import UsageError
from ...indexer.analysis import Analysis
from ..engine.searcher import Searcher, numbered
from ..engine.suffix_index import Unit
from ..engine.udf import INTEGER, INTEGERS, REAL, TEXT, Columns, Ids, rows, sql_function
from ..measures.functions import OVERLAP
from ..units.functions import unit_sources
from .overlap import ngram_overlap
from .phrases import by_document, phrase_chains

_SCORES = pa.list_(pa.struct({"doc_id": INTEGER, "name": TEXT, "score": REAL}))
_EVIDENCE = rows(doc_id=INTEGER, name=TEXT, weight=REAL, **OVERLAP)
_ARGUMENTS = TEXT, TEXT, INTEGER, INTEGERS, INTEGERS, TEXT, TEXT, REAL, TEXT, TEXT
# Each n-gram method's unit, and its usual n.
_NGRAMS: dict[str, tuple[Unit, int]] = {
    "wordlen": ("wordlen", 8),
    "wordlen-jaccard": ("wordlen", 12),
    "jaccard": ("word", 5),
}


@sql_function("_phrase_scores", TEXT, INTEGER, INTEGERS, INTEGERS, returns=_SCORES, is_search=True)
def phrase_scores(
    searcher: Searcher, text: str, k: int, among: Ids = None, excluding: Ids = None
) -> list[dict[str, object]]:
    """The best k documents, and any that tie with the last of them."""
    scope = searcher.scope(among, excluding)
    numbers, scores = by_document(phrase_chains(Analysis(text), scope))
    best = (scores >= np.sort(scores)[-k:].min(initial=np.inf)).nonzero()[0]
    documents = numbered(scope, numbers[best].tolist())
    return [
        {"doc_id": document.doc_id, "name": document.name, "score": score}
        for document, score in zip(documents, scores[best].tolist(), strict=True)
    ]


# One function for the other methods, since DuckDB would plan a branch for each.
@sql_function("_source_evidence", *_ARGUMENTS, returns=_EVIDENCE, is_search=True)
def evidence(
    searcher: Searcher,
    text: str,
    method: str,
    n: int | None = None,
    among: Ids = None,
    excluding: Ids = None,
    unit: str | None = None,
    weight: str | None = None,
    power: float | None = None,
    synonyms: str | None = None,
    stop_words: str | None = None,
) -> Iterator[Columns]:
    """A row per document, with NULL in the columns of the other methods."""
    scope = searcher.scope(among, excluding)
    if method in _NGRAMS:
        counted, usual = _NGRAMS[method]
        yield from map(
            _padded, ngram_overlap(Analysis(text), scope, counted, usual if n is None else n)
        )
    elif method != "match-length":
        raise UsageError(f"method must be phrases, {', '.join(_NGRAMS)} or match-length.")
    elif unit is not None and weight is not None and power is not None:
        measure = unit, weight, power, 1 if n is None else n, synonyms, stop_words
        for best in unit_sources(searcher, text, *measure, among, excluding):
            yield _padded(
                {"doc_id": best["doc_id"], "name": best["source"], "weight": best["score"]}
            )


def _padded(columns: Mapping[str, Any]) -> Columns:
    size = len(columns["doc_id"])
    return {
        field.name: columns[field.name] if field.name in columns else pa.nulls(size, field.type)
        for field in _EVIDENCE.schema
    }
