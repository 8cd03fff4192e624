"""Who opened, exported or erased what. It holds no student's name, which would outlast erasure."""

from threading import Lock
from typing import Any, Literal

from cachetools import TTLCache

from ... import api
from ...api.state.database import Database, now
from ...warehouse.schema import doc_id

Action = Literal["opened", "exported", "queried", "added", "erased", "changed", "signed in"]
_SAME_VISIT_SECONDS = 600
# A title may name a student too, so it is shown only for as long as its job is kept.
_ENTRIES = """WITH entries AS (SELECT rowid AS number, at, person, action, what, job, document,
    course, (SELECT name FROM jobs WHERE id = job) AS title FROM audit)"""


class Audit:
    def __init__(self, database: Database, warehouse: api.Warehouse) -> None:
        self._database, self._warehouse, self._lock = database, warehouse, Lock()
        self._recent: TTLCache[object, bool] = TTLCache(10_000, _SAME_VISIT_SECONDS)

    def note(
        self,
        person: str,
        action: Action,
        what: str,
        *,
        job: str | None = None,
        document: str | None = None,
        course: str | None = None,
    ) -> None:
        """`what` names no student. Note a job before it is deleted, or its course is not known."""
        visit = person, action, what, job, document
        with self._lock:
            if visit in self._recent:
                return
        self._database.rows(
            """INSERT INTO audit (at, person, action, what, job, document, course)
            VALUES (?1, ?2, ?3, ?4, ?5, ?6,
            (SELECT name FROM courses
                WHERE id = coalesce(?7, (SELECT course FROM jobs WHERE id = ?5))))""",
            *(now(), person, action, what, job, document and doc_id(document), course),
        )
        if action in ("opened", "queried"):
            with self._lock:
                self._recent[visit] = True

    def note_rows(self, person: str, is_exported: bool) -> None:
        if is_exported:
            self.note(person, "exported", "the rows of a query")
        else:
            self.note(person, "queried", "the library")

    def listed(
        self, action: Action | None, search: str, offset: int, limit: int
    ) -> tuple[int, list[dict[str, Any]]]:
        """How many fit, and some, the latest first. A document is named while it is there."""
        fits = "FROM entries WHERE (?1 IS NULL OR action = ?1) AND (?2 = '' OR instr(casefold("
        fits += "printf('%s %s %s %s', person, what, title, course)), ?2))"
        given = action, search.strip().casefold()
        (counted,) = self._database.rows(f"{_ENTRIES} SELECT count(*) AS total {fits}", *given)
        rows = self._database.rows(
            f"{_ENTRIES} SELECT * {fits} ORDER BY number DESC LIMIT ?3 OFFSET ?4",
            *given,
            limit,
            offset,
        )
        with self._warehouse.searchers.acquire() as searcher:
            names = {d.doc_id: d.name for d in searcher.narrowed([r["document"] for r in rows])}
        return counted["total"], [row | {"document": names.get(row["document"])} for row in rows]
