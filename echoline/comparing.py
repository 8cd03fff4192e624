"""Hold given texts against each other, with no warehouse."""

from collections.abc import Iterable, Iterator
from functools import cache
from pathlib import Path
from typing import TYPE_CHECKING, Unpack

from .indexer.document import Document
from .indexer.files import STDIN, InputError, StrPath
from .indexer.reading import read_one
from .indexer.sheets import read_sheet
from .indexer.workers import map_in_order
from .options import Detection, Query, as_document, named_arguments
from .results import Finding

if TYPE_CHECKING:
    from .queries.session import Session

Pair = tuple[Document, Document]

# Planning a statement costs more than aligning two essays, so pairs go to SQL in batches.
_BATCH_CHARS = 2_000_000


def compare(query: Query, source: Query, **options: Unpack[Detection]) -> Finding:
    """The passages of one text that come from another."""
    (finding,) = compare_many([(query, source)], jobs=1, **options)
    return finding


def compare_many(
    pairs: Iterable[tuple[Query, Query]], *, jobs: int | None = None, **options: Unpack[Detection]
) -> Iterator[Finding]:
    """A finding per pair of query and source, in order."""
    session = _session()
    statement = f"""
        SELECT found.*
        FROM (SELECT unnest($pairs, max_depth := 2)) AS pair, comparison(
            pair.query, pair.source, source_name := pair.name,
            query_pages := pair.query_pages, source_pages := pair.source_pages
            {named_arguments(options)}
        ) AS found
        ORDER BY pair.number
    """

    def compared(batch: list[Pair]) -> list[Finding]:
        given = [
            {
                "number": number,
                "query": query.text,
                "source": source.text,
                "name": source.name,
                "query_pages": query.pages,
                "source_pages": source.pages,
            }
            for number, (query, source) in enumerate(batch)
        ]
        rows = session.records(statement, {"pairs": given, **options})
        return [
            Finding.from_row(query.name, source.name, row)
            for (query, source), row in zip(batch, rows, strict=True)
        ]

    for findings in map_in_order(compared, _batches(pairs), jobs, backlog=2):
        yield from findings


def read_pairs(path: StrPath) -> Iterator[Pair | InputError]:
    """The pairs that a table lists in its columns `query` and `source`, relative to itself."""
    folder = Path() if path == STDIN else Path(path).parent
    for row in read_sheet(path, ["query"], ["source"]):
        try:
            if "query" not in row or "source" not in row:
                raise InputError(
                    str(path), f"a row lacks its query or source: {', '.join(row.values())}"
                )
            yield read_one(folder / row["query"]), read_one(folder / row["source"])
        except InputError as error:
            yield error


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


@cache
def _session() -> "Session":
    from .queries.corpus import Corpus
    from .queries.session import Session

    return Session(Corpus([]), spill=None)
