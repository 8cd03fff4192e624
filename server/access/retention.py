"""Erase the checks and submissions that are older than their course keeps them."""

import logging
import sqlite3
from collections.abc import Callable
from datetime import UTC, datetime, timedelta
from threading import Event, Thread
from typing import NamedTuple

import pyarrow.compute as pc

from ...api.state.database import OPEN, Database
from ...core.errors import EcholineError
from ...core.wording import counted
from ..library import Library
from .audit import Audit
from .courses import Courses

_LOOK_SECONDS, _RETRY_SECONDS = 3600, 60
_PERSON = "(retention)"
_log = logging.getLogger("echoline.server")


class Expired(NamedTuple):
    checks: list[str]
    documents: list[str]


class Retention:
    def __init__(
        self,
        database: Database,
        library: Library,
        courses: Courses,
        audit: Audit,
        sweep: Callable[[], None],
    ) -> None:
        """`sweep` is called if a reader has kept some old files from being deleted."""
        self._database, self._library, self._sweep = database, library, sweep
        self._courses, self._audit = courses, audit
        self._wake, self._is_closed = Event(), False

    def start(self) -> None:
        Thread(target=self._keep_looking, daemon=True).start()

    def wake(self) -> None:
        self._wake.set()

    def close(self) -> None:
        self._is_closed = True
        self.wake()

    def expired(self, course: str, days: int, now: datetime) -> Expired:
        since = now - timedelta(days)
        rows = self._database.rows(
            f"SELECT id FROM jobs WHERE course = ? AND created < ? AND NOT {OPEN}",
            *(course, since.isoformat(timespec="seconds")),
        )
        stored = self._courses.submissions(self._library.warehouse, course)
        old = stored.filter(pc.field("first_indexed_at") < since.replace(tzinfo=None))
        return Expired([row["id"] for row in rows], old["name"].to_pylist())

    def carry_out(self, now: datetime) -> None:
        for course in self._courses:
            if not course.keep_days:
                continue
            checks, names = self.expired(course.id, course.keep_days, now)
            for check in checks:
                self._audit.note(_PERSON, "erased", "a check", job=check)
                self._database.rows("DELETE FROM jobs WHERE id = ?", check)
            # Other jobs, such as pages of authorship, have no course. Any of them may show it.
            for teacher in course.teachers:
                self._database.rows(
                    f"DELETE FROM jobs WHERE owner = ? AND course IS NULL AND NOT {OPEN} "
                    "AND created < ?",
                    *(teacher, (now - timedelta(course.keep_days)).isoformat(timespec="seconds")),
                )
            if names:
                self._purge(course.id, names)

    def _purge(self, course: str, names: list[str]) -> None:
        pinned = self._library.change(lambda warehouse: warehouse.purge(names))
        what = f"{counted(len(names), 'submission')} from the library"
        self._audit.note(_PERSON, "erased", what, course=course)
        self._library.follow()
        if pinned:
            self._sweep()

    def _keep_looking(self) -> None:
        while not self._is_closed:
            self._wake.clear()
            try:
                self.carry_out(datetime.now(UTC))
                self._wake.wait(_LOOK_SECONDS)
            except (EcholineError, OSError, sqlite3.Error) as error:
                _log.warning("Old submissions could not be erased yet: %s", type(error).__name__)
                self._wake.wait(_RETRY_SECONDS)
