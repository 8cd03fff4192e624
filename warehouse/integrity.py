"""Hold every stored file to its checksum, and say what a damaged segment can still give back."""

from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass
from typing import Any

from ..core.errors import DamageError
from .contents import Contents
from .history import files as history
from .manifest import FileEntry
from .schema import DOCUMENTS, PROVENANCE, TEXTS, Table, digest
from .segment import Segment

MANIFEST, HISTORY = "manifest", "history"
# A prime, so that runs at any steady interval meet every file.
_SCRUB_DAYS = 29
_SCRUB_SEGMENTS = 64  # of those in pages, the most that one run takes
_SCRUB_BYTES = 16_000_000  # up to this much, a run also takes the files that are due next


@dataclass(frozen=True)
class Damage:
    segment: str  # its id, or "manifest" or "history"
    faults: list[str]  # a line per file
    documents: list[str]  # names, as far as they can still be read
    lost_texts: list[str]  # the names of those whose text cannot be recovered
    lost_labels: bool  # the list of documents, with their authors and metadata, is damaged

    @classmethod
    def of_manifest(cls, fault: str) -> "Damage":
        return cls(MANIFEST, [fault], [], [], lost_labels=False)

    @property
    def is_lossless(self) -> bool:
        return not (self.lost_texts or self.lost_labels)


def inspect(segment: Segment) -> Damage | None:
    faults = {table.name: fault for table in segment.tables if (fault := _fault(segment, table))}
    if not faults:
        return None
    names, sound = set[str](), set[str]()
    for row, text in salvage(segment):
        names.add(row["name"])
        if text is not None:
            sound.add(row["name"])
    lost = sorted(names - sound)
    return Damage(
        segment.entry.id, [*faults.values()], sorted(names), lost, DOCUMENTS.name in faults
    )


def inspect_history(contents: Contents) -> list[Damage]:
    """Nothing else holds what it held, so it counts as lost labels."""
    faults = history.faults(contents.root, contents.manifest.history.files)
    return [Damage(HISTORY, [*faults.values()], [], [], lost_labels=True)] if faults else []


def scrub(contents: Contents, day: int) -> None:
    """Hold a day's share of the files to their checksums, so that a month of days covers all."""
    for segment in _paged_share(contents, day):
        for table in segment.tables:
            _require_sound(segment, table)
    for file in contents.manifest.history.files:
        if not _days_until_due(file, day):
            history.content_of(contents.root, file)
    files = []
    for segment in contents.loose:
        segment.check_sizes()
        files += [(segment, table) for table in segment.tables]

    def days_until_due(file: tuple[Segment, Table]) -> int:
        return _days_until_due(file[0].entry.files[file[1].name], day)

    left = _SCRUB_BYTES
    for segment, table in sorted(files, key=days_until_due):
        left -= segment.entry.files[table.name].bytes
        if left < 0 and days_until_due((segment, table)):
            return
        _require_sound(segment, table)


def _days_until_due(file: FileEntry, day: int) -> int:
    return (int(file.sha256[:8], 16) - day) % _SCRUB_DAYS


def _paged_share(contents: Contents, day: int) -> Iterator[Segment]:
    """Neighbours, so that few pages are read. Past some size, a round takes over a month."""
    total = sum(page.entry.totals.segments for page in contents.pages)
    share = min(-(-total // _SCRUB_DAYS), _SCRUB_SEGMENTS)
    first = share * (day % max(_SCRUB_DAYS, -(-total // _SCRUB_SEGMENTS)))
    for page in contents.pages:
        count = page.entry.totals.segments
        yield from map(page.segment, range(max(first, 0), min(first + share, count)))
        first -= count


def _require_sound(segment: Segment, table: Table) -> None:
    if fault := _fault(segment, table):
        raise DamageError(segment.path(table), fault)


def salvage(segment: Segment) -> Iterator[tuple[dict[str, Any], str | None]]:
    """Each document's row, with its text if that is sound. The texts' own names stand in for a
    damaged list, though they cannot tell which documents had been removed.
    """
    rows = []
    with suppress(DamageError):
        if _fault(segment, DOCUMENTS):
            names = segment.read(TEXTS, ["name"])["name"].to_pylist()
            rows = [{"slot": slot, "name": name} for slot, name in enumerate(names)]
        else:
            # Without its provenance, an archive or a collection is only read once more.
            is_sound = not (segment.has(PROVENANCE) and _fault(segment, PROVENANCE))
            rows = list(segment.documents()) if is_sound else segment.read(DOCUMENTS).to_pylist()
    for row in rows:
        try:
            text = segment.value(TEXTS, "text", row["slot"])
        except DamageError:
            yield row, None
        else:
            yield row, text if row.get("digest") in (None, digest(text)) else None


def _fault(segment: Segment, table: Table) -> str | None:
    key, written = segment.key(table), segment.entry.files[table.name]
    try:
        if (size := segment.storage.size(key)) != written.bytes:
            return f"{written.name} has {size:,} bytes, where {written.bytes:,} were written"
        checksum = segment.storage.checksum(key)
    except FileNotFoundError:
        return f"{written.name} is missing"
    return None if checksum == written.sha256 else f"{written.name} fails its checksum"
