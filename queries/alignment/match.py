"""What the detector takes and gives. Positions count words, and ends are exclusive."""

from dataclasses import dataclass
from typing import Literal, NamedTuple

Kind = Literal["verbatim", "edited", "summary"]
Span = tuple[int, int]


class Box(NamedTuple):
    """A stretch of the query, and a stretch of the source."""

    query_start: int
    query_end: int
    source_start: int
    source_end: int

    @property
    def in_query(self) -> slice:
        return slice(self.query_start, self.query_end)

    @property
    def in_source(self) -> slice:
        return slice(self.source_start, self.source_end)


@dataclass(frozen=True)
class Match:
    """A passage of the query, and where in the source it comes from."""

    query_start: int
    query_end: int
    source_start: int
    source_end: int
    kind: Kind
    score: float  # the evidence for reuse, in nats
