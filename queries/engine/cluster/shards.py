"""Shards on Dask: each call goes to the workers that hold its segments."""

import pickle
from collections import defaultdict
from collections.abc import Callable, Mapping, Sequence

from ....core.cluster import HERE, connection
from ....core.errors import ClusterError
from ....warehouse.segment import Segment
from ..shards import Result, Shards, Task
from .placement import owners
from .travel import answer, packed

_MOST_LOST = 3  # times in one call


class DaskShards(Shards):
    """Of one snapshot's segments, each given by its id and size. Any other is the caller's own."""

    def __init__(self, scheduler: str, sizes: Mapping[str, int]) -> None:
        self._scheduler, self._sizes = scheduler, sizes
        self._known: tuple[Mapping[str, str], dict[str, str]] = {}, {}

    def __getstate__(self) -> object:
        """Each machine asks the scheduler for itself."""
        return vars(DaskShards(self._scheduler, self._sizes))

    def is_here(self, segment: Segment) -> bool:
        if segment.entry.id not in self._sizes:
            return True
        return bool(HERE) and self._owners()[segment.entry.id] in HERE

    def run(
        self, work: Callable[[list[Task]], Result], tasks: Sequence[tuple[Segment, Task]]
    ) -> list[Result]:
        """Those of a worker that is lost go to the next owners."""
        cluster, results = connection(self._scheduler), []
        for _ in range(_MOST_LOST + 1):
            shares, own, placed = defaultdict(list), [], self._owners()
            for segment, task in tasks:
                if (worker := placed.get(segment.entry.id)) and worker not in HERE:
                    shares[worker].append((segment, task))
                else:
                    own.append((segment, task))
            calls = {w: packed(work, [task for _, task in some]) for w, some in shares.items()}
            sent = {w: cluster.send(w, answer, call, {}) for w, (call, _) in calls.items()}
            results += super().run(work, own)
            tasks = []
            for worker, future in sent.items():
                reply = cluster.reply(worker, future)
                if reply == b"":
                    reply = cluster.reply(worker, cluster.send(worker, answer, *calls[worker]))
                if reply is None:
                    tasks += shares[worker]
                elif isinstance(result := pickle.loads(reply), Exception):
                    raise result
                else:
                    results.append(result)
            if not tasks:
                return results
        raise ClusterError("One search lost several workers. Give them more memory.")

    def _owners(self) -> dict[str, str]:
        workers, known = connection(self._scheduler).workers(), self._known
        if workers != known[0]:
            placed = owners(self._sizes, list(workers))
            known = self._known = workers, {one: workers[name] for one, name in placed.items()}
        return known[1]
