"""A document on its way into the warehouse."""

from dataclasses import dataclass, field
from datetime import datetime
from typing import TYPE_CHECKING

if TYPE_CHECKING:  # a parser's process has no use for Arrow
    from ..warehouse.provenance import Provenance


@dataclass(frozen=True)
class Document:
    name: str
    text: str
    path: str | None = (
        None  # the file that it was read from, with links resolved, and its place in it
    )
    pages: list[int] = field(default_factory=list)  # the offset at which each page starts
    language: str | None = None  # None: detect it
    author: str | None = None
    metadata: dict[str, str] = field(default_factory=dict)
    stamp: str | None = None  # the size and times of its own file, when that was read
    indexed_at: datetime | None = None  # None: now. A merge keeps the original time
    provenance: "Provenance" = ()
