"""The writer: the one function that commits, and the changes that are made with it.

Each change is one commit, and is worked out anew if another writer comes first.
"""

from collections.abc import Callable, Collection, Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import replace
from typing import Any

import pyarrow as pa
import pyarrow.compute as pc

from ..core.errors import ManifestError, WarehouseError
from .draft import revise
from .erasure import Erased
from .manifest import Extras, Manifest, SegmentEntry
from .recovery import (
    mend_own,
    own_key,
    own_manifests,
    rebuilt_manifest,
    write_own,
)
from .schema import DOCUMENTS
from .segment import Segment
from .snapshot import Snapshot, latest_number
from .storage import Root, storage


def create(root: Root) -> None:
    """Make an empty warehouse in a new or empty place, unless there is one."""
    place = storage(root)
    # Asked first, so that the files of a warehouse made meanwhile are not taken for a user's.
    is_vacant = place.is_vacant()
    if place.numbers() or own_manifests(root):
        return
    if not is_vacant:
        raise WarehouseError(
            f"{root} is not a warehouse, and holds other things. Name a new or empty folder."
        )
    with place.writing(wait=10):
        place.publish(Manifest(0))


@contextmanager
def writing(root: Root, wait: float = 0) -> Iterator["Writer"]:
    """Be the warehouse's writer, after waiting up to some seconds for another to finish."""
    Snapshot(root).close()  # behind an old manifest, the sweep would take segments for debris
    with storage(root).writing(wait):
        writer = Writer(root)
        writer.sweep()
        mend_own(root, writer.manifest)
        try:
            yield writer
        finally:
            writer.sweep()


def manifest_fault(root: Root) -> str | None:
    try:
        Snapshot(root).close()
    except ManifestError as error:
        return error.fault
    return None


def recover(root: Root, wait: float, accept_loss: bool) -> str | None:
    """Make a damaged or lost manifest anew, and say what was wrong."""
    if not manifest_fault(root):
        return None
    with storage(root).writing(wait):
        if fault := manifest_fault(root):
            storage(root).publish(rebuilt_manifest(root, accept_loss))
        return fault


class Writer:
    manifest: Manifest
    segments: list[Segment]

    def __init__(self, root: Root) -> None:
        self.root = root
        self._catch_up()

    def commit(
        self,
        put: Iterable[SegmentEntry] = (),
        drop: Iterable[str] = (),
        extras: Extras | None = None,
        erased: Erased | None = None,
    ) -> bool:
        """Publish the next manifest, with some segments new or revised and others gone.

        This is the only step that readers can see. If another writer came first, as can happen on
        S3, it gives False and moves on to that writer's commit, for the caller to think again.
        """
        segments = {segment.entry.id: segment for segment in self.segments}
        number = self.manifest.number + 1
        unmarked = (entry for entry in self.manifest.segments if not entry.commit)
        new = [replace(entry, commit=number) for entry in (*unmarked, *put)]
        segments.update({entry.id: Segment(self.root, entry) for entry in new})
        for segment_id in drop:
            del segments[segment_id]
        entries, old = tuple(s.entry for s in segments.values()), self.manifest
        manifest = Manifest(number, entries, extras or old.extras, erased or old.erased)
        if not storage(self.root).publish(manifest):
            self._catch_up()
            return False
        stale = {*map(own_key, self.manifest.segments)} - {*map(own_key, manifest.segments)}
        self.manifest, self.segments = manifest, list(segments.values())
        write_own(self.root, (one for one in manifest.segments if one.commit == number), stale)
        return True

    def add(self, entry: SegmentEntry) -> None:
        """Commit a new segment. Its documents replace any others of the same names."""
        names = Segment(self.root, entry).column(DOCUMENTS, "name").to_pylist()
        while True:
            put, drop = self._revisions(names, {})
            if self.commit([*put, entry], drop):
                return

    def swap(self, old: Sequence[SegmentEntry], new: Sequence[SegmentEntry]) -> bool:
        """Replace segments by rebuilt ones, unless another writer has changed them meanwhile."""
        while all(entry in self.manifest.segments for entry in old):
            if self.commit(new, [entry.id for entry in old]):
                return True
        return False

    def amend(
        self, removed: Collection[str], updated: Mapping[str, Mapping[str, Any]] = {}
    ) -> None:
        """Remove some documents, and set fields of others, all by name."""
        while (removed or updated) and not self.commit(*self._revisions(removed, updated)):
            pass

    def set_erased(self, change: Callable[[Erased], Erased]) -> None:
        while (erased := change(self.manifest.erased)) != self.manifest.erased:
            self.commit(erased=erased)

    def sweep(self) -> int:
        """Erase what nobody can need, and count the old files that readers may still pin."""
        return storage(self.root).sweep()

    def _catch_up(self) -> None:
        self.manifest = storage(self.root).manifest(latest_number(self.root))
        self.segments = [Segment(self.root, entry) for entry in self.manifest.segments]

    def _revisions(
        self, removed: Collection[str], updated: Mapping[str, Mapping[str, Any]]
    ) -> tuple[list[SegmentEntry], list[str]]:
        gone, renewed = pa.array(removed, pa.string()), pa.array(list(updated), pa.string())
        put, drop = [], []
        for segment in self.segments:
            names = segment.column(DOCUMENTS, "name")
            is_gone, is_renewed = pc.is_in(names, gone), pc.is_in(names, renewed)
            if is_gone.true_count == len(names):
                drop.append(segment.entry.id)
            elif is_gone.true_count or is_renewed.true_count:
                old = segment.read(DOCUMENTS)
                rows = [
                    {**row, **updated[row["name"]]} for row in old.filter(is_renewed).to_pylist()
                ]
                kept = old.filter(pc.invert(pc.or_(is_gone, is_renewed)))
                new = pa.concat_tables([kept, pa.Table.from_pylist(rows, old.schema)])
                by_slot = segment.provenance() | {row["slot"]: row["provenance"] for row in rows}
                for slot in old["slot"].filter(is_gone).to_pylist():
                    by_slot.pop(slot, None)
                listed = new.sort_by("slot").cast(DOCUMENTS.schema)
                put.append(revise(segment.root, segment.entry, listed, by_slot))
        return put, drop
