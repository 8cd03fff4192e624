"""The findings of kept checks, and their reviews."""

import json
import sqlite3
from collections.abc import Iterable, Mapping
from typing import Any

from ...core.byline import Byline
from ...core.errors import InputError
from ...core.records import from_row
from ...indexer.document import Document
from ...queries.reuse.passages.results import Finding
from .database import Database
from .rows import decoded, encoded


class StaleReview(Exception):
    """Someone else has changed it since it was read."""


def save(connection: sqlite3.Connection, job: str, findings: Iterable[Finding]) -> None:
    connection.executemany(
        "INSERT INTO findings (job, query, author, traces, finding) VALUES (?, ?, ?, ?, ?)",
        ((job, one.query, *encoded(one)) for one in findings),
    )


def findings(database: Database, job: str) -> list[Finding]:
    rows = database.rows("SELECT finding FROM findings WHERE job = ? ORDER BY rowid", job)
    return [decoded(json.loads(row["finding"])) for row in rows]


def failures(database: Database, job: str) -> list[InputError]:
    rows = database.rows("SELECT name, message, byline FROM problems WHERE job = ?", job)
    return [
        InputError(row["name"], row["message"], from_row(Byline, json.loads(row["byline"])).hand_in)
        for row in rows
    ]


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


def kept_prefix(job: str, title: str) -> str:
    """The folder of the warehouse to which a check's texts are added."""
    return f"submissions/{title} {job[:6]}"


def as_submissions(database: Database, job: str, prefix: str) -> list[Document]:
    return [
        Document(
            f"{prefix}/{one.query}",
            one.text,
            author=one.author,
            metadata={**one.metadata, "submission": "yes"},
            hand_in=one.hand_in,
            title=one.title,
            url=one.url,
            date=one.date,
            sections=tuple(one.marked_sections),
        )
        for one in findings(database, job)
    ]
