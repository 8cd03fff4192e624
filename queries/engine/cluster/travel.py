"""How a call gets to a worker: a segment as its address, and a searcher only once."""

import copyreg
import gc
import io
import pickle
import time
from collections.abc import Container
from contextlib import suppress
from hashlib import blake2b
from pathlib import Path
from threading import Lock, Thread
from typing import Any
from weakref import WeakKeyDictionary

from cachetools import LRUCache

from ....core.cluster import forget_work
from ....core.errors import WarehouseError
from ....indexer.version import analysis_version, require_analysis
from ....warehouse.manifest import SegmentEntry
from ....warehouse.schema import DOCUMENTS
from ....warehouse.segment import Lists, Segment
from ....warehouse.storage import Root, storage
from ..documents import GivenDocument
from ..reader import SegmentReader
from ..searcher import Searcher, Veil

Parcels = dict[bytes, bytes]  # pickled searchers, by their digests

_PARCELS = WeakKeyDictionary[Searcher, tuple[bytes, bytes]]()  # on the caller
_SEARCHERS, _LOCK = LRUCache[bytes, Searcher](32), Lock()  # on a worker


def packed(work: object, tasks: object) -> tuple[bytes, Parcels]:
    """The call, which names each searcher by its digest."""
    parcels: Parcels = {}

    class Pickler(pickle.Pickler):
        def persistent_id(self, one: object) -> bytes | None:
            if not isinstance(one, Searcher):
                return None
            if one not in _PARCELS:
                content = pickle.dumps(one)
                _PARCELS[one] = blake2b(content, digest_size=16).digest(), content
            parcels.update([_PARCELS[one]])
            return _PARCELS[one][0]

    Pickler(content := io.BytesIO()).dump((work, tasks))
    return content.getvalue(), parcels


class _Missing(Exception):
    """A searcher has not come yet."""


def answer(call: bytes, parcels: Parcels) -> bytes:
    """On a worker. An empty answer asks for the parcels."""

    class Unpickler(pickle.Unpickler):
        def persistent_load(self, key: bytes) -> object:
            with _LOCK:
                if key not in _SEARCHERS:
                    if key not in parcels:
                        raise _Missing
                    _SEARCHERS[key] = pickle.loads(parcels[key])
                return _SEARCHERS[key]

    try:
        work, tasks = Unpickler(io.BytesIO(call)).load()
        return pickle.dumps(work(tasks))
    except _Missing:
        return b""
    except Exception as error:
        return pickle.dumps(error)


class _Open:
    """A worker keeps its segments mapped from one query to the next, until their files are gone."""

    def __init__(self) -> None:
        self._segments: dict[Root, dict[tuple[str, int], Segment]] = {}
        self._lock = Lock()

    def segment(self, root: Root, entry: SegmentEntry) -> Segment:
        with self._lock:
            if root not in self._segments:
                self._segments[root] = {}
                Thread(target=self._watch, args=(root,), daemon=True).start()
            return self._segments[root].setdefault((entry.id, entry.commit), Segment(root, entry))

    def _watch(self, root: Root) -> None:
        """An idle worker is told of no commit, and would hold erased text for good."""
        place, seen = storage(root), list[int]()
        while True:
            time.sleep(_LOOK_SECONDS[isinstance(root, Path)])
            with suppress(OSError, WarehouseError):
                if (numbers := place.numbers()) != seen:
                    self._let_go(root, place.files() if numbers else {})
                    seen = numbers
                    if numbers:
                        place.manifest(numbers[-1])  # on seeing it, a bucket's cache lets go too
            with self._lock:
                if not self._segments[root]:
                    del self._segments[root]
                    return

    def _let_go(self, root: Root, files: Container[str]) -> None:
        with self._lock:
            held = self._segments[root]
            gone = [held.pop(key) for key in list(held) if held[key].key(DOCUMENTS) not in files]
        if gone:
            with _LOCK:  # these hold what was read from them
                _SEARCHERS.clear()
            forget_work()
            gone.clear()
            gc.collect()


_LOOK_SECONDS = {True: 1, False: 600}  # in a folder; in a bucket, where each look is a request
_OPEN = _Open()


def _segment(root: Root, entry: SegmentEntry, upgraded: Lists | None) -> Segment:
    segment = _OPEN.segment(root, entry)
    segment.upgraded = upgraded
    return segment


def _searcher(analysis: str, veil: Veil | None, *given: Any) -> Searcher:
    require_analysis(analysis)
    return Searcher(*given).veiled(veil) if veil else Searcher(*given)


# None takes along what was read from the disk or worked out.
copyreg.pickle(GivenDocument, lambda one: (GivenDocument, (one.given,)))
copyreg.pickle(Segment, lambda one: (_segment, (one.root, one.entry, one.upgraded)))
copyreg.pickle(SegmentReader, lambda one: (SegmentReader, (one.segment, one.searched, one.ranks)))
copyreg.pickle(
    Searcher,
    lambda one: (
        _searcher,
        (analysis_version(), one.veil, one.readers, one.extras, one.peers, one.shards),
    ),
)
