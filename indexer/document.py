"""A document on its way into the warehouse."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from datetime import datetime
from typing import TYPE_CHECKING, Any, Self

from ..core.byline import Byline, HandIn
from ..core.errors import ResultWarning
from ..core.fields import NO_FIELDS
from ..core.imprint import Imprint
from ..core.outline import Section

if TYPE_CHECKING:  # a parser's process has no use for Arrow
    from ..warehouse.provenance import Provenance

AFTER_PAGES = "\f"  # on the last page, it opens the footnotes of all of them


def end_of_pages(text: str, pages: Sequence[int]) -> int:
    """Where the footnotes start, or else the text's end."""
    at = text.find(AFTER_PAGES, pages[-1]) if pages else -1
    return len(text) if at < 0 else at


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
    title: str | None = None
    url: str | None = None
    date: str | None = None
    sections: tuple[Section, ...] = ()  # those that its markup gives
    version: str | None = None  # of a record, as a string that sorts in the order of versions
    first_indexed_at: datetime | None = None  # of its name. The commit looks it up
    is_deleted: bool = False  # a tombstone: it removes the record of its name, and has no text
    fields: Mapping[str, Any] = NO_FIELDS  # a row's other columns, as they came
    is_record: bool = False  # a row that is named by its id, so a later one of that id corrects it
    fingerprint: str | None = None  # of the raw record that gave it, text and labels alike

    def with_changes(self, **changes: Any) -> Self:
        """As `dataclasses.replace`, which takes as long as to parse a row."""
        changed = object.__new__(type(self))
        vars(changed).update(vars(self), **changes)
        return changed

    @property
    def imprint(self) -> Imprint:
        """With what its labels say."""
        return Imprint(self.title, self.url, self.date).labelled(self.metadata)

    @property
    def byline(self) -> Byline:
        return Byline.of(self.author, self.hand_in)

    @property
    def authors(self) -> list[str]:
        return list(self.byline.authors)
