"""Changes of style within one text. docs/intrinsic.md has each field."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from typing import Literal

from ..core.executors import map_in_order
from .options import Query, as_document
from .standalone import standalone_session


@dataclass(frozen=True)
class StylePassage:
    query_start: int
    query_end: int
    score: float  # the highest point of the style curve in it
    quoted: bool
    cited: bool
    words: int
    query_line: int
    query_page: int | None
    frequent_words: list[str]  # far commoner here than in the rest
    missing_words: list[str]  # common in the rest, and absent here
    query_text: str
    # So that it reads as a passage of any other finding.
    kind: Literal["style"] = "style"
    source: None = None
    source_start: None = None
    source_end: None = None
    also_in: tuple[()] = ()


@dataclass(frozen=True)
class Unjudged:
    reason: Literal["references", "table"]
    start: int
    end: int
    words: int


@dataclass(frozen=True)
class StyleFinding:
    query: str
    method: str
    judged: bool
    note: str  # how to read the result, or why there is none
    similarity: float  # the share of the words that lie in a passage
    similarity_unquoted: float
    passages: list[StylePassage]
    words: int  # the query's words, less those left out
    left_out: list[Unjudged]
    level: float | None  # the height of the curve at which a passage is reported
    # For reports, and in no record: the style curve as (character, value), and the query's text.
    curve: list[tuple[int, float]] = field(repr=False)
    text: str = field(repr=False, compare=False)
    sources: tuple[()] = ()


def intrinsic(
    query: Query, *, method: str = "interruption", threshold: float | None = None
) -> StyleFinding:
    """The passages of a text that are in another style than the rest: a reason to look, no more."""
    document = as_document(query, "query")
    given = {name: getattr(document, name) for name in ("text", "pages", "language")}
    (row,) = standalone_session().records(
        "FROM style_finding($text, $method, $threshold, $pages, $language)",
        {**given, "method": method, "threshold": threshold},
    )
    row["passages"] = [StylePassage(**passage) for passage in row["passages"]]
    row["left_out"] = [Unjudged(**span) for span in row["left_out"]]
    row["curve"] = [(point["at_char"], point["value"]) for point in row["curve"]]
    return StyleFinding(document.name, method, text=document.text, **row)


def intrinsic_many(
    queries: Iterable[Query],
    *,
    method: str = "interruption",
    threshold: float | None = None,
    jobs: int | None = None,
) -> Iterator[StyleFinding]:
    """A finding per text, in order."""
    standalone_session()  # before the threads, which would each open one
    return map_in_order(
        lambda query: intrinsic(query, method=method, threshold=threshold), queries, jobs, backlog=2
    )
