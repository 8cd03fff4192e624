"""What readers have done to the findings of kept checks."""

import json
import sqlite3
import time
from collections import Counter
from collections.abc import Container, Mapping, Sequence
from typing import Any

from ...core.byline import Byline, lasting_name
from ...core.records import from_row
from ...queries.reuse.passages.results import Finding
from ...warehouse.schema import digest
from .database import Database
from .rows import Summary, decoded


class StaleReview(Exception):
    """Someone else has changed it since it was read."""


def source_names(finding: Finding, numbers: Container[int]) -> list[str]:
    """A review numbers the sources that matched in order of name."""
    return [name for number, name in enumerate(_matched(finding)) if number in numbers]


def source_numbers(finding: Finding, names: Container[str]) -> list[int]:
    return [number for number, name in enumerate(_matched(finding)) if name in names]


def _matched(finding: Finding) -> list[str]:
    return sorted({match.whole.source for match in finding.matches})


def of_check(database: Database, job: str) -> dict[str, dict[str, Any]]:
    rows = database.rows(
        "SELECT query, review FROM findings WHERE job = ? AND review NOT NULL", job
    )
    return {row["query"]: json.loads(row["review"]) for row in rows}


def replace(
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
            "changed": time.time(),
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


def carry_over(connection: sqlite3.Connection, job: str, findings: Sequence[Finding]) -> None:
    """An essay that its course has reviewed in another check starts with the latest such review."""
    if not findings:
        return
    rows = connection.execute(
        """SELECT findings.rowid AS at, query, findings.traces, review
        FROM jobs JOIN findings ON job = id
        WHERE course = (SELECT course FROM jobs WHERE id = ?1) AND id != ?1 AND review NOT NULL
        ORDER BY json_extract(review, '$.changed'), at""",
        [job],
    )
    latest = {}
    for row in rows:
        summary = from_row(Summary, json.loads(row["traces"]))
        latest[_essay(row["query"], summary.byline, summary.text)] = row
    essays = [_essay(one.query, one.byline, digest(one.text)) for one in findings]
    uses = Counter(essays)
    for essay, finding in zip(essays, findings, strict=True):
        if (row := latest.get(essay)) and (uses[essay] == 1 or row["query"] == finding.query):
            review = json.loads(row["review"]) | {"revision": 1, "isCarried": True}
            if review["off"]:
                stored = connection.execute(
                    "SELECT finding FROM findings WHERE rowid = ?", [row["at"]]
                )
                old = decoded(json.loads(stored.fetchone()[0]))
                review["off"] = _same_sources(review["off"], old, finding)
            connection.execute(
                "UPDATE findings SET review = ? WHERE job = ? AND query = ?",
                (json.dumps(review), job, finding.query),
            )


def _essay(name: str, byline: Byline, text: str) -> tuple[str, str | None, str]:
    return lasting_name(name, byline.hand_in), byline.author, text


def _same_sources(numbers: list[int], old: Finding, new: Finding) -> list[int]:
    names = source_names(old, numbers)
    off = {lasting_name(one.source, one.hand_in) for one in old.sources if one.source in names}
    same = {one.source for one in new.sources if lasting_name(one.source, one.hand_in) in off}
    return source_numbers(new, same)
