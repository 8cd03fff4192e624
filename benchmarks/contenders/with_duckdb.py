"""echoline's own phrases, joined in plain SQL. Hits are summed by block instead of chained."""

from collections.abc import Iterator

import duckdb
import numpy as np
import pyarrow as pa
from shared import Answerer

import echoline
from echoline.indexer.analysis import Analysis
from echoline.queries.reuse.retrieval.phrases import query_phrases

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
        for document in searcher:
            phrases, positions = query_phrases(document, (document.language,))
            columns = (
                phrases.keys,
                np.full(len(positions), len(names), np.int32),
                positions.astype(np.int32),
            )
            tables.append(pa.table(columns, ["phrase", "document", "position"]))
            names.append(document.name)
    database = duckdb.connect()
    database.from_arrow(pa.concat_tables(tables)).order("phrase").create("postings")

    def answer(texts: list[str]) -> Iterator[list[str]]:
        for text in texts:
            keys = np.unique(query_phrases(Analysis(text), ("en",))[0].keys)
            database.register("asked", pa.table({"phrase": keys}))
            yield [names[document] for (document,) in database.execute(_JOIN).fetchall()]

    return answer
