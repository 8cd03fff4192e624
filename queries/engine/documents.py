"""The two kinds of document that a query meets: stored ones, and those given as text."""

from collections.abc import Sequence
from functools import cached_property
from typing import Any, cast
from unicodedata import normalize

import numpy as np

from ...core.errors import DamageError
from ...core.kernel import Hashes, Ints
from ...indexer.analysis import Analysis, Stems, detect_language, word_offsets
from ...warehouse.schema import DOCUMENTS, TEXTS, TOKENS, VOCABULARY
from ...warehouse.segment import Segment
from ..citations import Credit, reference_lists

# The label of a query that stands among the sources, for as long as its class is checked.
PEER = "echoline.peer"


class StoredDocument:
    """A document as `Analysed`. Its words come from the index; its text is read only if asked."""

    def __init__(self, segment: Segment, slot: int) -> None:
        self.segment, self.slot = segment, slot

    def __len__(self) -> int:
        return len(self.tokens)

    def field(self, name: str) -> Any:
        return self.segment.column(DOCUMENTS, name)[int(self.segment.rows[self.slot])].as_py()

    @property
    def doc_id(self) -> int:
        return int(self.segment.doc_ids[self.slot])

    @cached_property
    def name(self) -> str:
        return str(self.field("name"))

    @cached_property
    def language(self) -> str:
        return str(self.field("language"))

    @property
    def author(self) -> str | None:
        return cast("str | None", self.field("author"))

    @property
    def is_peer(self) -> bool:
        return PEER in dict(self.field("metadata"))

    @property
    def pages(self) -> list[int]:
        return list(self.field("pages"))

    @cached_property
    def tokens(self) -> Ints:
        start, end = self.segment.starts[self.slot : self.slot + 2]
        return self.segment.mapped(TOKENS, "token")[start : end - 1]

    @cached_property
    def terms(self) -> Hashes:
        return self.segment.mapped(VOCABULARY, "term_hash").take(self.tokens)

    def stems(self, language: str) -> Stems:
        if language != self.language:
            raise ValueError(f"{self.name} is stemmed as {self.language}, not as {language}")
        return self._stems

    @cached_property
    def content_words(self) -> Ints:
        return np.flatnonzero(self.segment.array(VOCABULARY, "is_content")[self.tokens])

    @cached_property
    def text(self) -> str:
        return str(self.segment.value(TEXTS, "text", self.slot))

    @property
    def starts(self) -> Ints:
        return self._offsets[0]

    @property
    def ends(self) -> Ints:
        return self._offsets[1]

    @cached_property
    def _stems(self) -> Stems:
        return Stems(
            self.segment.mapped(VOCABULARY, "stem_hash").take(self.tokens),
            self.segment.array(VOCABULARY, "is_content").take(self.tokens),
        )

    @cached_property
    def _offsets(self) -> tuple[Ints, Ints]:
        starts, ends = word_offsets(self.text)
        if len(starts) != len(self):
            raise DamageError(self.segment.path(TEXTS), f"{self.name} differs from its index")
        return starts, ends


class GivenDocument(Analysis):
    """A query, or a source that is in no warehouse."""

    doc_id, is_peer = None, False

    def __init__(
        self,
        text: str,
        name: str,
        author: str | None,
        pages: Sequence[int],
        language: str | None = None,
    ) -> None:
        super().__init__(text)
        self.name, self.author, self.pages = name, author, list(pages)
        self._language = language

    @cached_property
    def language(self) -> str:
        return self._language or detect_language(self.text)

    @cached_property
    def credit(self) -> Credit:
        return Credit(self)

    @cached_property
    def reference_lists(self) -> list[tuple[int, int]]:
        return reference_lists(self.text)


Source = StoredDocument | GivenDocument


def same_author(one: str | None, other: str | None) -> bool:
    """Names come from folders, patterns and tables, which may differ in case and encoding."""
    return bool(
        one and other and normalize("NFC", one).casefold() == normalize("NFC", other).casefold()
    )
