"""New lists of documents for the segments in which some are removed or relabelled."""

from collections.abc import Iterable, Mapping
from typing import Any, NamedTuple

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from .draft import revise
from .history.changes import SUBJECT
from .manifest import SegmentEntry
from .provenance import to_table
from .schema import DOCUMENTS
from .segment import Segment

_TOLD = [*SUBJECT, "first_indexed_at"]
_LABELS = ("author", "metadata", "title", "url", "date", "fields")
_SLOT = DOCUMENTS.schema.field("slot").type


class Revision(NamedTuple):
    put: list[SegmentEntry]
    drop: list[str]
    gone: pa.Table  # of the documents, what the history needs
    relabelled: pa.Table


def revision(
    segments: Iterable[Segment], gone: pa.ChunkedArray, updated: Mapping[str, Mapping[str, Any]]
) -> Revision:
    nothing = DOCUMENTS.schema.empty_table()
    put, drop, lost, relabelled = [], [], [nothing.select(_TOLD)], [nothing.select(_TOLD)]
    for segment in segments:
        old = segment.whole(DOCUMENTS)
        is_gone = pc.is_in(old["name"], gone)
        lost.append(old.select(_TOLD).filter(is_gone))
        if len(lost[-1]) == len(old):
            drop.append(segment.entry.id)
            continue
        updates = list(map(updated.get, old["name"].to_pylist())) if updated else []
        places = [at for at, update in enumerate(updates) if update]
        if not places and not len(lost[-1]):
            continue
        before = old.take(pa.array(places, pa.int64()))
        changes = [update for update in updates if update]
        new = _updated(before, changes)
        relabelled.append(new.select(_TOLD).filter(_is_relabelled(before, new)))
        slots = pa.chunked_array([*old["slot"].filter(is_gone).chunks, *new["slot"].chunks], _SLOT)
        listed, origins = (
            table.filter(pc.invert(pc.is_in(table["slot"], slots)))
            for table in (old, segment.origins())
        )
        if places:
            listed = pa.concat_tables([listed, new]).sort_by("slot")
            given = (change["provenance"] for change in changes)
            by_slot = dict(zip(new["slot"].to_pylist(), given, strict=True))
            origins = pa.concat_tables([origins, to_table(by_slot)]).sort_by("slot")  # it is stable
        put.append(revise(segment.root, segment.entry, listed, origins))
    return Revision(put, drop, pa.concat_tables(lost), pa.concat_tables(relabelled))


def _updated(rows: pa.Table, changes: list[Mapping[str, Any]]) -> pa.Table:
    """A column at a time, since a new dump changes the path of every page, and little else."""
    for name in {name for change in changes for name in change} & {*rows.column_names}:
        field = rows.schema.field(name)
        given = [change[name] for change in changes if name in change]
        is_given = np.array([name in change for change in changes])
        both = pa.chunked_array([*rows[name].chunks, pa.array(given, field.type)])
        picks = np.where(is_given, len(rows) + is_given.cumsum() - 1, np.arange(len(rows)))
        rows = rows.set_column(rows.schema.get_field_index(name), field, both.take(picks))
    return rows


def _is_relabelled(before: pa.Table, after: pa.Table) -> pa.Array:
    differs = np.zeros(len(before), bool)
    for name in _LABELS:
        if not before[name].equals(after[name]):
            pairs = zip(before[name].to_pylist(), after[name].to_pylist(), strict=True)
            differs |= [_differ(name, *pair) for pair in pairs]
    return pa.array(differs)


def _differ(column: str, old: Any, new: Any) -> bool:
    if column == "fields":  # an older format only lacked them
        return old not in (None, new)
    return dict(old) != dict(new) if column == "metadata" else bool(old != new)
