"""A finding and its parts. docs/findings.md explains each field."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from datetime import datetime
from typing import Literal

from ...core.errors import ResultWarning
from ...core.records import Added
from ...core.wording import counted
from ..meaning.results import SentencePair

Kind = Literal["verbatim", "edited", "summary", "rewritten", "translated"]


@dataclass(frozen=True)
class Place:
    """Where some text stands in the query and in one source, in code points."""

    query_start: int
    query_end: int
    source: str
    source_start: int
    source_end: int
    kind: Kind
    score: float


@dataclass(frozen=True)
class Excerpt(Place):
    """What is known of a passage apart from the other passages."""

    quoted: bool
    cited: bool
    same_author: bool
    disguises: list[str]
    first_word: int
    words: int
    query_line: int
    source_line: int
    query_page: int | None
    source_page: int | None
    source_text: str
    # Of a passage that is rewritten or translated.
    query_language: str | None
    source_language: str | None
    sentences: list[SentencePair]


@dataclass(frozen=True)
class DescribedMatch:
    """What the detector found in one source, whether or not a better source has the passage."""

    whole: Excerpt
    pieces: list[Excerpt]  # where it is cut at quotations; else empty
    source_chars: int


@dataclass(frozen=True)
class Passage(Excerpt):
    query_text: str
    also_in: list[Place]
    disguised: bool
    counted_words: int  # those that no better passage has counted already
    doc_id: int | None

    def kept_words(self) -> tuple[list[tuple[int, int]], list[tuple[int, int]]]:
        """The stretches of `query_text` and of `source_text` that the other one has too."""
        if self.sentences:
            words = [one for sentence in self.sentences for one in sentence.words]
            here, there = self.query_start, self.source_start
            return (
                sorted({(one.query_start - here, one.query_end - here) for one in words}),
                sorted({(one.source_start - there, one.source_end - there) for one in words}),
            )
        from .word_diff import WordDiff  # it loads numba

        both = WordDiff(self.query_text, self.source_text)
        return both.kept(0), both.kept(1)


@dataclass(frozen=True)
class Share:
    source: str
    share: float


@dataclass(frozen=True)
class LeftOut:
    reason: Literal["template", "references", "table"]
    start: int
    end: int
    words: int


@dataclass(frozen=True)
class Searched:
    what: Added[str]
    documents: int
    words: int
    meaning: bool = False  # whether translations and free rewording were searched
    web: Added[bool] = False

    def __str__(self) -> str:
        documents = counted(self.documents, "document")
        size = f"Searched {self.what}: {documents}, {self.words:,} words."
        return f"{size} {self.omissions}"

    @property
    def omissions(self) -> str:
        changed = " Nor were translations and free rewording, which need --meaning."
        return "The web was not searched." + changed * (not self.meaning)


@dataclass(frozen=True)
class Finding:
    query: Added[str]
    similarity: Added[float]
    similarity_unquoted: Added[float]
    passages: list[Passage]
    sources: Added[list[Share]]
    words: int  # the query's words, less those left out
    left_out: list[LeftOut]
    searched: Searched
    warnings: list[ResultWarning]
    # For reports, and in no record: the query's text, the options that were given, every match
    # (best first), and the time of the search.
    text: Added[str] = field(repr=False, compare=False)
    settings: Added[Mapping[str, object]] = field(repr=False, compare=False)
    matches: list[DescribedMatch] = field(repr=False, compare=False)
    searched_at: Added[datetime] = field(
        repr=False, compare=False, default_factory=lambda: datetime.now().astimezone()
    )
