"""A checked quotation. docs/quotations.md explains each field."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import Literal

from ....core.wording import counted

Status = Literal["exact", "altered", "not-found"]
DifferenceKind = Literal["added", "left-out", "changed", "spelling", "apparatus"]

ONLY_THE_LIBRARY = (
    "Only the library was searched, not the web, so a quotation that was not found may well be "
    "true to a work, an edition or a translation that the library lacks."
)


@dataclass(frozen=True)
class Difference:
    """Offsets count code points. The side that lacks the words has an empty span."""

    kind: DifferenceKind
    query_start: int
    query_end: int
    source_start: int
    source_end: int
    query_text: str
    source_text: str
    doubtful: bool  # it may be a slip of typing or scanning, in either text

    @property
    def alters(self) -> bool:
        return self.kind not in ("spelling", "apparatus")

    def __str__(self) -> str:
        ours, theirs = (f"“{' '.join(t.split())}”" for t in (self.query_text, self.source_text))
        if self.kind == "spelling":
            return f"{ours} is spelled or scanned as {theirs} in the source"
        if self.kind == "apparatus":
            return f"passes over {theirs}, which seems to number a page, a verse or a note"
        said = {
            "added": f"adds {ours}",
            "left-out": f"leaves out {theirs}",
            "changed": f"has {ours} for {theirs}",
        }[self.kind]
        return f"{said} (perhaps a slip in the source's copy)" if self.doubtful else said


@dataclass(frozen=True)
class Quotation:
    query_start: int
    query_end: int
    status: Status
    source: str | None
    source_start: int | None
    source_end: int | None
    source_text: str | None
    query_text: str
    query_line: int
    query_page: int | None
    incidental: bool  # probably a title, a term, scare quotes or dialogue
    differences: list[Difference] = field(default_factory=list)
    source_line: int | None = None
    source_page: int | None = None
    secondhand: bool = False  # its source is a submission that quotes it too
    doc_id: int | None = None

    @property
    def needs_a_look(self) -> bool:
        return self.status != "exact" and not self.incidental


def tally(quotations: Sequence[Quotation]) -> str:
    """As in "3 quotations: 2 exact, 1 not found in the library"."""
    counts = Counter[str](one.status for one in quotations if not one.incidental)
    names = {"exact": "exact", "altered": "altered", "not-found": "not found in the library"}
    parts = [f"{counts[status]:,} {name}" for status, name in names.items() if counts[status]]
    total = counted(counts.total(), "quotation")
    return f"{total}: {', '.join(parts)}" if parts else total
