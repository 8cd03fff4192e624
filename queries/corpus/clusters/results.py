"""What clustering the passages of a corpus gives."""

from dataclasses import dataclass


@dataclass(frozen=True, slots=True)
class ClusterPlace:
    cluster: int  # from 1, the one with the most documents first
    documents: int  # that hold the passage
    name: str
    start: int
    end: int
    text: str
    words: int
    date: str | None  # as the metadata has it
    first: bool | None  # whether no dated place is earlier. None if it has no date itself
