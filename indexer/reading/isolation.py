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
from collections.abc import Iterable, Iterator
from contextlib import suppress
from dataclasses import replace
from importlib import import_module
from itertools import islice
from typing import NamedTuple

from .kinds import PARSED
from .ocr import Recognise, Scan, Tesseract, Word
from .options import LIMITS, MB, Unreadable, damaged, too_large
from .plain import Text, well_formed

_COMMAND = [sys.executable, "-P", "-c", f"from {__name__} import serve; serve()"]
_SCANS_PER_CORE = 4  # that are sent at once

# Starting one costs more than parsing an essay, so they are kept. Each ends with its input.
_idle: list[subprocess.Popen[bytes]] = []
if sys.platform != "win32":
    os.register_at_fork(after_in_child=_idle.clear)


class _Scans(NamedTuple):
    scans: list[Scan | None]
    expected: int


class Stopped(Unreadable):
    """The parser gave no answer."""


def parse(kind: str, content: bytes, engine: Tesseract | None) -> Text:
    """The parser asks for OCR as it goes, and its time starts anew after each answer."""
    in_proportion = LIMITS.parser_seconds + LIMITS.parser_seconds_per_mb * len(content) / MB
    seconds = min(in_proportion, LIMITS.parser_seconds_at_most)
    process = _parser()
    assert process.stdin and process.stdout
    message: object = kind, content, seconds, engine.jobs if engine else 0
    try:
        while True:
            started = time.monotonic()
            pickle.dump(message, process.stdin)
            process.stdin.flush()
            answer: Text | Unreadable | _Scans = pickle.load(process.stdout)
            if not isinstance(answer, _Scans):
                break
            message = engine and engine.read(*answer)
    except (OSError, EOFError, pickle.UnpicklingError, Unreadable) as error:
        _end(process)
        timed_out = time.monotonic() - started >= seconds
        what = f"was stopped after {seconds:.0f} seconds" if timed_out else "crashed"
        cause = f"could not be read: its parser {what}. Save it anew."
        raise Stopped(str(error) if isinstance(error, Unreadable) else cause) from error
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

    def send(message: object) -> None:
        pickle.dump(message, answers)
        answers.flush()
        faulthandler.cancel_dump_traceback_later()

    def recognise(scans: Iterable[Scan | None], expected: int) -> Iterator[list[Word]]:
        waiting = iter(scans)
        while batch := list(islice(waiting, _SCANS_PER_CORE * cores)):
            send(_Scans(batch, expected))
            found, expected = pickle.load(requests), 0
            faulthandler.dump_traceback_later(seconds, exit=True)
            yield from found

    while requests.peek(1):
        kind, content, seconds, cores = pickle.load(requests)
        # This watchdog needs neither the GIL nor a living parent.
        faulthandler.dump_traceback_later(seconds, exit=True)
        send(_answer(kind, content, recognise if cores else None))


def _answer(kind: str, content: bytes, ocr: Recognise | None) -> Text | Unreadable:
    reader = import_module(f".formats.{kind}", __package__)
    try:
        text, pages, warnings = reader.read(content, ocr)
    except Unreadable as error:
        return error
    except MemoryError:
        return Unreadable(f"needs over {LIMITS.parser_bytes // MB:,} MB to read. Split it.")
    except Exception as error:  # on bad input a parser may raise anything
        return damaged(PARSED[kind], error)
    if len(text) > LIMITS.text_bytes:
        return too_large(LIMITS.text_bytes)
    return Text(
        well_formed(text),
        pages,
        tuple(replace(w, message=well_formed(w.message)) for w in warnings),
    )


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
