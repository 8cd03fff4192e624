"""The probes as SQL functions. sql/sources.sql scores and ranks their rows."""

from collections.abc import Iterator

from ...indexer.analysis import Analysis
from ..corpus import Corpus
from ..measures import OVERLAP
from ..udf import INTEGER, INTEGERS, REAL, TEXT, Columns, rows, sql_function
from .overlap import ngram_overlap
from .phrases import phrase_chains
from .suffixes import Unit

Ids = list[int] | None
_CHAIN = rows(doc_id=INTEGER, name=TEXT, weight=REAL)
_OVERLAP = rows(doc_id=INTEGER, name=TEXT, **OVERLAP)


@sql_function("_phrase_chains", TEXT, INTEGERS, INTEGERS, returns=_CHAIN, is_search=True)
def chains(
    corpus: Corpus, text: str, among: Ids = None, excluding: Ids = None
) -> Iterator[Columns]:
    for found in phrase_chains(Analysis(text), corpus.scope(among, excluding)):
        if len(found.slots):
            yield {**found.part.identify(found.slots), "weight": found.weights}


@sql_function(
    "_ngram_overlap", TEXT, TEXT, INTEGER, INTEGERS, INTEGERS, returns=_OVERLAP, is_search=True
)
def overlap(
    corpus: Corpus, text: str, unit: Unit, n: int, among: Ids = None, excluding: Ids = None
) -> Iterator[Columns]:
    return ngram_overlap(Analysis(text), corpus.scope(among, excluding), unit, n)
