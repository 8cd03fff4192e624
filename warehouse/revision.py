"""New lists of documents for the segments in which some are removed or relabelled."""

from collections.abc import Iterable, Mapping
from typing import Any, NamedTuple

import pyarrow as pa
import pyarrow.compute as pc

from .draft import revise
from .history.changes import SUBJECT
from .manifest import SegmentEntry
from .provenance import to_table
from .schema import DOCUMENTS
from .segment import Segment

_TOLD = [*SUBJECT, "first_indexed_at"]
_LABELS = ("author", "metadata", "title", "url", "date")


class Revision(NamedTuple):
    put: list[SegmentEntry]
    drop: list[str]
    gone: pa.Table  # of the documents, what the history needs
    relabelled: pa.Table


def revision(
    segments: Iterable[Segment], gone: pa.ChunkedArray, updated: Mapping[str, Mapping[str, Any]]
) -> Revision:
    renewed, nothing = pa.array(list(updated), pa.string()), DOCUMENTS.schema.empty_table()
    put, drop, lost, relabelled = [], [], [nothing.select(_TOLD)], [nothing.select(_TOLD)]
    for segment in segments:
        old = segment.read(DOCUMENTS).cast(DOCUMENTS.schema)
        is_gone, is_renewed = pc.is_in(old["name"], gone), pc.is_in(old["name"], renewed)
        is_touched = pc.or_(is_gone, is_renewed)
        lost.append(old.select(_TOLD).filter(is_gone))
        if len(lost[-1]) == len(old):
            drop.append(segment.entry.id)
        elif pc.any(is_touched).as_py():
            before = old.filter(is_renewed).to_pylist()
            rows = [{**row, **updated[row["name"]]} for row in before]
            new = pa.Table.from_pylist(rows, DOCUMENTS.schema)
            differs = [
                _labels(one) != _labels(other) or one["fields"] not in (None, other["fields"])
                for one, other in zip(before, new.to_pylist(), strict=True)
            ]
            relabelled.append(new.select(_TOLD).filter(pa.array(differs, pa.bool_())))
            origins, slots = segment.origins(), old["slot"].filter(is_touched)
            listed = old.filter(pc.invert(is_touched))
            origins = origins.filter(pc.invert(pc.is_in(origins["slot"], slots)))
            if rows:
                listed = pa.concat_tables([listed, new]).sort_by("slot")
                given = to_table({row["slot"]: row["provenance"] for row in rows})
                origins = pa.concat_tables([origins, given]).sort_by("slot")  # which is stable
            put.append(revise(segment.root, segment.entry, listed, origins))
    return Revision(put, drop, pa.concat_tables(lost), pa.concat_tables(relabelled))


def _labels(row: Mapping[str, Any]) -> list[object]:
    return [dict(row[name]) if name == "metadata" else row.get(name) for name in _LABELS]
