"""Rebuild segments from their stored texts: to join them, or to bring them up to date."""

from collections.abc import Iterator, Sequence
from contextlib import closing
from dataclasses import fields
from functools import partial
from typing import Any

from ..core.errors import DamageError
from ..core.executors import Workers, map_in_order
from ..core.fields import Fields
from ..core.outline import sections_of
from ..warehouse.manifest import Extras, SegmentEntry, Totals
from ..warehouse.schema import TEXTS, digest, hand_in_of
from ..warehouse.segment import Segment
from ..warehouse.snapshot import latest_number
from ..warehouse.storage import Root
from ..warehouse.writer import Writer
from .document import Document
from .reading.options import Progress
from .version import analysis_version, require_analysis


def is_stale(totals: Totals, extras: Extras) -> bool:
    """Whether a query would now be analysed by other rules than some segments, or lack an index."""
    is_covered = all(own.covers(extras) for own in totals.extras)
    return totals.analyses != [analysis_version()] or not is_covered


def set_extras(
    writer: Writer, extras: Extras, jobs: Workers, progress: Progress | None = None
) -> None:
    """Add optional indexes from the stored texts. Queries use them once all segments have them."""
    while writer.manifest.extras != extras:
        if merge(writer, [], jobs, extras, progress):
            writer.commit(extras=extras)


def merge(
    writer: Writer,
    groups: Sequence[Sequence[SegmentEntry]],
    jobs: Workers,
    extras: Extras | None = None,
    progress: Progress | None = None,
) -> bool:
    """Replace each group by one segment, and each stale segment too. Say if all were replaced."""
    root, analysis, wanted = writer.root, analysis_version(), extras or writer.manifest.extras
    planned = {entry.id for group in groups for entry in group}
    found = writer.contents.where(partial(is_stale, extras=wanted))
    stale = [[segment.entry] for segment in found if segment.entry.id not in planned]

    def work(group: Sequence[SegmentEntry]) -> tuple[SegmentEntry, Sequence[SegmentEntry]]:
        require_analysis(analysis)
        segments = [Segment(root, entry) for entry in group]
        return rebuild(root, segments, wanted), group

    swapped, done, total = [], 0, sum(one.words for group in (*groups, *stale) for one in group)
    with closing(map_in_order(work, [*groups, *stale], jobs)) as merged:
        for entry, group in merged:
            swapped.append(writer.swap(group, [entry]))
            done += sum(one.words for one in group)
            if progress:
                progress(done, total)
    return all(swapped)


def rebuild(root: Root, segments: Sequence[Segment], extras: Extras) -> SegmentEntry:
    """Write the live documents of some segments as a new one under `root`."""
    return build_in(
        root, [document for segment in segments for document in _documents(segment)], extras
    )


def _documents(segment: Segment) -> Iterator[Document]:
    for row in segment.documents():
        text = segment.value(TEXTS, "text", row["slot"])
        # Damage must not be copied into a file with a fresh checksum.
        if digest(text) != row["digest"]:
            raise DamageError(segment.path(TEXTS), f"the text of {row['name']} has changed")
        yield document_of(row, text)


def document_of(row: dict[str, Any], text: str) -> Document:
    carried = {field.name: row[field.name] for field in fields(Document) if field.name in row}
    carried |= {
        "metadata": dict(row.get("metadata", ())),
        "hand_in": hand_in_of(row.get("hand_in")),
        "sections": sections_of(row.get("sections")),
        "fields": Fields(row.get("fields")),
    }
    return Document(**{**carried, "text": text})


def build_in(root: Root, documents: list[Document], extras: Extras) -> SegmentEntry:
    from .building.segment import build_segment  # numba is imported only if there is work

    latest_number(root)  # a worker that cannot see the warehouse must not write to its own disk
    return build_segment(root, documents, extras)
