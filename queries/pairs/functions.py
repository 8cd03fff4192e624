"""Each document is a query against the index, so the work grows with what is shared, not with
the number of pairs. sql/pairs.sql joins the two directions of a pair.
"""

from collections import Counter, defaultdict
from collections.abc import Callable, Iterator
from typing import Any

import numpy as np
import pyarrow as pa

from ...core.executors import map_in_order
from ...core.intervals import covered, ranges
from ...warehouse.schema import doc_id
from ..engine.documents import GivenDocument, StoredDocument, same_author
from ..engine.searcher import Searcher
from ..engine.udf import FLAG, INTEGER, INTEGERS, REAL, TEXT, Columns, Ids, rows, sql_function
from ..passages.candidates import candidates
from ..passages.search import FOUND, SETTINGS, Search, checked_min_words
from .common import CommonText

_LINK = rows(
    query=TEXT, source=TEXT, found=FOUND, source_share=REAL, same_author=FLAG, component=TEXT
)
_TEMPLATE = rows(text=TEXT, words=INTEGER, documents=INTEGER, fills=pa.list_(TEXT))
_FILLING = 0.8  # the share of a document from which a template is no mere heading


@sql_function("_links", SETTINGS, INTEGERS, INTEGERS, INTEGER, TEXT, returns=_LINK, is_search=True)
def links(
    searcher: Searcher,
    settings: dict[str, Any],
    among: Ids = None,
    excluding: Ids = None,
    jobs: int | None = None,
    scheduler: str | None = None,
) -> Iterator[Columns]:
    """A row for each document and each other one in which it has passages."""
    searcher = Searcher(searcher.scope(among, excluding))
    documents = _walk(searcher)
    common = CommonText(documents, checked_min_words(settings["min_words"]))
    by_path = defaultdict(list)
    for document in documents():
        by_path[document.field("path") or document.name].append(document.doc_id)

    def search_from(number: int) -> tuple[str, int, list[dict[str, Any]]]:
        stored = searcher.document(number)
        query = GivenDocument(stored.text, stored.name, stored.author, stored.pages)
        search = Search(query, **settings, common=common.words_in(query.terms))
        scope = searcher.scope(None, by_path[stored.field("path") or stored.name])
        words, found = sum(reader.words for reader in scope), []
        for source, hints in candidates(query, scope, search.skipped, search.min_words):
            finding = search.finding([(source, hints)], 1, words)
            if finding["passages"]:
                found.append(_link(query, source, finding))
        return query.name, int((~search.skipped).sum()), found

    ids = (document.doc_id for document in documents())
    searches = list(map_in_order(search_from, ids, scheduler or jobs, backlog=32))
    counted = {name: words for name, words, _ in searches}
    found = [link for _, _, some in searches for link in some]
    for link, component in zip(found, _components(found), strict=True):
        link["source_share"] = min(1, link.pop("source_words") / max(1, counted[link["source"]]))
        link["component"] = component
    yield {name: [link[name] for link in found] for name in _LINK.schema.names}


@sql_function("_templates", INTEGER, INTEGERS, INTEGERS, returns=_TEMPLATE, is_search=True)
def templates(
    searcher: Searcher, min_words: int, among: Ids = None, excluding: Ids = None
) -> Iterator[Columns]:
    documents = _walk(Searcher(searcher.scope(among, excluding)))
    common = CommonText(documents, checked_min_words(min_words))
    holders: Counter[bytes] = Counter()
    fills: dict[bytes, list[str]] = defaultdict(list)
    shown: dict[bytes, tuple[str, int, int]] = {}
    for document in documents() if common else ():
        spans = ranges(common.words_in(document.terms))
        for key, (start, end) in {document.terms[a:b].tobytes(): (a, b) for a, b in spans}.items():
            holders[key] += 1
            fills[key] += [document.name] * (end - start >= _FILLING * len(document))
            # Spellings may differ, so the one shown must not depend on the order of the walk.
            shown[key] = min(
                shown.get(key, (document.name, start, end)), (document.name, start, end)
            )
    for key, (name, start, end) in shown.items():
        holder = searcher.document(doc_id(name))
        text = holder.text[holder.starts[start] : holder.ends[end - 1]]
        yield {
            "text": [text],
            "words": [end - start],
            "documents": [holders[key]],
            "fills": [sorted(fills[key])],
        }


def _walk(searcher: Searcher) -> Callable[[], Iterator[StoredDocument]]:
    """A function that walks the documents as they lie on disk, keeping none of them."""
    return lambda: (
        StoredDocument(reader.segment, slot)
        for reader in searcher.readers
        for slot in np.flatnonzero(reader.searched).tolist()
    )


def _link(query: GivenDocument, source: StoredDocument, finding: dict[str, Any]) -> dict[str, Any]:
    offsets = [(one["source_start"], one["source_end"]) for one in finding["passages"]]
    in_source = covered(len(source), *np.searchsorted(source.starts, offsets).T)
    return {
        "query": query.name,
        "source": source.name,
        "found": {**finding, "searched": {"documents": 1, "words": len(source)}},
        "source_words": int(in_source.sum()),
        "same_author": same_author(query.author, source.author),
    }


def _components(found: list[dict[str, Any]]) -> list[str]:
    """For each link, the first name among all the documents that a chain of links joins it to."""
    leader: dict[str, str] = {}

    def first(name: str) -> str:
        while leader.setdefault(name, name) != name:
            leader[name] = name = leader[leader[name]]
        return name

    for link in found:
        low, high = sorted([first(link["query"]), first(link["source"])])
        leader[high] = low
    return [first(link["query"]) for link in found]
