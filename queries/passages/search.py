"""One query's search: its settings, what it leaves out, and its finding among some sources."""

from collections.abc import Iterable, Sequence
from typing import Any

import numpy as np
import pyarrow as pa

from ...core.errors import UsageError
from ...core.intervals import covered, ranges
from ...core.kernel import Flags
from ...core.ngrams import ngram_ids
from ...indexer.analysis import Analysis
from ..alignment import Box, align
from ..alignment.t9 import t9_matches
from ..engine.documents import GivenDocument, Source
from ..engine.udf import FLAG, INTEGER, TEXT
from .choice import Passage
from .describe import MATCH, PASSAGE, describe

Candidate = tuple[Source, Sequence[Box] | None]

FEWEST_WORDS = 3
# Asking for longer passages than this only hides the shorter ones, as a report's switch does.
_DETECTED_WORDS = 10
METHODS = ("align", "t9")

SETTINGS = pa.struct(
    {"method": TEXT, "min_words": INTEGER, "template": TEXT, "keep_references": FLAG}
)
_LEFT_OUT = pa.struct({"reason": TEXT, "start": INTEGER, "end": INTEGER, "words": INTEGER})
FOUND = pa.struct(
    {
        "words": INTEGER,
        "passages": pa.list_(PASSAGE),
        "matches": pa.list_(MATCH),
        "left_out": pa.list_(_LEFT_OUT),
        "searched": pa.struct({"documents": INTEGER, "words": INTEGER}),
    }
)


def checked_min_words(min_words: int) -> int:
    if min_words < FEWEST_WORDS:
        raise UsageError(f"min_words must be at least {FEWEST_WORDS}, not {min_words}.")
    return min_words


class Search:
    def __init__(
        self,
        query: GivenDocument,
        method: str,
        min_words: int,
        template: str | None,
        keep_references: bool,
        common: Flags | None = None,
    ) -> None:
        """`common` marks further words to treat as a template."""
        if method not in METHODS:
            raise UsageError(f"method must be 'align' or 't9', not '{method}'.")
        self.query, self.method, self.min_words = query, method, checked_min_words(min_words)
        self.left_out = left_out(query, template, keep_references, common)
        self.skipped: Flags = np.logical_or.reduce(list(self.left_out.values()))

    def finding(self, found: Iterable[Candidate], documents: int, words: int) -> dict[str, Any]:
        query = self.query
        passages = [passage for one in found for passage in self._passages(*one, words)]
        spans = sorted(
            (span, why) for why, flags in self.left_out.items() for span in ranges(flags)
        )
        return {
            "words": len(query) - int(self.skipped.sum()),
            **describe(query, passages, self.min_words),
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
                min_words=min(self.min_words, _DETECTED_WORDS),
                hints=hints,
                searched_words=words,
                skipped=self.skipped,
            )
        return [
            Passage(source, match)
            for match in matches
            if match.query_end - match.query_start >= self.min_words
        ]


# Fewer words in a row than this may be the writer's own, though the template has them too.
_TEMPLATE_RUN = 6


def left_out(
    query: GivenDocument, template: str | None, keep_references: bool, common: Flags | None
) -> dict[str, Flags]:
    """For each reason, the words that it leaves out. No word has two reasons."""
    in_template = _in_template(query, template) if template else np.zeros(len(query), np.bool_)
    if common is not None:
        in_template |= common
    spans = np.array([] if keep_references else query.reference_lists, np.int64).reshape(-1, 2)
    in_references = covered(len(query), *np.searchsorted(query.starts, spans).T)
    return {"template": in_template, "references": in_references & ~in_template}


def _in_template(query: Analysis, template: str) -> Flags:
    terms = Analysis(template).terms
    n = max(1, min(_TEMPLATE_RUN, len(terms)))
    in_query, in_template = ngram_ids([query.terms, terms], n)
    places = np.flatnonzero(np.isin(in_query, in_template))
    return covered(len(query), places, places + n)
