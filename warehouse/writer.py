"""The writer: the one function that commits, and the changes that are made with it.

Each change is one commit, and is worked out anew if another writer comes first.
"""

from collections.abc import Callable, Collection, Iterable, Iterator, Mapping, Sequence
from contextlib import AbstractContextManager, contextmanager, nullcontext, suppress
from dataclasses import replace
from datetime import UTC, datetime
from typing import Any

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from ..core.errors import DamageError, ManifestError, WarehouseError
from .contents import Contents
from .draft import revise
from .erasure import Erased, Erasure
from .history import changes, files
from .history.tombstones import Tombstone, Tombstones
from .manifest import Extras, History, Ledger, Manifest, SegmentEntry
from .recovery import committed, mark, marks, mend_own, own_key, rebuilt_manifest, write_own
from .revision import revision
from .schema import DOCUMENTS, FORMAT, PROVENANCE, doc_id
from .segment import Segment
from .snapshot import Snapshot, latest_number
from .storage import Root, storage
from .storage.base import history_key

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
        self.was_overtaken = False  # by another writer's commit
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
        history: History | None = None,
        ledger: Ledger | None = None,
    ) -> bool:
        """Publish the next manifest, with some segments new or revised and others gone.

        This is the only step that readers can see. If another writer came first, as can happen on
        S3, it gives False and moves on to that writer's commit, for the caller to think again.
        The ledger is void after a commit that does not vouch for it.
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
        if not history or history.committed_at == old.history.committed_at:
            history = self._logged(history or old.history)
        manifest = Manifest(
            number, loose, extras or old.extras, erased, pages, history, ledger or {}
        )
        if not storage(self.root).publish(manifest):
            self.was_overtaken = True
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
        new = (segment := Segment(self.root, entry)).read(DOCUMENTS)
        ids = np.array(new["doc_id"])
        while True:
            old, tombstones = (
                revision(self.contents.holding(ids), new["name"], {}),
                self._tombstones,
            )
            back = tombstones.rows.filter(np.isin(tombstones.ids, ids))
            lifted = tombstones.after(new.filter(np.isin(ids, back["doc_id"])))
            is_known = np.isin(ids, old.gone["doc_id"])
            subjects = new.select(changes.SUBJECT)
            history = self._logged(
                replace(self.manifest.history, tombstones=lifted),
                changes.of("added", subjects.filter(~is_known)),
                changes.of("changed", subjects.filter(is_known)),
            )
            dated = _with_first_times(segment, new, [old.gone, back])
            if self.commit([*old.put, dated], old.drop, history=history):
                break
        for table in (DOCUMENTS, PROVENANCE) if dated is not entry else ():
            if segment.has(table):  # no manifest has listed it, so no sweep would look for it
                storage(self.root).erase(segment.key(table))

    def swap(
        self, old: Sequence[SegmentEntry], new: Sequence[SegmentEntry], is_repair: bool = False
    ) -> bool:
        """Replace segments by rebuilt ones, unless another writer has changed them meanwhile."""
        while all(map(self.contents.has, old)):
            history, ledger = None, self.manifest.ledger
            if is_repair:  # which may lose documents, or find some
                history, ledger = replace(self._logged(self.manifest.history), is_in_step=False), {}
            if self.commit(new, [entry.id for entry in old], history=history, ledger=ledger):
                return True
        return False

    def amend(
        self,
        removed: Collection[str],
        updated: Mapping[str, Mapping[str, Any]] = {},
        tombstones: Mapping[int, Tombstone | None] = {},
        erasure: Erasure | None = None,
        ledger: Ledger | None = None,
    ) -> None:
        """Remove some documents, and set fields of others, all by name.

        Tombstones and an erasure are in the same commit, so no kill can part them from removals.
        """
        ids = np.fromiter(map(doc_id, (*removed, *updated)), np.int64)
        gone = pa.chunked_array([removed], pa.string())
        while (
            len(ids) or tombstones or erasure or self._vouched(ledger) not in (None, self._ledger)
        ):
            old = revision(self.contents.holding(ids), gone, updated)
            firsts = old.gone.select(["doc_id", "first_indexed_at"]).to_pydict().values()
            dated = {
                key: one._replace(first_indexed_at=first)
                for key, first in zip(*firsts, strict=True)
                if (one := tombstones.get(key))
            }
            file = self._tombstones.changed({**tombstones, **dated})
            history = replace(self.manifest.history, tombstones=file)
            rows, erased = [changes.of("relabelled", old.relabelled)], None
            if erasure:
                erased = self.manifest.erased.with_erasure(erasure)
                live = np.setdiff1d(self.contents.doc_ids, old.gone["doc_id"])
                before = self._logged(history, *rows)
                purged, removals = changes.without(self.root, before, erasure, live)
                history = self._logged(purged, removals)
                written = {*before.files, *purged.files}
                for unused in written - {*history.files, *self.manifest.history.files}:
                    storage(self.root).erase(history_key(unused.name))
            else:
                history = self._logged(history, *rows, changes.of("removed", old.gone))
            if self.commit(old.put, old.drop, None, erased, history, self._vouched(ledger)):
                return

    def compact_history(self) -> None:
        while (old := self.manifest.history) != (new := changes.compacted(self.root, old, _now())):
            if self.commit(history=new, ledger=self._ledger):
                return

    def mend_history(self, accept_loss: bool) -> None:
        """Give up its damaged files if that is allowed, and log what a repair has changed."""
        while True:
            history = self.manifest.history
            if lost := files.faults(self.root, history.files):
                if not accept_loss:
                    return
                parts = tuple(part for part in history.changes if part.file not in lost)
                if parts != history.changes:
                    number = self.manifest.number
                    history = replace(history, changes=parts, horizon=number, is_in_step=False)
                if history.tombstones in lost:
                    history = replace(history, tombstones=None)
            elif history.is_in_step or self.manifest.totals.is_old:
                return
            if self.commit(history=history):
                return

    def set_erased(self, change: Callable[[Erased], Erased]) -> None:
        while (erased := change(self.manifest.erased)) != self.manifest.erased:
            self.commit(erased=erased)

    def sweep(self, thorough: bool) -> int:
        """Erase what nobody can need, and count the old files that readers may still pin."""
        return storage(self.root).sweep(thorough)

    def _catch_up(self) -> None:
        self.contents = Contents(self.root, storage(self.root).manifest(latest_number(self.root)))

    @property
    def _tombstones(self) -> Tombstones:
        return self.contents.tombstones

    @property
    def _ledger(self) -> Ledger:
        return self.manifest.ledger

    def _vouched(self, ledger: Ledger | None) -> Ledger | None:
        """A run knows nothing of what another writer has done to the documents of its files."""
        return None if self.was_overtaken else ledger

    def _logged(self, history: History, *rows: pa.Table) -> History:
        """For the next commit: with its time and its changes, after any that the log has missed."""
        now, number = _now(), self.manifest.number + 1
        with suppress(DamageError):  # which must not stop the commit that mends it
            if not history.is_in_step and all(map(_is_current, self.segments)):
                lists = (one.read(DOCUMENTS, changes.SUBJECT) for one in self.segments)
                missed = changes.missing(self.root, history, lists)
                history, rows = replace(history, is_in_step=True), (missed, *rows)
        history = changes.appended(self.root, history, changes.joined(rows), number, now)
        return replace(history, committed_at=now.isoformat(timespec="microseconds") + "Z")


def _is_current(segment: Segment) -> bool:
    return segment.entry.format == FORMAT or bool(segment.upgraded)


def _now() -> datetime:
    return datetime.now(UTC).replace(tzinfo=None)


def _with_first_times(segment: Segment, listed: pa.Table, earlier: list[pa.Table]) -> SegmentEntry:
    """A name that has been here before keeps the time when it first came."""
    column = "first_indexed_at"
    known = pa.concat_tables(one.select(["doc_id", column]) for one in earlier).drop_null()
    if not len(known):
        return segment.entry
    firsts = known[column].take(pc.index_in(listed["doc_id"], known["doc_id"]))
    at = listed.schema.get_field_index(column)
    listed = listed.set_column(at, column, pc.coalesce(firsts, listed[column]))
    return revise(segment.root, segment.entry, listed.cast(DOCUMENTS.schema), segment.origins())
