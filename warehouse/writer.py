"""The writer: the one function that commits, and the changes that are made with it.

Each change is one commit, and is worked out anew if another writer comes first.
"""

from collections.abc import Callable, Collection, Iterable, Iterator, Mapping, Sequence
from contextlib import AbstractContextManager, contextmanager, nullcontext
from dataclasses import replace
from typing import Any

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from ..core.errors import ManifestError, WarehouseError
from .contents import Contents
from .draft import revise
from .erasure import Erased, Erasure
from .manifest import Extras, Manifest, SegmentEntry
from .recovery import committed, mark, marks, mend_own, own_key, rebuilt_manifest, write_own
from .schema import DOCUMENTS, doc_id
from .segment import Segment
from .snapshot import Snapshot, latest_number
from .storage import Root, storage

_SWEEP_EVERY = 64  # commits, so that a long run leaves no pile of manifests


def create(root: Root) -> None:
    """Make an empty warehouse in a new or empty place, unless there is one."""
    place = storage(root)
    # Asked first, so that the files of a warehouse made meanwhile are not taken for a user's.
    is_vacant = place.is_vacant()
    if place.numbers() or committed(root):
        return
    if not is_vacant:
        raise WarehouseError(
            f"{root} is not a warehouse, and holds other things. Name a new or empty folder."
        )
    with place.writing(wait=10):
        place.publish(Manifest(0))


@contextmanager
def writing(root: Root, wait: float = 0, thorough: bool = False) -> Iterator["Writer"]:
    """Be the warehouse's writer, after waiting up to some seconds for another to finish.

    A warehouse with pages is searched for debris only if `thorough`, or after a failure.
    """
    Snapshot(root).close()
    with storage(root).writing(wait):
        writer = Writer(root)
        thorough = thorough or not writer.manifest.pages
        if thorough or writer.manifest.number not in marks(root):
            # Behind an old manifest, the sweep would take segments for debris.
            Snapshot(root, thorough=True).close()
            writer.sweep(thorough=True)
            mend_own(writer.contents)
        try:
            yield writer
        except BaseException:
            thorough = True
            raise
        finally:
            writer.sweep(thorough)


def manifest_fault(root: Root, thorough: bool = True) -> str | None:
    try:
        Snapshot(root, thorough).close()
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
    contents: Contents

    def __init__(self, root: Root) -> None:
        self.root, self._commits = root, 0
        self._catch_up()

    @property
    def manifest(self) -> Manifest:
        return self.contents.manifest

    @property
    def segments(self) -> list[Segment]:
        return self.contents.segments

    def pin(self) -> AbstractContextManager[object]:
        """Keep the files of its present contents, whatever it commits meanwhile."""
        return storage(self.root).pin(self.manifest.number) or nullcontext()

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
        old, number = self.manifest, self.manifest.number + 1
        unmarked = (entry for entry in old.loose if not entry.commit)
        dropped = set(drop)
        new = {
            entry.id: replace(entry, commit=number)
            for entry in (*unmarked, *put)
            if entry.id not in dropped
        }
        loose, pages, replaced = self.contents.changed(list(new.values()), dropped)
        erased = old.erased if erased is None else erased
        manifest = Manifest(number, loose, extras or old.extras, erased, pages)
        if not storage(self.root).publish(manifest):
            self._catch_up()
            return False
        self.contents = Contents(self.root, manifest, self.contents)
        write_own(self.root, new.values(), map(own_key, replaced))
        mark(self.root, manifest)
        self._commits += 1
        if not self._commits % _SWEEP_EVERY:
            self.sweep(thorough=False)
        return True

    def add(self, entry: SegmentEntry) -> None:
        """Commit a new segment. Its documents replace any others of the same names."""
        names, ids = Segment(self.root, entry).read(DOCUMENTS, ["name", "doc_id"]).columns
        while True:
            put, drop = _revisions(self.contents.holding(np.array(ids)), names, {})
            if self.commit([*put, entry], drop):
                return

    def swap(self, old: Sequence[SegmentEntry], new: Sequence[SegmentEntry]) -> bool:
        """Replace segments by rebuilt ones, unless another writer has changed them meanwhile."""
        while all(map(self.contents.has, old)):
            if self.commit(new, [entry.id for entry in old]):
                return True
        return False

    def amend(
        self,
        removed: Collection[str],
        updated: Mapping[str, Mapping[str, Any]] = {},
        erasure: Erasure | None = None,
    ) -> None:
        """Remove some documents, and set fields of others, all by name.

        An erasure is noted in the same commit, so that no kill can part it from its removals.
        """
        ids = np.fromiter(map(doc_id, (*removed, *updated)), np.int64)
        gone = pa.chunked_array([removed], pa.string())
        while len(ids) or erasure:
            erased = self.manifest.erased.with_erasure(erasure) if erasure else None
            if self.commit(*_revisions(self.contents.holding(ids), gone, updated), erased=erased):
                return

    def set_erased(self, change: Callable[[Erased], Erased]) -> None:
        while (erased := change(self.manifest.erased)) != self.manifest.erased:
            self.commit(erased=erased)

    def sweep(self, thorough: bool) -> int:
        """Erase what nobody can need, and count the old files that readers may still pin."""
        return storage(self.root).sweep(thorough)

    def _catch_up(self) -> None:
        self.contents = Contents(self.root, storage(self.root).manifest(latest_number(self.root)))


def _revisions(
    segments: Iterable[Segment], gone: pa.ChunkedArray, updated: Mapping[str, Mapping[str, Any]]
) -> tuple[list[SegmentEntry], list[str]]:
    renewed = pa.array(list(updated), pa.string())
    put, drop = [], []
    for segment in segments:
        names = segment.read(DOCUMENTS, ["name"])["name"].combine_chunks()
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
