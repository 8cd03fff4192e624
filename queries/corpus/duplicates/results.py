"""What looking for near-duplicates gives."""

from dataclasses import dataclass


@dataclass(frozen=True, slots=True)
class Duplicate:
    name: str
    keep: bool
    duplicate_of: str | None  # a document that is kept
    share: float | None  # of this one's words, those that stand in runs which that one has too
    doc_id: int
