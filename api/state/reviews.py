"""What readers have done to the findings of kept checks."""

import json
from collections.abc import Mapping
from typing import Any

from .database import Database


class StaleReview(Exception):
    """Someone else has changed it since it was read."""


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
