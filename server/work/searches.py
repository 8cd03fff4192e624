"""Light searches, here or in further processes: threads alone would wait for Python's lock."""

from collections.abc import Callable
from contextlib import suppress
from functools import cache
from queue import SimpleQueue
from typing import Any, NamedTuple

from ... import api
from ...core.cells import as_json
from ...reports.anonymity import in_excerpts
from ...warehouse.storage import Root
from ..library import DESCRIPTION, load_kernels, warm
from .worker import Stopped, Worker

_MOST_WORKERS = 4  # beyond which the one process that speaks HTTP is the limit


class Search(NamedTuple):
    method: str  # of a warehouse
    query: str | api.Document
    options: dict[str, Any]
    is_cut: bool = False  # to excerpts

    def answer(self, warehouse: api.Warehouse) -> str:
        found = getattr(warehouse, self.method)(self.query, **self.options)
        return as_json(in_excerpts(found) if self.is_cut else found)


class Searches:
    def __init__(self, warehouse: api.Warehouse, cores: int) -> None:
        self._warehouse, self._idle = warehouse, SimpleQueue[Worker]()
        self.workers = [Worker() for _ in range(min(cores, _MOST_WORKERS) * (cores > 1))]
        for worker in self.workers:
            self._idle.put(worker)

    def answer(self, search: Search, is_alone: bool) -> str:
        """One that is alone runs here, which spares it the way to a worker and back."""
        if self.workers and not is_alone:
            worker = self._idle.get()
            try:
                with suppress(Stopped):
                    return str(worker.call(_answer, self._warehouse.root, search))
            finally:
                self._idle.put(worker)
        return search.answer(self._warehouse)

    def follow(self, worker: Worker) -> None:
        """It starts the worker if need be. An idle one would pin old files."""
        with suppress(Stopped):
            worker.call(_answer, self._warehouse.root, Search("sources", "", {}))


def _answer(progress: Callable[..., None], root: Root, search: Search) -> str:
    (warehouse := _opened(root)).follow()
    return search.answer(warehouse)


@cache
def _opened(root: Root) -> api.Warehouse:
    (warehouse := api.open(root)).description = DESCRIPTION
    load_kernels()
    warm(warehouse)
    return warehouse
