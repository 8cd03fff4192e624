"""Changes, each made in one commit, and worked out anew if another writer comes first."""

from collections.abc import Collection, Mapping, Sequence
from typing import Any

import pyarrow as pa
import pyarrow.compute as pc

from .draft import revise
from .manifest import SegmentEntry
from .schema import DOCUMENTS
from .segment import Segment
from .writer import Writer


def add(writer: Writer, entry: SegmentEntry) -> None:
    """Commit a new segment. Its documents replace any others of the same names."""
    names = Segment(writer.root, entry).column(DOCUMENTS, "name").to_pylist()
    while True:
        put, drop = _revisions(writer, names, {})
        if writer.commit([*put, entry], drop):
            return


def swap(writer: Writer, old: Sequence[SegmentEntry], new: Sequence[SegmentEntry]) -> bool:
    """Replace segments by rebuilt ones, unless another writer has changed them meanwhile."""
    while all(entry in writer.manifest.segments for entry in old):
        if writer.commit(new, [entry.id for entry in old]):
            return True
    return False


def amend(
    writer: Writer, removed: Collection[str], updated: Mapping[str, Mapping[str, Any]] = {}
) -> None:
    """Remove some documents, and set fields of others, all by name."""
    while (removed or updated) and not writer.commit(*_revisions(writer, removed, updated)):
        pass


def _revisions(
    writer: Writer, removed: Collection[str], updated: Mapping[str, Mapping[str, Any]]
) -> tuple[list[SegmentEntry], list[str]]:
    gone, renewed = pa.array(removed, pa.string()), pa.array(list(updated), pa.string())
    put, drop = [], []
    for segment in writer.segments:
        names = segment.column(DOCUMENTS, "name")
        is_gone, is_renewed = pc.is_in(names, gone), pc.is_in(names, renewed)
        if is_gone.true_count == len(names):
            drop.append(segment.entry.id)
        elif is_gone.true_count or is_renewed.true_count:
            old = segment.read(DOCUMENTS)
            rows = [{**row, **updated[row["name"]]} for row in old.filter(is_renewed).to_pylist()]
            kept = old.filter(pc.invert(pc.or_(is_gone, is_renewed)))
            new = pa.concat_tables([kept, pa.Table.from_pylist(rows, old.schema)])
            by_slot = segment.provenance() | {row["slot"]: row["provenance"] for row in rows}
            for slot in old["slot"].filter(is_gone).to_pylist():
                by_slot.pop(slot, None)
            listed = new.sort_by("slot").cast(DOCUMENTS.schema)
            put.append(revise(segment.root, segment.entry, listed, by_slot))
    return put, drop
