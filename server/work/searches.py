"""Light searches, here or in further processes: threads alone would wait for Python's lock."""

import asyncio
from collections import deque
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from functools import cache, partial
from typing import Any, NamedTuple

from ... import api
from ...core.cells import as_json
from ...core.processes import Caller, Stopped, Worker
from ...warehouse.storage import Root
from ..access.sight import Sight
from ..lanes import too_busy
from ..library import DESCRIPTION, load_kernels, warm
from ..logs import withhold_names

_BATCH = 8
_MOST_WORKERS = 4  # beyond which the one process that speaks HTTP is the limit


class SearchRequest(NamedTuple):
    method: str  # of a warehouse
    query: str | api.Document
    options: dict[str, Any]
    sight: Sight

    def answer(self, warehouse: api.Warehouse) -> str:
        sight = self.sight
        found = getattr(sight.searched(warehouse), self.method)(self.query, **self.options)
        if self.method == "sources":
            return as_json(sight.candidates(warehouse, str(self.query), found))
        is_check = self.method == "check"
        return as_json(sight.finding(found) if is_check else sight.parallels(warehouse, found))


Answer = str | Exception


class Searches:
    """Only the event loop calls `answer`, so its queue needs no lock."""

    def __init__(self, warehouse: api.Warehouse, cores: int, most: int) -> None:
        self.workers = [Worker() for _ in range(min(cores, _MOST_WORKERS))] if cores > 1 else []
        self._warehouse, self._most, self._open = warehouse, most, 0
        self._idle, self._threads = self.workers.copy(), ThreadPoolExecutor(len(self.workers) + 1)
        self._waiting = deque[tuple[SearchRequest, asyncio.Future[Answer]]]()

    async def answer(self, search: SearchRequest) -> str:
        if self._open >= self._most:
            raise too_busy(f"{self._most} searches are waiting, which is the limit.")
        self._open, loop = self._open + 1, asyncio.get_running_loop()
        try:
            # One that is alone runs here, which spares it the way to a worker and back.
            if self._open == 1 or not self.workers:
                return await loop.run_in_executor(self._threads, search.answer, self._warehouse)
            self._waiting.append((search, future := loop.create_future()))
            self._dispatch()
            if isinstance(found := await future, Exception):
                raise found
            return str(found)
        finally:
            self._open -= 1

    def follow(self, worker: Worker) -> None:
        """It starts the worker if need be. An idle one would pin old files."""
        self._ask(worker, [])

    def close(self) -> None:
        self._threads.shutdown(wait=False, cancel_futures=True)
        for worker in self.workers:
            worker.close()

    def _dispatch(self) -> None:
        """Those that have gathered go together, since the way costs as much as a search."""
        if not self._idle or not self._waiting:
            return
        worker = self._idle.pop()
        taken = [self._waiting.popleft() for _ in range(min(_BATCH, len(self._waiting)))]

        def settle(done: asyncio.Future[list[Answer]]) -> None:
            self._idle.append(worker)
            self._dispatch()
            for at, (_, future) in enumerate(taken):
                if not future.done() and not done.cancelled():
                    error = done.exception()
                    future.set_exception(error) if error else future.set_result(done.result()[at])

        asking = partial(self._ask, worker, [search for search, _ in taken])
        asyncio.get_running_loop().run_in_executor(self._threads, asking).add_done_callback(settle)

    def _ask(self, worker: Worker, searches: list[SearchRequest]) -> list[Answer]:
        with suppress(Stopped):
            return list(worker.call(_in_worker, self._warehouse.root, searches))
        return _answers(self._warehouse, searches)


def _answers(warehouse: api.Warehouse, searches: list[SearchRequest]) -> list[Answer]:
    found: list[Answer] = []
    for search in searches:
        try:
            found.append(search.answer(warehouse))
        except api.EcholineError as error:
            found.append(error)
    return found


def _in_worker(_: Caller, root: Root, searches: list[SearchRequest]) -> list[Answer]:
    (warehouse := _opened(root)).follow()
    return _answers(warehouse, searches)


@cache
def _opened(root: Root) -> api.Warehouse:
    withhold_names()
    (warehouse := api.open(root)).description = DESCRIPTION
    load_kernels()
    warm(warehouse)
    return warehouse
