"""A document on its way into the warehouse."""

from dataclasses import dataclass, field
from datetime import datetime
from typing import TYPE_CHECKING

from ..core.byline import Byline, HandIn
from ..core.errors import ResultWarning

if TYPE_CHECKING:  # a parser's process has no use for Arrow
    from ..warehouse.provenance import Provenance

AFTER_PAGES = "\f"  # on the last page, it opens the footnotes of all of them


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
    stamp: str | None = None  # the size and times of its own file, and its reader
    indexed_at: datetime | None = None  # None: now. A merge keeps the original time
    provenance: "Provenance" = ()
    warnings: tuple[ResultWarning, ...] = ()  # of what its reader left out; they are not stored
    reader: str = ""  # its format, and the version of the reader
    hand_in: HandIn | None = None  # if it is from a learning platform's export

    @property
    def byline(self) -> Byline:
        return Byline.of(self.author, self.hand_in)

    @property
    def authors(self) -> list[str]:
        return list(self.byline.authors)
