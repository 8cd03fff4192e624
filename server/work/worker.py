"""A process that runs one call at a time. If that must stop, the process is killed and replaced."""

import os
import pickle
import subprocess
import sys
import time
import traceback
from collections.abc import Callable
from contextlib import suppress
from queue import Empty, SimpleQueue
from threading import Lock, Thread
from typing import IO, Any

import psutil

from ...core.errors import EcholineError

_COMMAND = [sys.executable, "-P", "-c", f"from {__name__} import main; main()"]
_LOOK_SECONDS = 0.05


class Stopped(EcholineError):
    """The call did not end by itself."""


class Worker:
    def __init__(self) -> None:
        self._process: subprocess.Popen[bytes] | None = None
        self._answers, self._lock = SimpleQueue[tuple[str, Any]](), Lock()

    def call(
        self,
        function: Callable[..., Any],
        *arguments: object,
        progress: Callable[[int, int], None] = lambda done, total: None,
        objection: Callable[[float, int], str | None] = lambda seconds, memory: None,
    ) -> Any:
        """The function first gets a way to tell its progress. `objection` may say why to stop."""
        with self._lock:
            process, started = self._started(), time.monotonic()
            with suppress(OSError):  # its answers then end
                _send(process.stdin, (function, arguments))
            while True:
                try:
                    kind, value = self._answers.get(timeout=_LOOK_SECONDS)
                except Empty:
                    kind, value = "waiting", None
                if kind == "result":
                    return value
                if kind == "error":
                    raise value
                if kind == "progress":
                    progress(*value)
                why = "The work was stopped, perhaps for lack of memory." if kind == "end" else None
                if why := why or objection(time.monotonic() - started, _memory(process.pid)):
                    self.close()
                    raise Stopped(why)

    @property
    def is_idle(self) -> bool:
        """Whether it is alive, with nothing to do."""
        return bool(self._process) and not self._lock.locked()

    @property
    def is_busy(self) -> bool:
        return self._lock.locked()

    def close(self) -> None:
        if process := self._process:
            self._process = None
            process.kill()
            process.wait()
            with suppress(OSError):
                process.stdin and process.stdin.close()

    def _started(self) -> subprocess.Popen[bytes]:
        if not self._process or self._process.poll() is not None:
            hidden = {name: value for name, value in os.environ.items() if name != "ECHOLINE_TOKEN"}
            # In a session of its own, Ctrl-C does not fail its job.
            self._process = subprocess.Popen(
                _COMMAND,
                stdin=subprocess.PIPE,
                stdout=subprocess.PIPE,
                env=hidden,
                start_new_session=True,
            )
            self._answers = SimpleQueue()
            Thread(target=_receive, args=(self._process.stdout, self._answers), daemon=True).start()
        return self._process


def main() -> None:
    # No library may print into the answers.
    answers, calls, lock = os.fdopen(os.dup(1), "wb"), SimpleQueue[tuple[Any, Any]](), Lock()
    os.dup2(2, 1)

    def listen() -> None:
        _receive(sys.stdin.buffer, calls)
        os._exit(0)  # the server is gone, and its successor will run the job again

    def tell(kind: str, value: object) -> None:
        with lock:
            _send(answers, (kind, value))

    Thread(target=listen, daemon=True).start()
    while (call := calls.get())[0] != "end":
        try:
            tell("result", call[0](lambda *counts: tell("progress", counts), *call[1]))
        except EcholineError as error:
            tell("error", error)
        except Exception as error:
            # Its message may hold a text, and so stays out of the log.
            print(*traceback.format_tb(error.__traceback__), type(error).__name__, file=sys.stderr)
            tell(
                "error",
                Stopped(f"The work failed with {type(error).__name__}. See the server's log."),
            )
        del call


def _send(stream: IO[bytes] | None, message: object) -> None:
    assert stream
    stream.write(pickle.dumps(message))
    stream.flush()


def _receive(stream: IO[bytes], messages: SimpleQueue[tuple[Any, Any]]) -> None:
    with suppress(EOFError, OSError, pickle.UnpicklingError), stream:
        while True:
            messages.put(pickle.load(stream))
    messages.put(("end", None))


def _memory(pid: int) -> int:
    """Mapped files are the system's to drop, and do not count."""
    with suppress(psutil.Error):
        used = psutil.Process(pid).memory_info()
        return int(used.rss - getattr(used, "shared", 0))
    return 0
