"""Spread work over the cores or a cluster, with a bounded amount of it in memory."""

import os
from collections import deque
from collections.abc import Callable, Generator, Iterable, Iterator
from concurrent.futures import Future, ThreadPoolExecutor
from contextlib import ExitStack, contextmanager
from typing import TypeVar

from .errors import UsageError

Task = TypeVar("Task")
Result = TypeVar("Result")
# A number of threads, None for one per core, or the address of a Dask scheduler.
Workers = int | str | None


def threads(jobs: int | None) -> int:
    """By default one per core that this process may use, which in a container is not all."""
    if jobs is not None:
        if jobs < 1:
            raise UsageError("jobs must be at least 1.")
        return jobs
    affinity = getattr(os, "sched_getaffinity", None)
    return len(affinity(0)) if affinity else os.cpu_count() or 1


def map_in_order(
    work: Callable[[Task], Result],
    tasks: Iterable[Task],
    jobs: Workers,
    backlog: int = 0,
    is_quick: Callable[[Task], bool] = lambda _: False,
    wait: bool = True,
) -> Generator[Result, None, None]:
    """Like `map`, with at most `backlog` tasks waiting beyond those that run.

    A quick task is done in the caller's thread, since handing it over would cost more. Without
    `wait`, the running tasks are left to themselves if the caller stops early.
    """
    pending: deque[Future[Result]] = deque()
    with ExitStack() as stack:
        submit = None
        for task in tasks:
            if not submit:  # a night with nothing new needs no cluster
                submit, slots = stack.enter_context(_executor(jobs, work, wait))
            if not is_quick(task):
                pending.append(submit(task))
            elif pending:
                pending.append(Future())
                pending[-1].set_result(work(task))
            else:
                yield work(task)
            del task
            while pending and (len(pending) >= slots + backlog or pending[0].done()):
                yield pending.popleft().result()
        while pending:
            yield pending.popleft().result()


@contextmanager
def _executor(
    jobs: Workers, work: Callable[[Task], Result], wait: bool
) -> Iterator[tuple[Callable[[Task], Future[Result]], int]]:
    if isinstance(jobs, str):
        from .cluster import on_cluster  # its libraries are an extra

        with on_cluster(jobs, work) as cluster:
            yield cluster
        return
    # Threads are enough, since kernels, Arrow and DuckDB let go of the GIL.
    pool = ThreadPoolExecutor(slots := threads(jobs))
    try:
        yield (lambda task: pool.submit(work, task)), slots
    finally:
        pool.shutdown(wait, cancel_futures=True)
