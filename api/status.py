"""What a warehouse holds."""

from dataclasses import dataclass
from typing import Self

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

    @classmethod
    def of(cls, root: Root) -> Self:
        with Snapshot(root) as snapshot:
            segments = snapshot.manifest.segments
        return cls(
            documents=sum(segment.documents for segment in segments),
            words=sum(segment.words for segment in segments),
            segments=len(segments),
            bytes=sum(file.bytes for segment in segments for file in segment.files.values()),
            chars=sum(segment.chars for segment in segments),
            languages=sorted({language for segment in segments for language in segment.languages}),
            format=min((segment.format for segment in segments), default=FORMAT),
            path=str(root),
        )


@dataclass(frozen=True)
class Compaction:
    segments_before: int
    segments: int
    pinned_files: int  # old files that a reader still holds; the next writer erases them
