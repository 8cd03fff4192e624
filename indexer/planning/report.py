"""The outcome of a run."""

from dataclasses import dataclass, field
from typing import NamedTuple


class Failure(NamedTuple):
    name: str
    cause: str


@dataclass
class IndexReport:
    """What a run did, or with `dry_run` would do."""

    added: int = 0
    changed: int = 0
    unchanged: int = 0
    removed: int = 0
    relabelled: int = 0  # of the unchanged documents, those that took a new author or metadata
    failures: list[Failure] = field(default_factory=list)
    notes: list[str] = field(default_factory=list)
    actions: list[tuple[str, str]] = field(default_factory=list)  # a verb and a document's name

    @property
    def failed(self) -> int:
        return len(self.failures)
