"""The warehouse as the server holds it: warm, current, and written to in groups."""

import logging
import sqlite3
from collections.abc import Callable
from concurrent.futures import Future
from contextlib import suppress
from dataclasses import replace
from queue import Empty, SimpleQueue
from threading import Event, Lock, Thread
from typing import TypeVar

from .. import api
from ..api.listing import list_folder
from ..core.errors import EcholineError
from ..queries.engine.documents import StoredDocument
from ..warehouse.manifest import Manifest

Result = TypeVar("Result")

DESCRIPTION = "the library"
_FOLDER_SECONDS, _BUCKET_SECONDS = 0.25, 5.0  # between looks. In a bucket, each is a request
_log = logging.getLogger("echoline.server")
# Enough of a copy, an edit and a quotation to call every kernel of a search.
_SAMPLE = (
    "The keeper carried oil up the tower every afternoon, trimmed the wicks at dusk, and wound the "
    "clockwork that turned the lens. In fog the light was useless, so he rang a bell instead. "
)


class Library:
    def __init__(self, warehouse: api.Warehouse, changed: Callable[[Manifest], bool]) -> None:
        """`changed` is told of each commit that it comes to, again and again until it is true."""
        self.warehouse, self._changed = warehouse, changed
        warehouse.description = DESCRIPTION
        self._puts = SimpleQueue[tuple[list[api.Document], Future[api.IndexReport]]]()
        self._writing, self._following, self._closed = Lock(), Lock(), Event()
        self._seen: Manifest | None = None
        self._is_settled = True

    def start(self) -> None:
        load_kernels()
        self.follow()
        Thread(target=self._keep_following, daemon=True).start()

    def close(self) -> None:
        self._closed.set()
        with self._following:
            self.warehouse.close()

    def follow(self) -> None:
        with self._following:
            if self._closed.is_set():
                return
            self.warehouse.follow()
            if (manifest := self.warehouse.searchers.manifest) != self._seen:
                self._is_settled = self._changed(manifest)
                is_new = not self._seen or self._seen.extras != manifest.extras
                self._seen = manifest
                warm(self.warehouse, is_new)
                list_folder(self.warehouse, "", 0, 1)  # which sorts the names of new segments
            elif not self._is_settled:
                self._is_settled = self._changed(manifest)

    def put(self, documents: list[api.Document]) -> api.IndexReport:
        """Whoever gets the lock writes for all who wait, so that they share a segment."""
        self._puts.put((documents, mine := Future[api.IndexReport]()))
        with self._writing:
            group = []
            with suppress(Empty):
                while not mine.done():
                    group.append(self._puts.get_nowait())
            if group:
                self._write(group)
        return mine.result()

    def change(self, work: Callable[[api.Warehouse], Result]) -> Result:
        with self._writing:
            return work(self.warehouse)

    def _write(self, group: list[tuple[list[api.Document], Future[api.IndexReport]]]) -> None:
        try:
            report = self.warehouse.add({d.name: d for some, _ in group for d in some}.values())
        except BaseException as error:
            for _, future in group:
                future.set_exception(error)
            return
        for documents, future in group:
            future.set_result(_part(report, {one.name for one in documents}))

    def _keep_following(self) -> None:
        fault = None
        seconds = _BUCKET_SECONDS if isinstance(self.warehouse.root, str) else _FOLDER_SECONDS
        while not self._closed.wait(seconds):
            try:
                self.follow()
                fault = None
            except (EcholineError, OSError, sqlite3.Error) as error:
                if fault != (fault := str(error)):
                    _log.warning("The latest commit cannot be used: %s", fault)


def load_kernels() -> None:
    edited = _SAMPLE.replace(" the ", " a ").replace("afternoon", "afternon")
    with api.temporary() as sample:
        texts = {"copied": _SAMPLE * 2, "long": "word " * 50_000}
        sample.add(api.Document(name, text, language="en") for name, text in texts.items())
        for text in (_SAMPLE, f'He wrote "{edited}" (Keeper, 1902).'):
            sample.sources(text)
            sample.sources(text * 2)  # long enough for chains
            sample.check(text)


def warm(warehouse: api.Warehouse, with_model: bool = False) -> None:
    """A segment's lists are read at its first search, and a model at its first check."""
    with warehouse.searchers.acquire() as searcher:
        firsts = [StoredDocument(r.segment, int(r.searched.argmax())) for r in searcher.readers]
        text = " ".join(one.text[:300] for one in firsts[:50])
    if text:
        warehouse.sources(text)
        warehouse.sources(text[:100])
    if text and with_model:
        warehouse.check(text[:3000])


def _part(report: api.IndexReport, names: set[str]) -> api.IndexReport:
    """What a run did with some of its documents."""
    verbs = [verb for verb, name in report.actions if name in names]
    failures = [one for one in report.failures if one.name in names]
    repeated = [name for name in report.repeated if name in names]
    added, changed = verbs.count("add"), verbs.count("change")
    return replace(
        report,
        added=added,
        changed=changed,
        unchanged=len(names) - added - changed - len(failures) - len(repeated),
        repeated=repeated,
        erased=0,  # the route has refused those
        relabelled=verbs.count("relabel"),
        failures=failures,
        warnings=[one for one in report.warnings if one.name in names],
    )
