"""The findings of kept checks."""

import json
import sqlite3
from collections.abc import Sequence

from ...core.byline import Byline
from ...core.errors import InputError
from ...core.records import from_row
from ...indexer.document import Document
from ...queries.reuse.passages.results import Finding
from .database import Database
from .reviews import carry_over
from .rows import decoded, encoded


def save(connection: sqlite3.Connection, job: str, findings: Sequence[Finding]) -> None:
    connection.executemany(
        "INSERT INTO findings (job, query, author, traces, finding) VALUES (?, ?, ?, ?, ?)",
        ((job, one.query, *encoded(one)) for one in findings),
    )
    carry_over(connection, job, findings)


def findings(database: Database, job: str) -> list[Finding]:
    rows = database.rows("SELECT finding FROM findings WHERE job = ? ORDER BY rowid", job)
    return [decoded(json.loads(row["finding"])) for row in rows]


def finding(database: Database, job: str, query: str) -> Finding:
    """A KeyError says that there is none."""
    for row in database.rows(
        "SELECT finding FROM findings WHERE job = ? AND query = ?", job, query
    ):
        return decoded(json.loads(row["finding"]))
    raise KeyError(query)


def failures(database: Database, job: str) -> list[InputError]:
    rows = database.rows("SELECT name, message, byline FROM problems WHERE job = ?", job)
    return [
        InputError(row["name"], row["message"], from_row(Byline, json.loads(row["byline"])).hand_in)
        for row in rows
    ]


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
