"""One query's search: its settings, what it leaves out, and its finding among some sources."""

from collections.abc import Iterable, Sequence
from typing import Any

import numpy as np
import pyarrow as pa

from ...indexer.kernel import Flags
from ...warehouse.errors import UsageError
from ..alignment import Box, align
from ..documents import GivenDocument, Source
from ..udf import FLAG, INTEGER, TEXT
from .choice import Passage
from .describe import MATCH, PASSAGE, describe
from .leave_out import left_out, stretches
from .t9_matches import t9_matches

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
            (span, why) for why, flags in self.left_out.items() for span in stretches(flags)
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
