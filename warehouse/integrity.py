"""Hold every stored file to its checksum, and say what a damaged segment can still give back."""

import hashlib
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass
from typing import Any

from ..core.errors import DamageError
from .schema import DOCUMENTS, PROVENANCE, TEXTS, Table, digest
from .segment import Segment


@dataclass(frozen=True)
class Damage:
    segment: str
    faults: list[str]  # a line per file
    documents: list[str]  # names, as far as they can still be read
    lost_texts: list[str]  # the names of those whose text cannot be recovered
    lost_labels: bool  # the list of documents, with their authors and metadata, is damaged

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
        with segment.storage.stream(key) as file:
            checksum = hashlib.file_digest(file, "sha256").hexdigest()  # type: ignore[call-overload]
    except FileNotFoundError:
        return f"{written.name} is missing"
    return None if checksum == written.sha256 else f"{written.name} fails its checksum"
