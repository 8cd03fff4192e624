"""The search for passages as SQL functions. sql/passages.sql sums their rows into a finding."""

from collections.abc import Iterable
from functools import lru_cache
from typing import Any

import pyarrow as pa

from ..engine.documents import GivenDocument
from ..engine.searcher import Searcher
from ..engine.udf import INTEGERS, TEXT, Ids, sql_function
from .candidates import candidates
from .search import FOUND, SETTINGS, Candidate, Search

_DOCUMENT = pa.struct(
    {"text": TEXT, "name": TEXT, "author": TEXT, "pages": INTEGERS, "language": TEXT}
)


@sql_function(
    "_check", _DOCUMENT, SETTINGS, INTEGERS, INTEGERS, INTEGERS, returns=FOUND, is_search=True
)
def check(
    searcher: Searcher,
    document: dict[str, Any],
    settings: dict[str, Any],
    among: Ids = None,
    excluding: Ids = None,
    nearest: Ids = None,
) -> dict[str, Any] | None:
    """`nearest` are the documents that the T9 method looks at, which it retrieves in SQL."""
    if document["text"] is None:
        return None
    search, scope = Search(_given(document), **settings), searcher.scope(among, excluding)
    found: Iterable[Candidate]
    if search.method == "t9":
        found = [(searcher.document(doc_id), None) for doc_id in nearest or ()]
    else:
        found = candidates(search.query, scope, search.skipped, search.min_words)
    documents = sum(reader.documents for reader in scope)
    return search.finding(found, documents, sum(reader.words for reader in scope))


@sql_function("_compare", _DOCUMENT, _DOCUMENT, SETTINGS, returns=FOUND, is_search=True)
def compare(
    query: dict[str, Any], source: dict[str, Any], settings: dict[str, Any]
) -> dict[str, Any] | None:
    if query["text"] is None or source["text"] is None:
        return None
    given = _given(source)
    return Search(_given(query), **settings).finding([(given, None)], 1, len(given))


def _given(document: dict[str, Any]) -> GivenDocument:
    return _analysed(
        document["text"],
        document["name"],
        document["author"],
        document["language"],
        *document["pages"] or (),
    )


# A list of pairs names the same query many times in a row.
@lru_cache(maxsize=4)
def _analysed(
    text: str, name: str, author: str | None, language: str | None, *pages: int
) -> GivenDocument:
    return GivenDocument(text, name, author, pages, language)
