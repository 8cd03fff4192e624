"""SQL and Explore's tables, in processes that are killed at a limit or when nobody waits."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from functools import cache
from threading import Event, Lock
from typing import Any

import psutil
from fastapi import Request

from ... import api
from ...core.cells import as_json, as_sheet
from ...core.executors import threads
from ...core.processes import Caller, Stopped, Worker
from ...queries.engine.sandbox import Sandbox
from ...queries.engine.searcher import Searcher
from ...warehouse.storage import Root
from ..access.sight import Sight
from ..explore.tables import AnyTable, Concordance, page_of
from ..lanes import Lane
from ..limits import Limits
from ..logs import withhold_names

_GONE = "The query was cancelled."


class Queries:
    """SQL, counts and concordances have a queue each. A process starts when it is needed."""

    def __init__(self, root: Root, limits: Limits) -> None:
        self._root, self._limits, self._lock = root, limits, Lock()
        self._lanes = {kind: Lane(1, limits.heavy_queue) for kind in ("sql", "counts", "lines")}
        self.workers = [Worker() for _ in self._lanes]
        self._free = list(self.workers)

    def start(self) -> None:
        self.follow(self.workers[0])

    def close(self) -> None:
        for lane in self._lanes.values():
            lane.close()
        for worker in self.workers:
            worker.close()

    def follow(self, worker: Worker) -> None:
        """So that an idle worker pins no old files."""
        with suppress(Stopped):
            worker.call(_follow, self._root, self._limits)

    async def sql(self, request: Request, sight: Sight, query: str, params: dict[str, Any]) -> str:
        """The answer, as JSON."""
        return str(await self._answer(request, "sql", _sql, sight, query, params))

    async def table(
        self, request: Request, sight: Sight, table: AnyTable, as_csv: bool
    ) -> tuple[str, int]:
        """A page as JSON, or all the rows as CSV; and their number."""
        is_quick = isinstance(table, Concordance) and not as_csv
        lane = "lines" if is_quick else "counts"
        text, total = await self._answer(request, lane, _table, sight, table, as_csv)
        return text, total

    async def _answer(self, request: Request, lane: str, *task: Any) -> Any:
        return await self._lanes[lane].while_wanted(request, lambda left: self._call(left, *task))

    def _call(self, is_left: Event, task: Callable[..., object], *arguments: object) -> Any:
        limits = self._limits

        def objection(seconds: float, process: int) -> str | None:
            if seconds > limits.sql_seconds:
                return f"The query took over {limits.sql_seconds:g} seconds, which is the limit."
            if _memory(process) > limits.sql_memory:
                return f"The query took over {limits.sql_memory / 1e9:g} GB, which is the limit."
            return _GONE if is_left.is_set() else None

        with self._worker() as worker:
            self.follow(worker)  # the start of a new worker is not the query's time
            if is_left.is_set():
                raise Stopped(_GONE)
            return worker.call(task, self._root, limits, *arguments, objection=objection)

    @contextmanager
    def _worker(self) -> Iterator[Worker]:
        with self._lock:
            worker = max(self._free, key=lambda one: one.is_idle or one.is_busy)
            self._free.remove(worker)
        try:
            yield worker
        finally:
            with self._lock:
                self._free.append(worker)


def _memory(process: int) -> int:
    """Mapped files are the system's to drop, and do not count."""
    with suppress(psutil.Error):
        used = psutil.Process(process).memory_info()
        return int(used.rss - getattr(used, "shared", 0))
    return 0


def _sql(
    _: Caller, root: Root, limits: Limits, sight: Sight, query: str, params: dict[str, Any]
) -> str:
    with _seen(root, limits, sight) as (sandbox, searcher):
        columns, rows = sandbox.rows(searcher, query, params, limits.sql_rows + 1)
    is_cut = len(rows) > limits.sql_rows
    answer = as_json({"columns": columns, "rows": rows[: limits.sql_rows], "truncated": is_cut})
    return _bounded(answer, limits)


def _table(
    _: Caller, root: Root, limits: Limits, sight: Sight, table: AnyTable, as_csv: bool
) -> tuple[str, int]:
    with _seen(root, limits, sight) as (sandbox, searcher):
        page = page_of(sandbox, searcher, table, limits.sheet_rows if as_csv else None)
    answer = as_sheet(page.columns, page.rows) if as_csv else as_json(dict(page))
    return _bounded(answer, limits), page.total


def _bounded(answer: str, limits: Limits) -> str:
    if len(answer) > limits.sql_bytes:
        raise api.SqlError(f"The rows hold over {limits.sql_bytes:,} characters. Ask for less.")
    return answer


@contextmanager
def _seen(root: Root, limits: Limits, sight: Sight) -> Iterator[tuple[Sandbox, Searcher]]:
    warehouse, sandbox = _sandboxed(root, limits)
    warehouse.follow()
    with warehouse.searchers.acquire() as searcher:
        yield sandbox, sight.readable(searcher)


def _follow(_: Caller, root: Root, limits: Limits) -> None:
    _sandboxed(root, limits)[0].follow()


@cache
def _sandboxed(root: Root, limits: Limits) -> tuple[api.Warehouse, Sandbox]:
    withhold_names()
    warehouse = api.open(root)
    return warehouse, Sandbox(warehouse.root, limits.sql_memory // 2, max(1, threads(None) - 1))
