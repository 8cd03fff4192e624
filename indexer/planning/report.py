"""The outcome of a run."""

from dataclasses import dataclass, field
from typing import NamedTuple


class Failure(NamedTuple):
    name: str
    cause: str


class DocumentWarning(NamedTuple):
    name: str
    kind: str
    message: str


@dataclass
class IndexReport:
    """What a run did, or with `dry_run` would do."""

    added: int = 0
    changed: int = 0
    unchanged: int = 0
    removed: int = 0
    relabelled: int = 0  # of the unchanged documents, those that took a new author or metadata
    failures: list[Failure] = field(default_factory=list)
    warnings: list[DocumentWarning] = field(default_factory=list)  # of the documents that it read
    notes: list[str] = field(default_factory=list)
    actions: list[tuple[str, str]] = field(default_factory=list)  # a verb and a document's name
    # Documents that were left out, and are named nowhere else.
    erased: int = 0  # since they are by people who were erased
    repeated: list[str] = field(default_factory=list)  # since another download has given them
    held_back: int = 0  # since they were removed, and their files still hold the same texts
    outdated: int = 0  # rows that lost to a greater version
    # The warehouse's, when the run ended. None in a dry run.
    commit: int | None = field(default=None, compare=False)

    @property
    def failed(self) -> int:
        return len(self.failures)
