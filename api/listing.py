"""Which documents a warehouse holds, without SQL."""

from collections.abc import Iterable
from contextlib import suppress
from itertools import groupby
from typing import TYPE_CHECKING, NamedTuple

import numpy as np
import pyarrow as pa

from ..core.errors import UsageError, within
from ..core.records import Record
from ..warehouse.schema import DOCUMENTS, doc_id
from .warehouse import Warehouse

if TYPE_CHECKING:
    from ..queries.corpus.exact.patterns import PatternHits
    from ..queries.engine.directory import Choice
    from ..queries.engine.searcher import Searcher

_LISTED = ("name", "author", "language", "words", "indexed_at", "metadata", "title", "url", "date")
_CONTEXT_WORDS = 8


class DocumentList(NamedTuple):
    total: int  # of all that fit, whatever the offset and the limit
    documents: list[Record]


class FolderList(NamedTuple):
    total: int  # of its folders and its own documents
    folders: list[Record]  # each with its `name`, and the number of its `documents`
    documents: list[Record]


def list_documents(
    warehouse: Warehouse,
    search: str = "",
    *,
    folder: str = "",
    words: str = "",
    offset: int = 0,
    limit: int | None = None,
) -> DocumentList:
    """Those that have some text in their name, author, title or labels, sorted by name.

    With `words`, only those whose text has that phrase, each with its first `hit`.
    """
    from ..queries.engine.directory import inside, page_of

    within("offset", offset, 0)
    within("limit", limit, 0)
    with warehouse.searchers.acquire() as searcher:
        choices = [one.holding(search) for one in inside(searcher, folder)]
        if words:
            hits = dict(zip(searcher.readers, _hits(searcher, words), strict=True))
            choices = [_with_a_hit(one, hits[one.reader]) for one in choices]
        rows = _rows(page := page_of(choices, offset, limit))
        if words:
            for row, one in zip(rows, page, strict=True):
                row["hit"] = _first_hit(searcher, one, hits[one.reader])
    return DocumentList(sum(len(one.places) for one in choices), rows)


def list_folder(warehouse: Warehouse, folder: str, offset: int, limit: int) -> FolderList:
    """Its folders, and then its own documents. A folder's name ends in its / or #."""
    from ..queries.engine.directory import children, page_of

    with warehouse.searchers.acquire() as searcher:
        folders, own = children(searcher, folder)
        shown = folders[offset:][:limit].to_pylist()
        rows = _rows(page_of(own, max(0, offset - len(folders)), limit - len(shown)))
    return FolderList(len(folders) + sum(len(one.places) for one in own), shown, rows)


def count_documents(warehouse: Warehouse, folder: str) -> int:
    from ..queries.engine.directory import inside

    with warehouse.searchers.acquire() as searcher:
        return sum(len(one.places) for one in inside(searcher, folder))


def chosen_names(warehouse: Warehouse, names: Iterable[str], folders: Iterable[str]) -> list[str]:
    """Those of some names that are stored, and all in some folders."""
    from ..queries.engine.directory import inside

    found = {name for name in names if has_document(warehouse, name)}
    with warehouse.searchers.acquire() as searcher:
        for one in (one for folder in folders for one in inside(searcher, folder)):
            found.update(one.directory.names.take(one.places).to_pylist())
    return sorted(found)


def has_document(warehouse: Warehouse, name: str, *, or_folder: bool = False) -> bool:
    """Whether it is a document's whole name, or with `or_folder` a folder's or a collection's."""
    with warehouse.searchers.acquire() as searcher, suppress(UsageError):
        return searcher.document(doc_id(name)).name == name
    return or_folder and any(count_documents(warehouse, name + mark) for mark in "/#")


def _rows(page: list["Choice"]) -> list[Record]:
    found = []
    for reader, some in groupby(page, lambda one: one.reader):
        rows = np.concatenate([one.directory.rows[one.places] for one in some])
        table = pa.table({n: reader.segment.column(DOCUMENTS, n).take(rows) for n in _LISTED})
        found += table.to_pylist(maps_as_pydicts="lossy")
    return found


def _hits(searcher: "Searcher", phrase: str) -> list["PatternHits"]:
    """Signs are passed over, and none is an operator."""
    from ..indexer.analysis import word_offsets
    from ..queries.corpus.exact.patterns import Pattern
    from ..queries.corpus.exact.syntax import Slot

    spans = zip(*word_offsets(phrase), strict=True)
    if not (slots := tuple(Slot((phrase[start:end],)) for start, end in spans)):
        raise UsageError("Only words and numbers can be searched for in the texts.")
    return Pattern("", slots, "word", in_sentence=False).hits(searcher)


def _with_a_hit(choice: "Choice", hits: "PatternHits") -> "Choice":
    is_hit = np.diff(hits.positions.searchsorted(choice.reader.segment.starts)) > 0
    return choice.where(is_hit[choice.directory.slots[choice.places]])


def _first_hit(searcher: "Searcher", one: "Choice", hits: "PatternHits") -> Record:
    segment, slot = one.reader.segment, int(one.directory.slots[one.places[0]])
    at, document = hits.positions.searchsorted(segment.starts[slot]), searcher.stored(segment, slot)
    first = hits.positions[at] - segment.starts[slot]
    last = first + hits.sizes[at] - 1
    words = np.array([first - _CONTEXT_WORDS, first, last, last + _CONTEXT_WORDS])
    starts, ends = document.offsets(words.clip(0, len(document) - 1))
    (opening, start), (end, close), text = starts[:2].tolist(), ends[2:].tolist(), document.text
    parts = {"before": text[opening:start], "match": text[start:end], "after": text[end:close]}
    return {**parts, "start": start, "end": end}
