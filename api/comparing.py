"""Hold given texts against each other, with no warehouse."""

from collections.abc import Iterable, Iterator
from functools import partial
from itertools import groupby
from typing import Unpack

from ..core.executors import map_in_order
from ..indexer.document import Document
from .options import Detection, Query, as_document, checked, named_arguments
from .results import Finding
from .standalone import standalone_session

Pair = tuple[Document, Document]

# Planning a statement costs more than aligning two essays, so pairs go to SQL in batches.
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
    session, settings = standalone_session(), checked(options)
    statement = f"FROM _comparisons($pairs {named_arguments(settings)})"

    def compared(batch: list[Pair]) -> list[Finding]:
        given = [{"query": _struct(query), "source": _struct(source)} for query, source in batch]
        rows = session.records(statement, {"pairs": given, **settings})
        return [
            Finding.from_row(query, source.name, options, row)
            for (query, source), row in zip(batch, rows, strict=True)
        ]

    for is_long, run in groupby(_batches(pairs), lambda batch: len(batch) < _SHORT_PAIRS):
        # Short texts are mostly Python's work, and threads would only fight over its lock.
        spread = partial(map_in_order, jobs=jobs, backlog=2) if is_long and jobs != 1 else map
        for findings in spread(compared, run):
            yield from findings


def _struct(document: Document) -> dict[str, object]:
    return {
        name: getattr(document, name) for name in ("text", "name", "author", "pages", "language")
    }


def _batches(pairs: Iterable[tuple[Query, Query]]) -> Iterator[list[Pair]]:
    batch: list[Pair] = []
    size = 0
    for query, source in pairs:
        batch.append((as_document(query, "query"), as_document(source, "source")))
        size += sum(len(document.text) + 1000 for document in batch[-1])
        if size > _BATCH_CHARS:
            yield batch
            batch, size = [], 0
    if batch:
        yield batch
