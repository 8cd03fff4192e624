"""Jobs run one at a time, in order. One that a restart cut off is run again, once."""

import json
import secrets
import sqlite3
import time
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from threading import Event, Thread
from typing import Any, NamedTuple

from ...api.state import checks, clusters
from ...api.state.database import OPEN, Database, now
from ...api.state.rows import to_json
from ...core.errors import EcholineError, UsageError
from ...core.processes import Worker
from ...warehouse.snapshot import Snapshot
from ...warehouse.storage import Root
from ..access.audit import Audit
from ..access.sight import Sight
from ..lanes import too_busy
from ..limits import Limits
from ..refusals import cause_of
from . import tasks

_ATTEMPTS, _KEPT = 2, 50  # the second is for one person's ended jobs of one kind, but checks
_SHOWN = "id, kind, name, owner, course, about, created, state, error, result"
_RETRY_SECONDS = 1


class _Progress(NamedTuple):
    done: int = 0
    total: int = 0  # 0 while it is not known
    stage: str | None = None


class Jobs:
    def __init__(
        self,
        database: Database,
        root: Root,
        limits: Limits,
        audit: Audit,
        settle: Callable[[], None],
        sight_of: Callable[[str], Sight],
    ) -> None:
        """`settle` is called before a job counts as done. A job sees what its owner does."""
        self._audit, self._sight_of = audit, sight_of
        self._database, self._root, self._limits, self._settle = database, root, limits, settle
        self._worker, self._wake, self._is_closed = Worker(), Event(), False
        self._progress: dict[str, _Progress] = {}  # of the running job, unless it is cancelled
        self._failure: tuple[str, str, str] | None = None  # that is not in the database yet
        self._thread = Thread(target=self._run_all, daemon=True)

    def start(self) -> None:
        self._database.rows("UPDATE jobs SET state = 'waiting' WHERE state = 'running'")
        for row in self._database.rows(
            f"SELECT id FROM jobs WHERE {OPEN} AND attempts >= ?", _ATTEMPTS
        ):
            self._end(
                row["id"], "failed", "The server stopped twice while it ran. Try it with less."
            )
        self._thread.start()

    def close(self) -> None:
        self._is_closed = True
        self._wake.set()
        if self._thread.is_alive():
            self._thread.join(10)
        self._worker.close()

    def submit(
        self,
        kind: str,
        name: str,
        owner: str,
        files: Iterable[tuple[str, bytes]] = (),
        course: str | None = None,
        about: str | None = None,
        **options: object,
    ) -> dict[str, Any]:
        """The option `audited` is an entry for the audit, which gets it once the job has run."""
        job = secrets.token_hex(8)
        with self._database.transaction() as connection:
            ((waiting,),) = connection.execute(f"SELECT count(*) FROM jobs WHERE {OPEN}")
            if waiting >= self._limits.jobs:
                raise too_busy(f"{waiting} jobs are waiting, which is the limit.")
            connection.execute(
                "INSERT INTO jobs (id, kind, name, owner, course, about, created, options) "
                "VALUES (?, ?, ?, ?, ?, ?, ?, ?)",
                (job, kind, name, owner, course, about, now(), json.dumps(options)),
            )
            connection.executemany(
                "INSERT INTO uploads VALUES (?, ?, ?)", ((job, *f) for f in files)
            )
            connection.execute(
                f"""DELETE FROM jobs WHERE id IN (SELECT id FROM jobs WHERE kind != 'check'
                AND owner = ? AND kind = ? AND NOT {OPEN}
                ORDER BY rowid DESC LIMIT -1 OFFSET {_KEPT})""",
                (owner, kind),
            )
        (made,) = self.listed("id = ?", job)
        self._wake.set()
        return made

    def listed(
        self, where: str = "true", *params: object, offset: int = 0, limit: int | None = None
    ) -> list[dict[str, Any]]:
        """The latest first."""
        rows = self._database.rows(
            f"SELECT {_SHOWN} FROM jobs WHERE {where} ORDER BY rowid DESC LIMIT ? OFFSET ?",
            *(*params, limit or -1, offset),
        )
        queue = []
        if any(row["state"] == "waiting" for row in rows):
            opened = self._database.rows(f"SELECT id FROM jobs WHERE {OPEN} ORDER BY rowid")
            queue = [row["id"] for row in opened]
        for row in rows:
            row |= self._progress.get(row["id"], _Progress())._asdict()
            row["ahead"] = queue.index(row["id"]) if row["id"] in queue else 0
            row["result"] = json.loads(row["result"] or "null")
        return rows

    def count(self, where: str, *params: object) -> int:
        (row,) = self._database.rows(f"SELECT count(*) AS jobs FROM jobs WHERE {where}", *params)
        return int(row["jobs"])

    def open_options(self, kind: str) -> list[dict[str, Any]]:
        """Of those that wait or run, in order."""
        query = f"SELECT options FROM jobs WHERE {OPEN} AND kind = ? ORDER BY rowid"
        return [json.loads(row["options"]) for row in self._database.rows(query, kind)]

    def cancel(self, job: str) -> None:
        self._end(job, "cancelled")
        self._progress.pop(job, None)

    def delete(self, job: str) -> None:
        self._database.rows("DELETE FROM jobs WHERE id = ?", job)
        self._progress.pop(job, None)

    def _run_all(self) -> None:
        while not self._is_closed:
            try:
                self._run_next()
            except (EcholineError, sqlite3.Error, OSError):
                time.sleep(_RETRY_SECONDS)  # as when the disk is too full to note even a failure

    def _run_next(self) -> None:
        self._wake.clear()
        if self._failure:
            self._end(*self._failure)
            self._failure = None
        waiting = """SELECT id, kind, owner, options FROM jobs WHERE state = 'waiting'
            ORDER BY rowid LIMIT 1"""
        if not (rows := self._database.rows(waiting)):
            # An idle worker's libraries and model are not worth their memory.
            if not self._wake.wait(300):
                self._worker.close()
            return
        job = rows[0]["id"]
        self._progress = {job: _Progress()}
        try:
            options = json.loads(rows[0]["options"])
            if rows[0]["kind"] in tasks.SIGHTED:
                options["sight"] = self._sight_of(rows[0]["owner"])
            self._run(job, rows[0]["kind"], rows[0]["owner"], options)
        except (EcholineError, sqlite3.Error, OSError) as error:
            if self._is_closed:
                self._database.rows("UPDATE jobs SET attempts = attempts - 1 WHERE id = ?", job)
            else:
                self._failure = job, "failed", cause_of(error)

    def _run(self, job: str, kind: str, owner: str, options: dict[str, Any]) -> None:
        erasures, entry = self._erasures(), options.pop("audited", None)
        starting = """UPDATE jobs SET state = 'running', attempts = attempts + 1
            WHERE id = ? AND state = 'waiting'"""
        with self._database.transaction() as connection:
            if not connection.execute(starting, [job]).rowcount:
                return
            files = list(
                map(
                    tuple,
                    connection.execute("SELECT name, content FROM uploads WHERE job = ?", [job]),
                )
            )
        if kind == "keep":
            texts = checks.as_submissions(self._database, options["check"], options["prefix"])
            if not texts:
                raise UsageError("The check was deleted before its texts could be added.")
            options = {"documents": texts}

        def progress(*told: Any) -> None:
            if job in self._progress:
                self._progress[job] = _Progress(*told)

        with self._noting(owner, entry):
            outcome: tasks.Outcome = self._worker.call(
                tasks.run,
                *(kind, self._root, files, options),
                callback=progress,
                objection=lambda *_: (
                    "Stopped." if self._is_closed or job not in self._progress else None
                ),
            )
        self._settle()
        with self._database.transaction() as connection:
            # An erasure that comes after this look waits for the transaction, and sees its rows.
            if self._erasures() - erasures:
                again = "UPDATE jobs SET state = 'waiting', attempts = attempts - 1"
                connection.execute(f"{again} WHERE id = ? AND state = 'running'", [job])
                return
            done = """UPDATE jobs SET state = 'done', options = '{}', result = ?, page = ?,
                traces = ? WHERE id = ? AND state = 'running'"""
            kept = json.dumps(outcome.result), outcome.page, to_json(outcome.traces)
            if connection.execute(done, (*kept, job)).rowcount:
                connection.execute("DELETE FROM uploads WHERE job = ?", [job])
                checks.save(connection, job, outcome.findings)
                clusters.save(connection, job, outcome.places)
                note_problems(connection, outcome, job if kind == "check" else None)

    @contextmanager
    def _noting(self, owner: str, entry: dict[str, Any] | None) -> Iterator[None]:
        """A job that is stopped as it ends may have done its work, so the audit hears of it too."""
        doubt = " (perhaps not: the job was stopped)"
        try:
            yield
            doubt = ""
        finally:
            if entry:
                self._audit.note(owner, **entry | {"what": entry["what"] + doubt})

    def _erasures(self) -> set[str]:
        with Snapshot(self._root) as snapshot:
            return {one.id for one in snapshot.manifest.erased}

    def _end(self, job: str, state: str, error: str | None = None) -> None:
        with self._database.transaction() as connection:
            connection.execute(
                "UPDATE jobs SET state = ?, error = ?, options = '{}', traces = '[]' "
                f"WHERE id = ? AND {OPEN}",
                (state, error, job),
            )
            connection.execute("DELETE FROM uploads WHERE job = ?", [job])


def note_problems(connection: sqlite3.Connection, outcome: tasks.Outcome, job: str | None) -> None:
    over = {*outcome.names, *(one.name for one in outcome.problems)}
    connection.executemany(
        "DELETE FROM problems WHERE job IS ? AND name = ?", ((job, n) for n in over)
    )
    connection.executemany(
        "INSERT INTO problems VALUES (?, ?, ?, ?, ?)",
        ((job, *one[:3], to_json(one.byline)) for one in outcome.problems),
    )
