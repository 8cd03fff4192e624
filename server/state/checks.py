"""The findings of kept checks, their reviews, and the erasing of people from them."""

import json
import sqlite3
from collections.abc import Callable, Iterable, Mapping
from typing import Any

from pydantic import TypeAdapter

from ...api import Finding, InputError
from ...indexer.submissions import student_of
from ...reports.anonymity import without
from .database import Database

Covers = Callable[[str, str | None], bool]  # a document's name and author: whether it is erased

ERASED = "an erased document"
_FINDING = TypeAdapter(Finding)


class StaleReview(Exception):
    """Someone else has changed it since it was read."""


def save(connection: sqlite3.Connection, job: str, findings: Iterable[Finding]) -> None:
    connection.executemany(
        "INSERT INTO findings VALUES (?, ?, ?, NULL, ?, ?)",
        ((job, one.query, one.author, *_stored(one)) for one in findings),
    )


def findings(database: Database, job: str) -> list[Finding]:
    rows = database.rows("SELECT finding FROM findings WHERE job = ? ORDER BY rowid", job)
    return [_FINDING.validate_json(row["finding"]) for row in rows]


def failures(database: Database, job: str) -> list[InputError]:
    rows = database.rows("SELECT name, message FROM problems WHERE job = ?", job)
    return [InputError(row["name"], row["message"]) for row in rows]


def reviews(database: Database, job: str) -> dict[str, dict[str, Any]]:
    rows = database.rows(
        "SELECT query, review FROM findings WHERE job = ? AND review NOT NULL", job
    )
    return {row["query"]: json.loads(row["review"]) for row in rows}


def review(
    database: Database, job: str, query: str, new: Mapping[str, Any], by: str
) -> dict[str, Any]:
    """What is new in it is put down to `by`. A KeyError says that there is no such finding."""
    with database.transaction() as connection:
        which = "job = ? AND query = ?"
        if not (
            row := connection.execute(
                f"SELECT review FROM findings WHERE {which}", (job, query)
            ).fetchone()
        ):
            raise KeyError(query)
        old = json.loads(row["review"] or '{"revision": 0, "dismissed": [], "remarks": ""}')
        if new["revision"] != old["revision"]:
            raise StaleReview
        known = {(one["first"], one["words"], one["reason"]): one["by"] for one in old["dismissed"]}
        kept = {
            **new,
            "revision": old["revision"] + 1,
            "remarksBy": old.get("remarksBy") if new["remarks"] == old["remarks"] else by,
            "dismissed": [
                {**one, "by": known.get((one["first"], one["words"], one["reason"]), by)}
                for one in new["dismissed"]
            ],
        }
        connection.execute(
            f"UPDATE findings SET review = ? WHERE {which}", (json.dumps(kept), job, query)
        )
    return kept


def erase(database: Database, covers: Covers) -> int:
    """Drop their findings, and their names and texts from others'. Count what is dropped."""
    dropped = 0
    with database.transaction() as connection:
        run = connection.execute
        for row in run("SELECT rowid, query, author, authors, review FROM findings").fetchall():
            others = {name for name, by in json.loads(row["authors"]).items() if covers(name, by)}
            if covers(row["query"], row["author"]):
                dropped += run("DELETE FROM findings WHERE rowid = ?", [row[0]]).rowcount
            elif others:
                (stored,) = run("SELECT finding FROM findings WHERE rowid = ?", [row[0]]).fetchone()
                old = _FINDING.validate_json(stored)
                new = without(old, {*others, ERASED}, ERASED)
                renumbered = row["review"] and json.dumps(
                    _renumbered(json.loads(row["review"]), old, new)
                )
                run(
                    "UPDATE findings SET review = ?, authors = ?, finding = ? WHERE rowid = ?",
                    (renumbered, *_stored(new), row[0]),
                )
        for row in run("SELECT rowid, name FROM problems").fetchall():
            if covers(row["name"], student_of(row["name"])):
                dropped += run("DELETE FROM problems WHERE rowid = ?", [row[0]]).rowcount
        counts = "(SELECT count(*) FROM findings WHERE job = id)"
        run(f"DELETE FROM jobs WHERE kind = 'check' AND state = 'done' AND {counts} = 0")
        run(
            f"""UPDATE jobs SET result = json_object('documents', {counts},
            'failed', (SELECT count(*) FROM problems WHERE job = id)) WHERE state = 'done'"""
        )
        # Other jobs' results may quote anyone, and can be made again.
        run("DELETE FROM jobs WHERE kind != 'check' AND state NOT IN ('waiting', 'running')")
    return dropped


def _renumbered(review: dict[str, Any], old: Finding, new: Finding) -> dict[str, Any]:
    before, after = (sorted({match.whole.source for match in one.matches}) for one in (old, new))
    off = {name for number, name in enumerate(before) if number in review["off"]}
    numbers = [number for number, name in enumerate(after) if name in off]
    return review | {"off": numbers, "revision": review["revision"] + 1}


def _stored(finding: Finding) -> tuple[str, bytes]:
    return json.dumps(finding.authors), _FINDING.dump_json(finding)
