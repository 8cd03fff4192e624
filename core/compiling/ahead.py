"""While a first run compiles one kernel, the other cores compile those that usually come next."""

import os
import sys
from collections.abc import Iterable
from contextlib import closing, suppress
from threading import Condition, Event, Thread

from ..confinement import CONFINED
from ..errors import UsageError
from ..executors import map_in_order, threads
from ..processes import Caller, Stopped, Worker, WorkerPool
from .signatures import listed, module_of, parsed

_MOST_WORKERS = 4  # each takes 250 MB
_NEXT = 40  # kernels, about what one command needs
_IDLE_SECONDS = 5
_NOT_KEPT = "Kernels cannot be saved. Free some space, or set ECHOLINE_CACHE to another folder."


class _Queue:
    def __init__(self) -> None:
        self._changed, self._workers = Condition(), 0
        self._due: list[str] = []
        self._taken: dict[str, Event] = {}

    def prepare(self, line: str) -> None:
        """On return, it is in the cache or is the caller's to compile."""
        with self._changed:
            done = self._taken.get(line)
            if not done:
                self._taken[line] = done = Event()
                done.set()
            self._due = listed()[listed().index(line) :][:_NEXT]
            self._changed.notify_all()
            while self._workers < min(threads(None) - 1, _MOST_WORKERS):
                self._workers += 1
                Thread(target=self._serve, daemon=True).start()
        # To import a module here might close a cycle.
        while not done.is_set() and (
            other := self._take(one for one in self._due if module_of(one) in sys.modules)
        ):
            try:
                _compile(None, other)
            finally:
                self._taken[other].set()
        done.wait()

    def _take(self, lines: Iterable[str]) -> str | None:
        with self._changed:
            if line := next((one for one in lines if one not in self._taken), None):
                self._taken[line] = Event()
            return line

    def _serve(self) -> None:
        with closing(Worker(is_quiet=True)) as worker, suppress(Stopped, OSError):
            worker.call(_compile, listed()[0])  # nobody should wait for it to start
            while True:
                with self._changed:
                    line = self._changed.wait_for(lambda: self._take(self._due), _IDLE_SECONDS)
                    if not line:
                        self._workers -= 1
                        return
                try:
                    worker.call(_compile, line)
                finally:
                    self._taken[line].set()


_QUEUE = _Queue()
if sys.platform != "win32":
    os.register_at_fork(after_in_child=lambda: _Queue.__init__(_QUEUE))


def prepare(line: str) -> None:
    if line in listed() and not CONFINED.is_set():
        _QUEUE.prepare(line)


def compile_kernels(jobs: int | None = None) -> int:
    """Compile all kernels ahead of their use, and say how many there are."""
    with closing(WorkerPool(Worker)) as pool:

        def compile_one(line: str) -> bool:
            with pool.worker() as worker:
                if (is_kept := worker.call(_compile, line)) is False:
                    raise UsageError(_NOT_KEPT)
                return bool(is_kept)

        workers = min(threads(None), _MOST_WORKERS) if jobs is None else jobs
        return sum(map_in_order(compile_one, listed(), workers, len(listed())))


def _compile(_: Caller | None, line: str) -> bool | None:
    """Whether it is in the cache now. None if it belongs to an extra that is not installed."""
    try:
        kernel, arguments = parsed(line)
    except ImportError:
        return None
    if not kernel._cache.has(arguments, kernel.targetctx):
        kernel.compile(arguments)
    return bool(kernel._cache.has(arguments, kernel.targetctx))
