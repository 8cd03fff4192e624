"""Which documents a warehouse holds, without SQL."""

from functools import reduce
from typing import NamedTuple

import pyarrow as pa

from ..core.errors import within
from ..core.records import Record
from .warehouse import Warehouse

_LISTED = ("name", "author", "language", "words", "indexed_at", "metadata", "title", "url", "date")
_SEARCHED = ("name", "author", "title")


class DocumentList(NamedTuple):
    total: int  # of all that fit, whatever the offset and the limit
    documents: list[Record]


def list_documents(
    warehouse: Warehouse, search: str = "", *, offset: int = 0, limit: int | None = None
) -> DocumentList:
    """Those that have some text in their name, author or title, in any case, sorted by name."""
    import pyarrow.compute as pc

    within("offset", offset, 0)
    within("limit", limit, 0)
    with warehouse.searchers.acquire() as searcher:
        table = pa.table({name: searcher.column(name) for name in _LISTED})
    fits = (pc.match_substring(table[name], search, ignore_case=True) for name in _SEARCHED)
    table = table.filter(reduce(pc.or_kleene, fits))
    rows = table.take(pc.sort_indices(table["name"])[offset:][:limit])
    return DocumentList(len(table), rows.to_pylist(maps_as_pydicts="lossy"))


def has_document(warehouse: Warehouse, name: str, *, or_folder: bool = False) -> bool:
    """Whether it is a document's whole name, or with `or_folder` a folder's or a collection's."""
    import pyarrow.compute as pc

    with warehouse.searchers.acquire() as searcher:
        names = searcher.column("name")
    found = [pc.equal(names, name)]
    if or_folder:
        found += (pc.starts_with(names, name + mark) for mark in "/#")
    return any(pc.any(flags).as_py() for flags in found)
