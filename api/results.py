"""What a search returns. The fields are those of the JSON records; docs/findings.md has each."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from datetime import datetime
from typing import Any, Literal, Self

from ..core.wording import counted
from ..indexer.document import Document

Kind = Literal["verbatim", "edited", "summary"]


@dataclass(frozen=True)
class Candidate:
    query: str
    rank: int
    source: str
    score: float
    doc_id: int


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
class Piece(Place):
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


@dataclass(frozen=True)
class Match:
    """What the detector found in one source, whether or not a better source has the passage."""

    whole: Piece
    pieces: list[Piece]  # where it is cut at quotations; else empty
    source_chars: int


@dataclass(frozen=True)
class Passage(Piece):
    query_text: str
    also_in: list[Place]
    disguised: bool
    counted_words: int  # those that no better passage has counted already
    doc_id: int | None

    def kept_words(self) -> tuple[list[tuple[int, int]], list[tuple[int, int]]]:
        """The stretches of `query_text` and of `source_text` that the other one has too."""
        from ..queries.passages.word_diff import WordDiff

        both = WordDiff(self.query_text, self.source_text)
        return both.kept(0), both.kept(1)


@dataclass(frozen=True)
class Share:
    source: str
    share: float


@dataclass(frozen=True)
class LeftOut:
    reason: Literal["template", "references"]
    start: int
    end: int
    words: int


@dataclass(frozen=True)
class Searched:
    what: str
    documents: int
    words: int
    web: bool = False

    def __str__(self) -> str:
        documents = counted(self.documents, "document")
        return f"Searched {self.what}: {documents}, {self.words:,} words. The web was not searched."


@dataclass(frozen=True)
class Finding:
    query: str
    similarity: float
    similarity_unquoted: float
    passages: list[Passage]
    sources: list[Share]
    words: int  # the query's words, less those left out
    left_out: list[LeftOut]
    searched: Searched
    # For reports, and in no record: the query's text, the options that were given, every match
    # (best first), and the time of the search.
    text: str = field(repr=False, compare=False)
    settings: Mapping[str, object] = field(repr=False, compare=False)
    matches: list[Match] = field(repr=False, compare=False)
    searched_at: datetime = field(repr=False, compare=False)

    @classmethod
    def from_row(
        cls, query: Document, searched: str, settings: Mapping[str, object], row: dict[str, Any]
    ) -> Self:
        """From a row of the SQL macro `finding` or `comparison`."""
        matches = [
            Match(Piece(**one["whole"]), [Piece(**p) for p in one["pieces"]], one["source_chars"])
            for one in row["matches"]
        ]
        passages = [
            Passage(**{**passage, "also_in": [Place(**place) for place in passage["also_in"]]})
            for passage in row["passages"]
        ]
        return cls(
            query.name,
            row["similarity"],
            row["similarity_unquoted"],
            passages,
            [Share(**share) for share in row["sources"]],
            row["words"],
            [LeftOut(**span) for span in row["left_out"]],
            Searched(searched, **row["searched"]),
            query.text,
            settings,
            matches,
            datetime.now().astimezone(),
        )


@dataclass(frozen=True)
class Pair:
    a: str  # the first by name: nothing tells who took from whom
    b: str
    a_share: float  # of a's words, those that lie in passages shared with b
    b_share: float
    cluster: int  # from 1. Documents that a chain of pairs links are in one cluster
    same_author: bool
    quoted: bool  # all that they share is in quotation marks
    findings: list[Finding] = field(repr=False)  # a against b, b against a, or both


@dataclass(frozen=True)
class Template:
    """Text that most of the documents hold, and that therefore links none of them."""

    text: str
    words: int
    documents: int
    fills: list[str]  # the documents that hold little else, and so may be copies of each other


@dataclass(frozen=True)
class Pairing:
    pairs: list[Pair]  # largest share first
    templates: list[Template]
    searched: Searched
