"""The search for passages as SQL functions. sql/passages.sql sums their rows into a finding."""

from collections.abc import Iterable, Sequence
from functools import lru_cache
from typing import Any

import numpy as np
import pyarrow as pa

from ...indexer.kernel import Flags
from ...warehouse.errors import UsageError
from ..alignment import Box, align
from ..corpus import Corpus
from ..documents import GivenDocument, Source
from ..udf import FLAG, INTEGER, INTEGERS, TEXT, sql_function
from .candidates import candidates
from .choice import Passage, choose
from .describe import PASSAGE, describe
from .leave_out import left_out, stretches
from .t9_matches import t9_matches

Ids = list[int] | None
Candidate = tuple[Source, Sequence[Box] | None]

FEWEST_WORDS = 3
METHODS = ("align", "t9")

_DOCUMENT = pa.struct({"text": TEXT, "name": TEXT, "author": TEXT, "pages": INTEGERS})
_SETTINGS = pa.struct(
    {"method": TEXT, "min_words": INTEGER, "template": TEXT, "keep_references": FLAG}
)
_LEFT_OUT = pa.struct({"reason": TEXT, "start": INTEGER, "end": INTEGER, "words": INTEGER})
_FOUND = pa.struct(
    {
        "words": INTEGER,
        "passages": pa.list_(PASSAGE),
        "left_out": pa.list_(_LEFT_OUT),
        "searched": pa.struct({"documents": INTEGER, "words": INTEGER}),
    }
)


@sql_function(
    "_check", _DOCUMENT, _SETTINGS, INTEGERS, INTEGERS, INTEGERS, returns=_FOUND, is_search=True
)
def check(
    corpus: Corpus,
    document: dict[str, Any],
    settings: dict[str, Any],
    among: Ids = None,
    excluding: Ids = None,
    nearest: Ids = None,
) -> dict[str, Any] | None:
    """`nearest` are the documents that the T9 method looks at, which it retrieves in SQL."""
    if document["text"] is None:
        return None
    search, scope = _Search(_given(document), **settings), corpus.scope(among, excluding)
    found: Iterable[Candidate]
    if search.method == "t9":
        found = [(corpus.document(doc_id), None) for doc_id in nearest or ()]
    else:
        found = candidates(search.query, scope, search.skipped, search.min_words)
    documents = sum(int(part.searched.sum()) for part in scope)
    return search.finding(found, documents, sum(part.words for part in scope))


@sql_function("_compare", _DOCUMENT, _DOCUMENT, _SETTINGS, returns=_FOUND, is_search=True)
def compare(
    query: dict[str, Any], source: dict[str, Any], settings: dict[str, Any]
) -> dict[str, Any] | None:
    if query["text"] is None or source["text"] is None:
        return None
    given = _given(source)
    return _Search(_given(query), **settings).finding([(given, None)], 1, len(given))


class _Search:
    def __init__(
        self,
        query: GivenDocument,
        method: str,
        min_words: int | None,
        template: str | None,
        keep_references: bool | None,
    ) -> None:
        if method not in METHODS:
            raise UsageError(f"method must be 'align' or 't9', not '{method}'.")
        if min_words is None or min_words < FEWEST_WORDS:
            raise UsageError(f"min_words must be at least {FEWEST_WORDS}, not {min_words}.")
        self.query, self.method, self.min_words = query, method, min_words
        self.left_out = left_out(query, template, bool(keep_references))
        self.skipped: Flags = np.logical_or.reduce(list(self.left_out.values()))

    def finding(self, found: Iterable[Candidate], documents: int, words: int) -> dict[str, Any]:
        query = self.query
        passages = [passage for one in found for passage in self._passages(*one, words)]
        spans = sorted(
            (span, why) for why, flags in self.left_out.items() for span in stretches(flags)
        )
        return {
            "words": len(query) - int(self.skipped.sum()),
            "passages": describe(
                query, choose(passages, len(query), self.min_words), self.min_words
            ),
            "left_out": [
                {"reason": why, "start": query.starts[a], "end": query.ends[b - 1], "words": b - a}
                for (a, b), why in spans
            ],
            "searched": {"documents": documents, "words": words},
        }

    def _passages(self, source: Source, hints: Sequence[Box] | None, words: int) -> list[Passage]:
        if self.method == "t9":
            matches = t9_matches(self.query, source, self.skipped, self.min_words)
        else:
            matches = align(
                self.query,
                source,
                source.language,
                min_words=self.min_words,
                hints=hints,
                searched_words=words,
                skipped=self.skipped,
            )
        return [Passage(source, match) for match in matches]


def _given(document: dict[str, Any]) -> GivenDocument:
    return _analysed(
        document["text"], document["name"], document["author"], *document["pages"] or ()
    )


# A list of pairs names the same query many times in a row.
@lru_cache(maxsize=4)
def _analysed(text: str, name: str, author: str | None, *pages: int) -> GivenDocument:
    return GivenDocument(text, name, author, pages)
