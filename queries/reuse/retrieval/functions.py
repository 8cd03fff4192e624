"""The ranking of sources as a SQL function. sql/retrieval.sql names its arguments."""

from ....core.records import Record
from ....indexer.analysis import Analysis
from ...engine.searcher import Ids, Searcher
from ...engine.udf import sql_function
from ..units.query import Measure
from .methods import best_documents
from .results import Candidate


@sql_function("_sources", returns=list[Candidate])
def sources(
    searcher: Searcher,
    text: str,
    k: int,
    method: str,
    options: Measure,
    among: Ids = (),
    excluding: Ids = (),
) -> list[Record]:
    searcher = searcher.narrowed(among, excluding)
    best = best_documents(Analysis(text), searcher, method, k, options)
    return [
        {"rank": rank, "source": document.name, "score": score, "doc_id": document.doc_id}
        for rank, (number, score) in enumerate(best, 1)
        for document in [searcher.numbered(number)]
    ]
