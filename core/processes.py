"""Calls in other processes, which can be killed, and whose crash loses only the call.

They are plain subprocesses. `multiprocessing`, on which the libraries of pools rest, runs a user's
script again in each, starts none from a daemon such as a Dask worker, and leaves orphans.
"""

import atexit
import os
import pickle
import subprocess
import sys
import time
import traceback
from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager, suppress
from queue import SimpleQueue
from threading import Event, Lock, Thread
from typing import IO, Any

from .errors import EcholineError

# From a call's seconds so far and the id of its process, to why it must stop.
Objection = Callable[[float, int], str | None]

_COMMAND = [sys.executable, "-P", "-c", f"from {__name__} import serve; serve()"]
_LOOK_SECONDS = 0.05
_CRASHED = "The work was stopped, perhaps for lack of memory."


class Stopped(EcholineError):
    """The call did not end by itself."""


class Worker:
    """A process that runs one call at a time. It starts when needed, and ends with its parent."""

    def __init__(
        self,
        environment: Mapping[str, str] | None = None,
        *,
        is_quiet: bool = False,
        heeds_ctrl_c: bool = False,
    ) -> None:
        self._environment = environment or {}
        self._is_quiet, self._heeds_ctrl_c = is_quiet, heeds_ctrl_c
        self._process: subprocess.Popen[bytes] | None = None
        self._lock = Lock()

    def call(
        self,
        function: Callable[..., Any],
        *arguments: object,
        callback: Callable[..., object] = lambda *_: None,
        objection: Objection | None = None,
    ) -> Any:
        """The function first gets a `Caller`, by which it reaches `callback`."""
        with self._lock:
            process = self._started()
            try:
                with _watched(process, objection):
                    kind, value = _exchange(process, (function, arguments), callback)
            except BaseException:
                self.close()  # or its answer would pass for that of the next call
                raise
        if kind == "error":
            raise value
        return value

    @property
    def is_idle(self) -> bool:
        """Whether it is alive, with nothing to do."""
        return bool(self._process) and not self.is_busy

    @property
    def is_busy(self) -> bool:
        return self._lock.locked()

    def close(self) -> None:
        if process := self._process:
            self._process = None
            process.kill()
            process.wait()
            for pipe in filter(None, (process.stdin, process.stdout)):
                with suppress(OSError):
                    pipe.close()

    def _started(self) -> subprocess.Popen[bytes]:
        if (process := self._process) and process.poll() is None:
            return process
        self.close()
        path = os.pathsep.join(filter(None, sys.path))
        environment = {**os.environ, **self._environment, "PYTHONPATH": path}
        environment.pop("ECHOLINE_TOKEN", None)
        self._process = process = subprocess.Popen(
            _COMMAND,
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            stderr=subprocess.DEVNULL if self._is_quiet else None,
            env=environment,
            start_new_session=not self._heeds_ctrl_c,
        )
        return process


class WorkerPool:
    """As many workers as there are calls at once. They are kept, since a start is slow."""

    def __init__(self, new_worker: Callable[[], Worker]) -> None:
        self._new_worker = new_worker
        self._idle: list[Worker] = []
        atexit.register(self.close)
        if sys.platform != "win32":
            os.register_at_fork(after_in_child=self._idle.clear)

    @contextmanager
    def worker(self) -> Iterator[Worker]:
        try:
            worker = self._idle.pop()
        except IndexError:
            worker = self._new_worker()
        try:
            yield worker
        finally:
            self._idle.append(worker)

    def close(self) -> None:
        while self._idle:
            self._idle.pop().close()


class Caller:
    """The parent, as a function in a worker sees it."""

    def __init__(self, pipe: IO[bytes], replies: SimpleQueue[Any]) -> None:
        self._pipe, self._replies, self._lock = pipe, replies, Lock()

    def tell(self, *arguments: object) -> None:
        """Have the callback called, without waiting for it. Any thread may."""
        self._send("tell", arguments)

    def ask(self, *arguments: object) -> Any:
        """What the callback returns. Only one thread may ask at a time."""
        self._send("ask", arguments)
        return self._replies.get()

    def _send(self, kind: str, value: object) -> None:
        with self._lock:
            _write(self._pipe, (kind, value))


def serve() -> None:
    """A worker's process."""
    requests, answers = os.fdopen(os.dup(0), "rb"), os.fdopen(os.dup(1), "wb")
    # No library may touch the pipes. On Windows, one that looks at its input would hang.
    os.dup2(os.open(os.devnull, os.O_RDONLY), 0)
    os.dup2(2, 1)
    inbox = SimpleQueue[Any]()
    caller = Caller(answers, inbox)

    def listen() -> None:
        try:
            while True:
                inbox.put(pickle.load(requests))
        finally:
            os._exit(0)  # the parent is gone, and nobody waits for the call

    Thread(target=listen, daemon=True).start()
    while True:
        _run(caller, *inbox.get())


def _run(caller: Caller, function: Callable[..., Any], arguments: tuple[object, ...]) -> None:
    try:
        caller._send("result", function(caller, *arguments))
    except EcholineError as error:
        caller._send("error", error)
    except Exception as error:
        # Its message may hold a text, and so stays out of the log.
        name = type(error).__name__
        print(*traceback.format_tb(error.__traceback__), name, file=sys.stderr)
        caller._send("error", Stopped(f"The work failed with {name}. See the server's log."))


def _exchange(
    process: subprocess.Popen[bytes], request: object, callback: Callable[..., object]
) -> tuple[str, Any]:
    """Send a call, and serve its callbacks until its result or its error comes."""
    assert process.stdin and process.stdout
    with _as_crash():
        _write(process.stdin, request)
    while True:
        with _as_crash():
            kind, value = pickle.load(process.stdout)
        if kind in ("result", "error"):
            return kind, value
        reply = callback(*value)
        if kind == "ask":
            with _as_crash():
                _write(process.stdin, reply)


@contextmanager
def _as_crash() -> Iterator[None]:
    try:
        yield
    except (OSError, EOFError, pickle.UnpicklingError, ValueError) as error:  # the last if closed
        raise Stopped(_CRASHED) from error


@contextmanager
def _watched(process: subprocess.Popen[bytes], objection: Objection | None) -> Iterator[None]:
    """Kill the process at the first objection, and raise that."""
    if not objection:
        yield
        return
    started, ended, reasons = time.monotonic(), Event(), list[str]()

    def watch() -> None:
        while not reasons and not ended.wait(_LOOK_SECONDS):
            if reason := objection(time.monotonic() - started, process.pid):
                reasons.append(reason)
                process.kill()

    (watchdog := Thread(target=watch, daemon=True)).start()
    try:
        yield
    finally:
        ended.set()
        watchdog.join()
        if reasons:
            raise Stopped(reasons[0])


def _write(pipe: IO[bytes], message: object) -> None:
    pipe.write(pickle.dumps(message))
    pipe.flush()
