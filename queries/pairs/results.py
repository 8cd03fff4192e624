"""What holding every document against every other gives."""

from dataclasses import dataclass, field

from ...core.errors import ResultWarning
from ..passages.results import Finding, Searched


@dataclass(frozen=True)
class Pair:
    a: str  # the first by name: nothing tells who took from whom
    b: str
    a_share: float  # of a's words, those that lie in passages shared with b
    b_share: float
    cluster: int  # from 1. Documents that a chain of pairs links are in one cluster
    same_author: bool
    quoted: bool  # all that they share is in quotation marks
    findings: list[Finding] = field(repr=False)  # a against b and b against a, if it has a passage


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
    warnings: list[ResultWarning]
