"""Parsers run in processes of their own, so that one that hangs or crashes loses one file."""

import faulthandler
import logging
import sys
import time
from collections.abc import Callable, Iterable, Iterator
from contextlib import suppress
from dataclasses import replace
from importlib import import_module
from itertools import islice
from typing import Any

from ...core.imprint import Imprint
from ...core.processes import Caller, Stopped, Worker, WorkerPool
from .dumps import pages
from .kinds import PARSED
from .ocr import Recognise, Scan, Tesseract, Word
from .options import LIMITS, MB, Unreadable, damaged, too_large
from .plain import Text, well_formed

_Reader = Callable[[str, Any, Recognise | None], object]
_SCANS_PER_CORE = 4  # that are sent at once
_ENVIRONMENT = {"OPENBLAS_NUM_THREADS": "1"}  # each thread's buffers would count against the memory
_parsers = WorkerPool(lambda: Worker(_ENVIRONMENT, is_quiet=True, heeds_ctrl_c=True))


class Unanswered(Unreadable):
    """The parser gave no answer."""


def parse(kind: str, content: bytes, engine: Tesseract | None) -> Text:
    answer: Text | Unreadable = _call(_answer, kind, content, len(content), engine)
    if isinstance(answer, Unreadable):
        raise answer
    return answer


def parse_pages(kind: str, records: list[pages.Record]) -> list[list[pages.Page | Unreadable]]:
    """Those of each record. One that stops its parser does not cost the others."""
    try:
        size = sum(len(record.content) for record in records)
        return list(_call(_pages, kind, records, size, None))
    except Unanswered as error:
        if len(records) == 1:
            return [[Unanswered(f"has a page that {str(error).partition('. ')[0]}")]]
    half = len(records) // 2
    return parse_pages(kind, records[:half]) + parse_pages(kind, records[half:])


def _call(read: _Reader, kind: str, content: object, size: int, engine: Tesseract | None) -> Any:
    """The parser asks for OCR as it goes, and its time starts anew after each answer."""
    in_proportion = LIMITS.parser_seconds + LIMITS.parser_seconds_per_mb * size / MB
    seconds = min(in_proportion, LIMITS.parser_seconds_at_most)
    started, cores = time.monotonic(), engine.jobs if engine else 0

    def recognise(scans: list[Scan | None], expected: int) -> list[list[Word]]:
        nonlocal started
        assert engine
        words = engine.read(scans, expected)
        started = time.monotonic()
        return words

    try:
        with _parsers.worker() as parser:
            return parser.call(_in_parser, read, kind, content, seconds, cores, callback=recognise)
    except Unreadable as error:  # from Tesseract
        raise Unanswered(str(error)) from error
    except Stopped as error:
        timed_out = time.monotonic() - started >= seconds
        what = f"was stopped after {seconds:.0f} seconds" if timed_out else "crashed"
        raise Unanswered(f"could not be read: its parser {what}. Save it anew.") from error


def _in_parser(
    caller: Caller, read: _Reader, kind: str, content: object, seconds: float, cores: int
) -> object:
    logging.disable()
    if sys.platform == "linux":
        import resource

        with suppress(ValueError):  # a lower limit is in force
            resource.setrlimit(resource.RLIMIT_AS, (LIMITS.parser_bytes, LIMITS.parser_bytes))

    def recognise(scans: Iterable[Scan | None], expected: int) -> Iterator[list[Word]]:
        waiting = iter(scans)
        while batch := list(islice(waiting, _SCANS_PER_CORE * cores)):
            faulthandler.cancel_dump_traceback_later()
            found, expected = caller.ask(batch, expected), 0
            faulthandler.dump_traceback_later(seconds, exit=True)
            yield from found

    # This watchdog needs neither the GIL nor a living parent.
    faulthandler.dump_traceback_later(seconds, exit=True)
    try:
        return read(kind, content, recognise if cores else None)
    finally:
        faulthandler.cancel_dump_traceback_later()


def _pages(kind: str, records: list[pages.Record], _: Recognise | None) -> object:
    return [pages.parsed(kind, record) for record in records]


def _answer(kind: str, content: bytes, ocr: Recognise | None) -> Text | Unreadable:
    reader = import_module(f".formats.{kind}", __package__)
    try:
        found: Text = reader.read(content, ocr)
    except Unreadable as error:
        return error
    except MemoryError:
        return Unreadable(f"needs over {LIMITS.parser_bytes // MB:,} MB to read. Split it.")
    except Exception as error:  # on bad input a parser may raise anything
        return damaged(PARSED[kind], error)
    if len(found.text) > LIMITS.text_bytes:
        return too_large(LIMITS.text_bytes)
    return found._replace(
        text=well_formed(found.text),
        warnings=tuple(replace(w, message=well_formed(w.message)) for w in found.warnings),
        sections=tuple(one._replace(title=well_formed(one.title)) for one in found.sections),
        imprint=Imprint(*(well_formed(one) if one else None for one in found.imprint)),
    )
