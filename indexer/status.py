"""What a warehouse holds, and what a compaction did."""

from dataclasses import dataclass
from pathlib import Path
from typing import Self

from ..core.wording import counted
from ..warehouse.schema import FORMAT
from ..warehouse.snapshot import Snapshot
from ..warehouse.storage import Root


@dataclass(frozen=True)
class Status:
    documents: int
    words: int
    segments: int
    bytes: int
    chars: int
    languages: list[str]
    format: int
    path: str
    model: str | None  # of meaning
    noisy: bool
    commit: int = 0  # the latest
    committed_at: str | None = None  # in UTC. None until a warehouse of format 1 or 2 is written to
    changes_after: int = 0  # the view `changes` has every change of the commits after this one

    @classmethod
    def of(cls, root: Root) -> Self:
        with Snapshot(root) as snapshot:
            manifest = snapshot.manifest
        totals, extras = manifest.totals, manifest.extras
        return cls(
            documents=totals.documents,
            words=totals.words,
            segments=totals.segments,
            bytes=totals.bytes,
            chars=totals.chars,
            languages=totals.languages,
            format=min(totals.formats, default=FORMAT),
            path=str(root),
            model=extras.model,
            noisy=extras.noisy,
            commit=manifest.number,
            committed_at=manifest.history.committed_at,
            changes_after=manifest.history.horizon,
        )


def pinned_note(root: Root, files: int) -> str:
    held = f"{counted(files, 'old file')}, which may hold removed text"
    if isinstance(root, Path):
        return (
            f"A reader still pins {held}. Once it has closed, the next index, remove or compact "
            "erases them."
        )
    return (
        f"The bucket keeps {held}, for $ECHOLINE_KEEP_HOURS (24) in case of readers. The first "
        "writer after that erases them. To do it now, run `compact` with ECHOLINE_KEEP_HOURS=0."
    )


@dataclass(frozen=True)
class Compaction:
    segments_before: int
    segments: int
    pinned_files: int  # old files that a reader still holds; the next writer erases them
