"""The clusters of passages that a job found. They go with their job."""

import sqlite3
from collections.abc import Iterable
from dataclasses import astuple, fields
from typing import Any

from ...queries.corpus.clusters.results import ClusterPlace
from .database import Database

COLUMNS = [one.name for one in fields(ClusterPlace)]
_LISTED = ", ".join(f'"{name}"' for name in COLUMNS)
# A cluster is shown whole, if any of its places fits.
_FITTING = """FROM places WHERE job = ?1 AND (?2 = '' OR cluster IN (
    SELECT cluster FROM places WHERE job = ?1 AND instr(searched, ?2)))"""


def save(connection: sqlite3.Connection, job: str, places: Iterable[ClusterPlace]) -> None:
    connection.executemany(
        f"INSERT INTO places (job, searched, {_LISTED}) VALUES (?, ?{', ?' * len(COLUMNS)})",
        ((job, _folded(f"{one.name} {one.text}"), *astuple(one)) for one in places),
    )


def count(database: Database, job: str, having: str = "") -> tuple[int, int]:
    """The clusters that have some text in a name or a passage, and their places."""
    totals = "count(DISTINCT cluster) AS clusters, count(*) AS places"
    (row,) = database.rows(f"SELECT {totals} {_FITTING}", job, _folded(having))
    return row["clusters"], row["places"]


def listed(
    database: Database, job: str, having: str, offset: int, limit: int
) -> list[ClusterPlace]:
    query = f"SELECT {_LISTED} {_FITTING} ORDER BY cluster, rowid LIMIT ?3 OFFSET ?4"
    return list(map(_place, database.rows(query, job, _folded(having), limit, offset)))


def one_cluster(database: Database, job: str, number: int) -> list[ClusterPlace]:
    query = f"SELECT {_LISTED} FROM places WHERE job = ? AND cluster = ? ORDER BY rowid"
    return list(map(_place, database.rows(query, job, number)))


def _place(row: dict[str, Any]) -> ClusterPlace:
    first = row.pop("first")
    return ClusterPlace(**row, first=None if first is None else bool(first))


def _folded(text: str) -> str:
    return " ".join(text.casefold().split())
