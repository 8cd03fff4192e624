"""echoline's own phrases, joined in plain SQL. Hits are summed by block instead of chained."""

from collections.abc import Iterator

import duckdb
import numpy as np
import pyarrow as pa
from shared import Answerer

import echoline
from echoline.indexer.analysis import Analysis
from echoline.indexer.building.phrases import POSITION_MASK
from echoline.queries.retrieval.phrases import query_phrases
from echoline.warehouse.schema import DOCUMENTS, PHRASES

_JOIN = """
WITH hits AS (
    SELECT *, count(*) OVER (PARTITION BY phrase) AS occurrences
    FROM postings JOIN asked USING (phrase)
), blocks AS (
    SELECT document, sum(ln(100 / occurrences)) - 5 AS weight
    FROM hits WHERE occurrences <= 30 GROUP BY document, position // 320 HAVING weight > 0
)
SELECT document FROM blocks GROUP BY document ORDER BY sum(weight ** 2) DESC LIMIT 10
"""


def sources(warehouse: str) -> Answerer:
    """The postings are a sorted table in memory, and a query is read as English alone."""
    names: list[str] = []
    tables = []
    with echoline.open(warehouse) as opened, opened.searchers.acquire() as searcher:
        for segment in (reader.segment for reader in searcher.readers):
            entries = segment.mapped(PHRASES, "entry")
            positions = (entries & POSITION_MASK).astype(np.int32)
            slots = np.searchsorted(segment.starts, positions, "right") - 1
            columns = entries & ~POSITION_MASK, (slots + len(names)).astype(np.int32), positions
            tables.append(pa.table(columns, ["phrase", "document", "position"]))
            names += segment.column(DOCUMENTS, "name").to_pylist()
    database = duckdb.connect()
    database.from_arrow(pa.concat_tables(tables)).order("phrase").create("postings")

    def answer(texts: list[str]) -> Iterator[list[str]]:
        for text in texts:
            keys = np.unique(query_phrases(Analysis(text), ("en",))[0].keys)
            database.register("asked", pa.table({"phrase": keys}))
            yield [names[document] for (document,) in database.execute(_JOIN).fetchall()]

    return answer
