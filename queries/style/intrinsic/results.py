"""Changes of style within one text. docs/intrinsic.md explains each field."""

from dataclasses import dataclass, field
from typing import Literal, NamedTuple

from ....core.records import Added
from ...reuse.passages.results import LeftOut


class CurvePoint(NamedTuple):
    at_char: int
    value: float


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
    kind: Added[Literal["style"]] = "style"
    source: Added[None] = None
    source_start: Added[None] = None
    source_end: Added[None] = None
    also_in: Added[tuple[()]] = ()


@dataclass(frozen=True)
class StyleFinding:
    query: Added[str]
    method: Added[str]
    judged: bool
    note: str  # how to read the result, or why there is none
    similarity: Added[float]  # the share of the words that lie in a passage
    similarity_unquoted: Added[float]
    passages: list[StylePassage]
    words: int  # the query's words, less those left out
    left_out: list[LeftOut]
    level: float | None  # the height of the curve at which a passage is reported
    # For reports, and in no record: the style curve, and the query's text.
    curve: list[CurvePoint] = field(repr=False)
    text: Added[str] = field(repr=False, compare=False)
    sources: Added[tuple[()]] = ()
