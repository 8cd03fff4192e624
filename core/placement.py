"""Which worker of a cluster holds which segment, and how a call gets to it."""

import io
import pickle
from collections import Counter, defaultdict
from collections.abc import Callable, Mapping, Sequence
from functools import cached_property
from hashlib import blake2b
from threading import Lock
from typing import Any, TypeVar

from cachetools import LRUCache

from .errors import ClusterError

Task = TypeVar("Task")
Result = TypeVar("Result")
Parcels = dict[bytes, bytes]

_MOST_OVER_MEAN = 1.2  # of a worker's tokens
_MOST_LOST = 3  # times in one call


class Resident:
    """What many calls need goes to each worker once, and is then named by its digest."""

    @cached_property
    def parcel(self) -> tuple[bytes, bytes]:
        content = pickle.dumps(self)
        return blake2b(content, digest_size=16).digest(), content


class Placement(Resident):
    """Of one snapshot's segments, each given by its id and size."""

    def __init__(self, scheduler: str, sizes: Mapping[str, int]) -> None:
        self._scheduler, self._sizes = scheduler, sizes
        self._known: tuple[Mapping[str, str], dict[str, str]] = {}, {}

    def __reduce__(self) -> tuple[object, ...]:
        return Placement, (self._scheduler, self._sizes)

    def is_here(self, segment: str) -> bool:
        from .cluster import HERE  # its libraries are an extra

        return bool(HERE) and self._owner(self._owners(), segment) in HERE

    def scatter(
        self, work: Callable[[list[Task]], Result], tasks: Sequence[tuple[str, Task]]
    ) -> list[Result]:
        """Each task is for a segment, and each owner gives one result for all of its tasks.

        Those of a worker that is lost go to the next owners.
        """
        from .cluster import HERE, connection

        cluster, results = connection(self._scheduler), []
        for _ in range(_MOST_LOST + 1):
            shares, placed = defaultdict(list), self._owners()
            for task in tasks:
                shares[self._owner(placed, task[0])].append(task)
            own = [task for worker in HERE for _, task in shares.pop(worker, ())]
            calls = {w: _packed(work, [task for _, task in some]) for w, some in shares.items()}
            sent = {w: cluster.send(w, _answer, call, {}) for w, (call, _) in calls.items()}
            results += [work(own)] if own else []
            tasks = []
            for worker, future in sent.items():
                reply = cluster.reply(worker, future)
                if reply == b"":
                    reply = cluster.reply(worker, cluster.send(worker, _answer, *calls[worker]))
                if reply is None:
                    tasks += shares[worker]
                elif isinstance(result := pickle.loads(reply), Exception):
                    raise result
                else:
                    results.append(result)
            if not tasks:
                return results
        raise ClusterError("One search lost several workers. Give them more memory.")

    def _owner(self, placed: Mapping[str, str], segment: str) -> str:
        """A query that began before a commit may still ask for a segment that is gone."""
        workers = self._known[0]
        return placed.get(segment) or workers[owners({segment: 1}, list(workers))[segment]]

    def _owners(self) -> dict[str, str]:
        from .cluster import connection

        workers, known = connection(self._scheduler).workers(), self._known
        if workers != known[0]:
            placed = owners(self._sizes, list(workers))
            known = self._known = workers, {one: workers[name] for one, name in placed.items()}
        return known[1]


def owners(sizes: Mapping[str, int], workers: Sequence[str]) -> dict[str, str]:
    """Rendezvous hashing, so that a worker that comes or goes moves only its own share.

    A segment passes over a worker that is far fuller than the mean, as chance makes one among few.
    """
    most, loads, found = _MOST_OVER_MEAN * sum(sizes.values()) / len(workers), Counter[str](), {}
    for segment, size in sorted(sizes.items(), key=lambda one: (-one[1], one[0])):
        ranked = sorted(workers, key=lambda name: blake2b(f"{segment} {name}".encode()).digest())
        has_room = (name for name in ranked if loads[name] + size <= most)
        found[segment] = next(has_room, None) or min(ranked, key=loads.__getitem__)
        loads[found[segment]] += size
    return found


def _packed(work: object, tasks: object) -> tuple[bytes, Parcels]:
    parcels: Parcels = {}

    class Pickler(pickle.Pickler):
        def persistent_id(self, one: object) -> bytes | None:
            if not isinstance(one, Resident):
                return None
            parcels.update([one.parcel])
            return one.parcel[0]

    Pickler(content := io.BytesIO()).dump((work, tasks))
    return content.getvalue(), parcels


_RESIDENTS, _LOCK = LRUCache[bytes, Any](32), Lock()


def forget_residents() -> None:
    """On a worker. Whoever still needs one sends it again."""
    from .cluster import forget_work

    with _LOCK:
        _RESIDENTS.clear()
    forget_work()


class _Missing(Exception):
    """A resident has not come yet."""


def _answer(call: bytes, parcels: Parcels) -> bytes:
    """On a worker. An empty answer asks for the parcels."""

    class Unpickler(pickle.Unpickler):
        def persistent_load(self, key: bytes) -> object:
            with _LOCK:
                if key not in _RESIDENTS:
                    if key not in parcels:
                        raise _Missing
                    _RESIDENTS[key] = pickle.loads(parcels[key])
                return _RESIDENTS[key]

    try:
        work, tasks = Unpickler(io.BytesIO(call)).load()
        return pickle.dumps(work(tasks))
    except _Missing:
        return b""
    except Exception as error:
        return pickle.dumps(error)
