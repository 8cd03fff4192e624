"""Spread work over the cores, with a bounded amount of it in memory."""

import os
from collections import deque
from collections.abc import Callable, Generator, Iterable
from concurrent.futures import Future, ThreadPoolExecutor
from typing import TypeVar

from ..warehouse.errors import UsageError

Task = TypeVar("Task")
Result = TypeVar("Result")


def cores() -> int:
    """The cores that this process may use, which in a container is not all of the machine's."""
    affinity = getattr(os, "sched_getaffinity", None)
    return len(affinity(0)) if affinity else os.cpu_count() or 1


def map_in_order(
    work: Callable[[Task], Result], tasks: Iterable[Task], jobs: int | None, backlog: int = 0
) -> Generator[Result, None, None]:
    """Like `map`. Threads are enough, since kernels, Arrow and DuckDB let go of the GIL.

    At most `backlog` tasks wait beyond those that run. Closing the iterator waits for the running.
    """
    if jobs is not None and jobs < 1:
        raise UsageError("jobs must be at least 1.")
    jobs = jobs or cores()
    pool = ThreadPoolExecutor(jobs)
    pending: deque[Future[Result]] = deque()
    try:
        for task in tasks:
            pending.append(pool.submit(work, task))
            del task
            while pending and (len(pending) >= jobs + backlog or pending[0].done()):
                yield pending.popleft().result()
        while pending:
            yield pending.popleft().result()
    finally:
        pool.shutdown(cancel_futures=True)
