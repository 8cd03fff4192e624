"""Hold given texts against each other, with no warehouse."""

from collections.abc import Iterable, Iterator
from typing import Any, Unpack

from ..core.errors import UsageError
from ..core.executors import map_in_order
from ..core.records import from_row
from ..indexer import plausibility
from ..indexer.document import Document
from ..indexer.reading.rows import each_row
from ..queries.engine.macros import call
from ..queries.reuse.passages.results import Finding
from .options import Detection, Query, as_document, checked, is_table

Both = tuple[Document, Document]

# Each call of a macro has its own cost, so pairs go to SQL in batches.
_BATCH_CHARS = 2_000_000
_SHORT_PAIRS = 30  # in a batch, from which they count as short


def compare(query: Query, source: Query, **options: Unpack[Detection]) -> Finding:
    """The passages of one text that come from another."""
    (finding,) = compare_many([(query, source)], jobs=1, **options)
    return finding


def compare_many(
    pairs: Iterable[tuple[Query, Query]], *, jobs: int | None = None, **options: Unpack[Detection]
) -> Iterator[Finding]:
    """A finding per pair of query and source, in order."""
    from ..queries.engine.documents import GivenText  # these load numba
    from .searching import finding_row

    settings = checked(options)

    def given(one: Document) -> GivenText:
        return GivenText.of(one, language=one.language)

    def compared(batch: list[Both]) -> list[Finding]:
        rows = call("_comparisons", pairs=[list(map(given, both)) for both in batch], **settings)
        for (_, source), row in zip(batch, rows, strict=True):
            row["warnings"] += [
                {"kind": one.kind, "message": f"In the source: {one.message}"}
                for one in source.warnings or plausibility.warnings(source.text)
                if one.kind != "hidden-text"  # which is no fault of the query's writer
            ]
        return [
            from_row(Finding, finding_row(row, query, source.name, options))
            for (query, source), row in zip(batch, rows, strict=True)
        ]

    # Short texts are mostly Python's work, and threads would only fight over its lock.
    def is_quick(batch: list[Both]) -> bool:
        return jobs == 1 or len(batch) >= _SHORT_PAIRS

    for findings in map_in_order(compared, _batches(pairs), jobs, 2, is_quick):
        yield from findings


def _pair_in(row: Any) -> tuple[Query, Query]:
    if not (isinstance(row.get("query"), str) and isinstance(row.get("source"), str)):
        raise UsageError("Each row of a table of pairs needs a text in `query` and in `source`.")
    return row["query"], row["source"]


def _batches(pairs: Iterable[tuple[Query, Query]]) -> Iterator[list[Both]]:
    batch: list[Both] = []
    size = 0
    for query, source in map(_pair_in, each_row(pairs)) if is_table(pairs) else pairs:
        batch.append((as_document(query, "query"), as_document(source, "source")))
        size += sum(len(document.text) + 1000 for document in batch[-1])
        if size > _BATCH_CHARS:
            yield batch
            batch, size = [], 0
    if batch:
        yield batch
