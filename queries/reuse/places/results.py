"""The rows of `sources` and of `parallels`."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Any

from ....core.records import Added

UNLIKELY = 0.01  # an `expect` under this is more than chance


@dataclass(frozen=True)
class Candidate:
    query: Added[str]
    rank: int
    source: str
    score: float
    doc_id: int
    # These two are None if another method ranked it, and the default one finds no place in it.
    coverage: float | None = None  # the share of the query's words that it explains
    expect: float | None = None  # how many as good chance would give
    # Its best place, in code points. None too if no excerpts were asked for.
    source_start: int | None = None
    source_end: int | None = None
    excerpt: str | None = None
    title: str | None = None
    url: str | None = None
    date: str | None = None
    fields: Added[Mapping[str, Any] | None] = field(default=None, hash=False)  # the source's


@dataclass(frozen=True)
class Parallel:
    """One place for one sentence or line. Offsets count code points."""

    query: Added[str]
    query_start: int
    query_end: int
    rank: int
    source: str
    source_start: int  # of the first word that matches
    source_end: int
    score: float
    expect: float
    query_text: str
    source_text: str
    coverage: float
    doc_id: int
    before: str  # some of the source's words on each side
    after: str
