"""A pinned snapshot, with the SQL session over it."""

import logging
from collections.abc import Iterator, Sequence
from contextlib import closing, contextmanager
from dataclasses import replace
from pathlib import Path
from tempfile import TemporaryDirectory

from ..indexer.batching import batches
from ..indexer.document import Document
from ..indexer.maintenance import is_stale, rebuild
from ..queries.engine.documents import PEER
from ..queries.engine.searcher import Searcher
from ..queries.engine.session import Session
from ..warehouse.schema import doc_id
from ..warehouse.segment import Segment
from ..warehouse.snapshot import Snapshot
from ..warehouse.storage import Root

_log = logging.getLogger("echoline")


class Reader:
    def __init__(self, root: Root, memory_limit: int | None) -> None:
        self._root = root
        self._snapshot: Snapshot | None = None
        self._scratch = TemporaryDirectory(prefix="echoline-", ignore_cleanup_errors=True)
        # DuckDB spills past its half. The other is for the libraries and the kernels.
        half = memory_limit and memory_limit // 2
        self.session = Session(Searcher([]), Path(self._scratch.name, "spill"), half)

    def pin(self) -> None:
        """Show the latest commit in the session, unless one is pinned already."""
        if self._snapshot is None:
            snapshot = Snapshot(self._root)
            try:
                self.session.show(Searcher.of(map(self._searchable, snapshot.segments)))
            except BaseException:
                snapshot.close()
                raise
            self._snapshot = snapshot

    def release(self) -> None:
        """Let go of the snapshot, so that a writer may erase its files."""
        if self._snapshot:
            self.session.searcher = Searcher([])
            self._snapshot.close()
            self._snapshot = None

    @contextmanager
    def with_peers(self, peers: Sequence[Document]) -> Iterator[Session]:
        """A session that also sees some documents, in place of any stored versions of them."""
        from ..indexer.building.segment import build_segment

        searcher = self.session.searcher
        paths = [peer.path for peer in peers if peer.path]
        superseded = [*searcher.ids_where("path", paths), *(doc_id(peer.name) for peer in peers)]
        with TemporaryDirectory(dir=self._scratch.name, ignore_cleanup_errors=True) as folder:
            root = Path(folder)
            marked = (replace(peer, metadata={PEER: ""}) for peer in peers)
            built = (Segment(root, build_segment(root, b)) for b in batches(marked))
            readers = [*searcher.scope(None, superseded), *Searcher.of(built).readers]
            with closing(Session(Searcher(readers), spill=root / "spill")) as session:
                yield session

    def close(self) -> None:
        self.release()
        self.session.close()
        self._scratch.cleanup()

    def _searchable(self, segment: Segment) -> Segment:
        """A segment that was analysed by other rules is analysed anew, for this session only."""
        segment.check_sizes()
        if not is_stale(segment.entry):
            return segment
        _log.warning(
            "Analysing a segment anew, since it was made with %s. "
            "Run `echoline compact` to do this once and for all.",
            segment.entry.analysis,
        )
        scratch = Path(self._scratch.name)
        return Segment(scratch, rebuild(scratch, [segment]))
