"""A row of `sources`."""

from dataclasses import dataclass

from ....core.records import Added


@dataclass(frozen=True)
class Candidate:
    query: Added[str]
    rank: int
    source: str
    score: float
    doc_id: int
