"""Parsers run in processes of their own, so that one that hangs or crashes loses one file.

They are plain subprocesses: `multiprocessing` would run the user's script again in each.
"""

import atexit
import faulthandler
import logging
import os
import pickle
import subprocess
import sys
import time
from contextlib import suppress
from importlib import import_module

from .kinds import PARSED
from .options import LIMITS, MB, Unreadable, damaged, too_large
from .plain import Text, well_formed

_COMMAND = [sys.executable, "-P", "-c", f"from {__name__} import serve; serve()"]

# Starting one costs more than parsing an essay, so they are kept. Each ends with its input.
_idle: list[subprocess.Popen[bytes]] = []
if sys.platform != "win32":
    os.register_at_fork(after_in_child=_idle.clear)


class Stopped(Unreadable):
    """The parser gave no answer."""


def parse(kind: str, content: bytes) -> Text:
    in_proportion = LIMITS.parser_seconds + LIMITS.parser_seconds_per_mb * len(content) / MB
    seconds = min(in_proportion, LIMITS.parser_seconds_at_most)
    process, started = _parser(), time.monotonic()
    assert process.stdin and process.stdout
    try:
        pickle.dump((kind, content, seconds), process.stdin)
        process.stdin.flush()
        answer: Text | Unreadable = pickle.load(process.stdout)
    except (OSError, EOFError, pickle.UnpicklingError) as error:
        _end(process)
        timed_out = time.monotonic() - started >= seconds
        what = f"was stopped after {seconds:.0f} seconds" if timed_out else "crashed"
        raise Stopped(f"could not be read: its parser {what}. Save it anew.") from error
    _idle.append(process)
    if isinstance(answer, Unreadable):
        raise answer
    return answer


def serve() -> None:
    """A parser's process: answer each request on standard input."""
    answers = os.fdopen(os.dup(1), "wb")
    os.dup2(2, 1)  # what a library prints must not pass for an answer
    logging.disable()
    if sys.platform == "linux":
        import resource

        with suppress(ValueError):  # a lower limit is in force
            resource.setrlimit(resource.RLIMIT_AS, (LIMITS.parser_bytes, LIMITS.parser_bytes))
    requests = os.fdopen(0, "rb")
    while requests.peek(1):
        kind, content, seconds = pickle.load(requests)
        # This watchdog needs neither the GIL nor a living parent.
        faulthandler.dump_traceback_later(seconds, exit=True)
        pickle.dump(_answer(kind, content), answers)
        answers.flush()
        faulthandler.cancel_dump_traceback_later()


def _answer(kind: str, content: bytes) -> Text | Unreadable:
    reader = import_module(f".formats.{kind}", __package__)
    try:
        text, pages = reader.read(content)
    except Unreadable as error:
        return error
    except MemoryError:
        return Unreadable(f"needs over {LIMITS.parser_bytes // MB:,} MB to read. Split it.")
    except Exception as error:  # on bad input a parser may raise anything
        return damaged(PARSED[kind], error)
    if len(text) > LIMITS.text_bytes:
        return too_large(LIMITS.text_bytes)
    return Text(well_formed(text), pages)


def _parser() -> subprocess.Popen[bytes]:
    with suppress(IndexError):
        while (process := _idle.pop()).poll() is not None:
            _end(process)
        return process
    return subprocess.Popen(
        _COMMAND,
        stdin=subprocess.PIPE,
        stdout=subprocess.PIPE,
        stderr=subprocess.DEVNULL,
        env={
            **os.environ,
            "PYTHONPATH": os.pathsep.join(filter(None, sys.path)),
            "OPENBLAS_NUM_THREADS": "1",  # each thread's buffers would count against the memory
        },
    )


def _end(process: subprocess.Popen[bytes]) -> None:
    with suppress(OSError), process:
        process.kill()


@atexit.register
def _end_all() -> None:
    while _idle:
        _end(_idle.pop())
