"""Hand each query the current snapshot, and keep that pinned until the last such query ends."""

import logging
from collections.abc import Callable, Iterator, Sequence
from contextlib import ExitStack, contextmanager
from dataclasses import dataclass
from pathlib import Path
from threading import RLock
from typing import TYPE_CHECKING

from ...core.scratch import Scratch
from ...indexer.merging import is_stale, rebuild
from ...indexer.migration import upgrade
from ...warehouse.manifest import Extras, Manifest, Totals
from ...warehouse.segment import Segment
from ...warehouse.snapshot import Snapshot, latest_number
from ...warehouse.storage import Root
from ...warehouse.writer import create
from .shards import LOCAL

if TYPE_CHECKING:
    from .searcher import Searcher


@dataclass
class _Pinned:
    searcher: "Searcher"
    resources: ExitStack
    manifest: Manifest
    holders: int = 1  # the queries, and the manager while it is the current one


class SearcherManager:
    def __init__(self, root: Root, scheduler: str | None = None) -> None:
        self._scheduler = scheduler
        self._root, self._lock, self._advancing = root, RLock(), RLock()
        self._current: _Pinned | None = None

    @contextmanager
    def acquire(self) -> Iterator["Searcher"]:
        """The first query after a `release` opens the latest commit."""
        with self._lock:
            pinned = self._current = self._current or self._open()
            pinned.holders += 1
        try:
            yield pinned.searcher
        finally:
            self._let_go(pinned)

    @property
    def manifest(self) -> Manifest:
        with self._lock, self.acquire():
            assert self._current
            return self._current.manifest

    def is_behind(self) -> bool:
        return self.manifest.number != latest_number(self._root)

    def advance(self) -> bool:
        """Move on to the latest commit, if a snapshot is open. No query waits meanwhile."""
        with self._advancing:
            if not (old := self._current):
                return False
            # A segment that has not changed keeps what was read from it.
            new = self._open([reader.segment for reader in old.searcher.readers])
            with self._lock:
                is_open = self._current is old
                self._current = new if is_open else self._current
            self._let_go(old if is_open else new)
            return is_open

    def release(self) -> None:
        """Give the current snapshot to no more queries."""
        with self._lock:
            pinned, self._current = self._current, None
        if pinned:
            self._let_go(pinned)

    def _let_go(self, pinned: _Pinned) -> None:
        with self._lock:
            pinned.holders -= 1
            if not pinned.holders:
                pinned.resources.close()

    def _open(self, known: Sequence[Segment] = ()) -> _Pinned:
        from .searcher import Searcher  # only queries need numba

        with ExitStack() as stack:
            snapshot = stack.enter_context(Snapshot(self._root))
            extras = snapshot.manifest.extras
            upgrade(snapshot.contents)
            same = {one.entry.id: one for one in known}
            stored = [
                kept if kept.entry == one.entry else one
                for one in snapshot.segments
                for kept in [same.get(one.entry.id, one)]
            ]
            shards = LOCAL
            if self._scheduler:
                from .cluster.shards import DaskShards  # its libraries are an extra

                shards = DaskShards(self._scheduler, {s.entry.id: s.entry.tokens for s in stored})
            elif isinstance(self._root, Path) and not snapshot.manifest.pages:
                # Among many, or far away, a missing file shows when it is first needed.
                for segment in stored:
                    segment.check_sizes()
            segments = (_searchable(one, extras, stack) for one in stored)
            log = [(self._root, part) for part in snapshot.manifest.history.changes]
            searcher = Searcher.of(segments, extras, shards, log)
            # Windows erases no file that is mapped, and a traceback may keep the searcher alive.
            stack.callback(searcher.forget)
            return _Pinned(searcher, stack.pop_all(), snapshot.manifest)


class SearcherView(SearcherManager):
    """Another manager's snapshots, each as a function makes it."""

    def __init__(self, whole: SearcherManager, view: Callable[["Searcher"], "Searcher"]) -> None:
        super().__init__(whole._root)
        self._whole, self._view = whole, view

    @contextmanager
    def acquire(self) -> Iterator["Searcher"]:
        with self._whole.acquire() as searcher:
            yield self._view(searcher)

    @property
    def manifest(self) -> Manifest:
        return self._whole.manifest

    def advance(self) -> bool:
        return self._whole.advance()


def _searchable(segment: Segment, extras: Extras, resources: ExitStack) -> Segment:
    """A segment that was analysed by other rules is analysed anew, for this snapshot only."""
    if not is_stale(Totals.of(segment.entry), extras):
        return segment
    logging.getLogger("echoline").warning(
        "Analysing a segment anew, since it was made with %s. "
        "Run `echoline compact` to do this once and for all.",
        segment.entry.analysis,
    )
    create(scratch := resources.enter_context(Scratch()) / "warehouse")
    return Segment(scratch, rebuild(scratch, [segment], extras))
