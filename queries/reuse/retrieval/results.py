"""A row of `sources`."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Any

from ....core.records import Added


@dataclass(frozen=True)
class Candidate:
    query: Added[str]
    rank: int
    source: str
    score: float
    doc_id: int
    fields: Added[Mapping[str, Any] | None] = field(default=None, hash=False)  # the source's
