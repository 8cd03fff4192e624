"""Find a person's traces in what a server keeps, and take them out."""

import json
import re
import sqlite3
from collections.abc import Callable, Iterator
from dataclasses import dataclass, field
from functools import cached_property
from itertools import groupby
from typing import Any

from ...core.byline import Byline
from ...core.names import folded
from ...core.records import from_row
from ...indexer.document import Document
from ...indexer.erasing import Trace
from ...indexer.reading.documents import Read
from ...queries.reuse.passages.results import Finding
from ...warehouse.erasure import Erasure
from ...warehouse.schema import digest
from ..redaction import without
from .checks import kept_prefix
from .database import OPEN, Database
from .rows import Summary, as_upload, byline_of, decoded, documents_in, encoded, reading_of

ERASED = "an erased document"
_FINDINGS = """SELECT findings.rowid AS at, job, jobs.name AS title, query, findings.traces
    FROM findings JOIN jobs ON job = id ORDER BY job"""
_PROBLEMS = "SELECT rowid AS at, job, name, byline FROM problems"
_RESULTS = f"SELECT id, name, traces FROM jobs WHERE kind != 'check' AND NOT {OPEN}"
_LABELLINGS = f"""SELECT id, name, json_extract(options, '$.author') AS author FROM jobs
    WHERE kind = 'label' AND {OPEN} AND author NOT NULL"""


@dataclass
class Removals:
    """A line for each thing, for a person to read."""

    findings: list[str] = field(default_factory=list)  # with the files that could not be read
    excerpts: list[str] = field(default_factory=list)  # others' findings that lose a source
    uploads: list[str] = field(default_factory=list)
    results: list[str] = field(default_factory=list)  # of other jobs, which can be run again


class Kept:
    """Queued files are read to see whose they are, and only once."""

    def __init__(self, database: Database) -> None:
        self._database = database

    def traces(self) -> Iterator[Trace]:
        for row in self._database.rows(_FINDINGS):
            summary = _summary(row)
            yield _trace_of_finding(row, summary)
            yield from (Trace(one.name, one.byline) for one in summary.sources if not one.peer)
        yield from map(_trace_of_problem, self._database.rows(_PROBLEMS))
        for row in self._database.rows(_RESULTS):
            yield from _traces_of_result(row)
        for _, read in self._queued.values():
            yield from map(trace_of, read)

    def has_seen(self, erasure: Erasure) -> bool:
        return bool(self._database.rows("SELECT 1 FROM erasures WHERE id = ?", erasure.id))

    def erase(
        self, erasure: Erasure, is_stored: Callable[[str], bool], dry_run: bool = False
    ) -> Removals:
        """All in one transaction, which a dry run rolls back."""
        queued, sweep = self._queued, _Sweep(erasure, is_stored)
        with self._database.transaction() as connection:
            if connection.execute(
                "INSERT OR IGNORE INTO erasures VALUES (?)", [erasure.id]
            ).rowcount:
                sweep.checks(connection)
                sweep.results(connection)
                for job, (title, read) in queued.items():
                    sweep.uploads(connection, job, title, read)
            if dry_run:
                connection.rollback()
        return sweep.removals

    def mentions(self, names: list[str]) -> Iterator[str]:
        """What people typed that has a word of these names. Only a person can judge it."""
        words = {word for name in names for word in re.findall(r"\w{2,}", folded(name))}
        pattern = re.compile("|".join(w if not w.isascii() else rf"\b{w}\b" for w in words) or "$^")
        for place, text in self._typed():
            if text and pattern.search(folded(text)):
                yield f"{place}: {text}"

    def _typed(self) -> Iterator[tuple[str, str]]:
        for row in self._database.rows("SELECT name FROM tokens"):
            yield "The name of a token", row["name"]
        for row in self._database.rows("SELECT name FROM courses"):
            yield "The name of a course", row["name"]
        for row in self._database.rows("SELECT id, name, owner FROM jobs"):
            yield f"The title of job {row['id']}", row["name"]
            yield f"The owner of job {row['id']}", row["owner"]
        reviewed = "SELECT name, query, review FROM findings JOIN jobs ON job = id"
        for row in self._database.rows(f"{reviewed} WHERE review NOT NULL"):
            review, place = json.loads(row["review"]), f"{row['query']} in {row['name']}"
            yield f"A remark on {place}", review["remarks"]
            yield from ((f"A dismissal on {place}", one["reason"]) for one in review["dismissed"])

    @cached_property
    def _queued(self) -> dict[str, tuple[str, list[Read]]]:
        found = {}
        for job in self._database.rows(f"SELECT id, kind, name, options FROM jobs WHERE {OPEN}"):
            rows = self._database.rows("SELECT name, content FROM uploads WHERE job = ?", job["id"])
            options = reading_of(json.loads(job["options"]))
            uploads = [(row["name"], row["content"]) for row in rows]
            read = documents_in(uploads, **options, as_queries=job["kind"] != "index")
            found[job["id"]] = job["name"], list(read)
        return found


class _Sweep:
    def __init__(self, erasure: Erasure, is_stored: Callable[[str], bool]) -> None:
        self._erasure, self._is_stored, self.removals = erasure, is_stored, Removals()

    def checks(self, connection: sqlite3.Connection) -> None:
        touched = set()
        for job, some in groupby(connection.execute(_FINDINGS).fetchall(), lambda row: row["job"]):
            rows = [(row, _summary(row)) for row in some]
            gone = {row["query"] for row, one in rows if self._takes(_trace_of_finding(row, one))}
            for row, summary in rows:
                sources = {
                    one.name
                    for one in summary.sources
                    if (
                        one.peer in gone
                        if one.peer
                        else self._takes(Trace(*one[:2], None, one.name))
                    )
                }
                if row["query"] in gone:
                    connection.execute("DELETE FROM findings WHERE rowid = ?", [row["at"]])
                    self.removals.findings.append(f"{row['title']}: {row['query']}")
                    touched.add(job)
                elif sources:
                    _redact(connection, row["at"], sources)
                    self.removals.excerpts.append(f"{row['title']}: {row['query']}")
        for row in connection.execute(_PROBLEMS).fetchall():
            if self._takes(_trace_of_problem(row)):
                connection.execute("DELETE FROM problems WHERE rowid = ?", [row["at"]])
                self.removals.findings.append(row["name"])
                touched.add(row["job"])
        for job in touched:
            _recount(connection, job)

    def results(self, connection: sqlite3.Connection) -> None:
        for row in connection.execute(_RESULTS).fetchall():
            # A result of the first version does not say whom it names.
            is_untold = row["traces"] is None and bool(self._erasure.erased_at)
            if is_untold or any(map(self._takes, _traces_of_result(row))):
                connection.execute("DELETE FROM jobs WHERE id = ?", [row["id"]])
                self.removals.results.append(row["name"])
        for row in connection.execute(_LABELLINGS).fetchall():
            if self._erasure.covers(Byline.of(row["author"], None), None):
                connection.execute("DELETE FROM jobs WHERE id = ?", [row["id"]])
                self.removals.results.append(row["name"])

    def uploads(
        self, connection: sqlite3.Connection, job: str, title: str, read: list[Read]
    ) -> None:
        """The others' documents take the place of the files, which may hold everyone's."""
        gone = [one for one in read if self._takes(trace_of(one))]
        if gone and connection.execute("DELETE FROM uploads WHERE job = ?", [job]).rowcount:
            left = as_upload(one for one in read if one not in gone)
            connection.execute("INSERT INTO uploads VALUES (?, ?, ?)", (job, *left))
            self.removals.uploads += (f"{title}: {one.name}" for one in gone)

    def _takes(self, trace: Trace) -> bool:
        if trace.document and digest(trace.document) in self._erasure.documents:
            # Someone else may have taken the name since an erasure of format 2.
            return bool(self._erasure.erased_at) or not self._is_stored(trace.document)
        # What became a document that has stayed is not theirs, whatever its text.
        has_stayed = trace.document and self._is_stored(trace.document)
        return self._erasure.covers(trace.byline, None if has_stayed else trace.text)


def trace_of(read: Read) -> Trace:
    text = digest(read.text) if isinstance(read, Document) else None
    return Trace(read.name, byline_of(read), text)


def _summary(row: Any) -> Summary:
    return from_row(Summary, json.loads(row["traces"]))


def _trace_of_finding(row: Any, summary: Summary) -> Trace:
    document = f"{kept_prefix(row['job'], row['title'])}/{row['query']}"
    return Trace(row["query"], summary.byline, summary.text, document)


def _trace_of_problem(row: Any) -> Trace:
    byline = from_row(Byline, json.loads(row["byline"]))
    return Trace(row["name"], byline, None, None if row["job"] else row["name"])


def _traces_of_result(row: Any) -> list[Trace]:
    return [from_row(Trace, one) for one in json.loads(row["traces"] or "[]")]


def _redact(connection: sqlite3.Connection, at: int, sources: set[str]) -> None:
    query = "SELECT finding, review FROM findings WHERE rowid = ?"
    stored, review = connection.execute(query, [at]).fetchone()
    old = decoded(json.loads(stored))
    new = without(old, {*sources, ERASED}, ERASED)
    connection.execute(
        "UPDATE findings SET review = ?, author = ?, traces = ?, finding = ? WHERE rowid = ?",
        (review and json.dumps(_renumbered(json.loads(review), old, new)), *encoded(new), at),
    )


def _renumbered(review: dict[str, Any], old: Finding, new: Finding) -> dict[str, Any]:
    before, after = (sorted({match.whole.source for match in one.matches}) for one in (old, new))
    off = {name for number, name in enumerate(before) if number in review["off"]}
    numbers = [number for number, name in enumerate(after) if name in off]
    return review | {"off": numbers, "revision": review["revision"] + 1}


def _recount(connection: sqlite3.Connection, job: str | None) -> None:
    findings = "(SELECT count(*) FROM findings WHERE job = id)"
    failed = "(SELECT count(*) FROM problems WHERE job = id)"
    connection.execute(f"DELETE FROM jobs WHERE id = ? AND {findings} = 0", [job])
    counts = f"json_set(result, '$.documents', {findings}, '$.failed', {failed})"
    connection.execute(f"UPDATE jobs SET result = {counts} WHERE id = ?", [job])
