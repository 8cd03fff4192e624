"""It wrote the warehouse `format-3` and its server's database, each with rows in every table.

It was run as `python make_format_3.py FOLDER`. A released fixture is never made anew.
"""

import json
import shutil
import sqlite3
import sys
import time
from contextlib import closing
from pathlib import Path
from unittest.mock import patch

from make_format_2 import REMARK, TUTOR

import echoline
from echoline.api.state import database
from echoline.server import tokens
from echoline.warehouse import contents
from echoline.warehouse.merge_policy import MergePolicy
from mixed_library import FIRST, QUERY, QUESTIONS, SECOND, TEXTS, write_files
from serving import Server

ANSWERS = Path(__file__).parent / "warehouse/format-3.json"
# None needs the model, and none a score that a later release may improve.
ASKED = {
    **{name: QUESTIONS[name] for name in ("documents", "texts", "codes", "occurrences")},
    "more": """SELECT name, authors, hand_in::JSON, title, url, date, sections::JSON, fields::JSON,
        first_indexed_at::VARCHAR FROM documents ORDER BY 1""",
    "changes": "SELECT commit, committed_at::TEXT, name, doc_id, change FROM changes ORDER BY ALL",
    "windows": "FROM windows ORDER BY ALL",
    "passages": """SELECT source, source_start, source_end FROM passages($query, meaning := false)
        WHERE kind = 'verbatim'""",
}


def answers(warehouse):
    asked = {
        name: warehouse.sql(question, {"query": QUERY} if "$" in question else None).fetchall()
        for name, question in ASKED.items()
    }
    return json.loads(json.dumps(asked))


def served(server, check, clusters):
    """What a teacher's token of the stored database is shown, and what an administrator is."""
    client = server.using(TUTOR)
    paths = f"/api/checks/{check}", f"/api/checks/{check}/reviews", f"/api/clusters/{clusters}"
    shown = {path: client.get(path).raise_for_status().json() for path in paths}
    shown["courses"] = [one["name"] for one in client.get("/api/courses").json()]
    return shown | {
        path: server.client.get(path).json() for path in ("/api/tokens", "/api/erasures")
    }


def rows_by_table(root):
    with closing(sqlite3.connect(root / "server.sqlite")) as stored:
        names = stored.execute("SELECT name FROM sqlite_master WHERE type = 'table'").fetchall()
        return {
            name: stored.execute(f"SELECT count(*) FROM {name}").fetchone()[0] for (name,) in names
        }


def fill(root, files):
    contents.MOST_LOOSE, contents.PAGE_SEGMENTS, contents._MOST_DOCUMENTS = 2, 3, 1
    with echoline.open(root, create=True) as made:
        made.policy = MergePolicy(segment_chars=4000, fan_in=99)
        made.add([{"id": "erased", "text": FIRST, "author": "Dee"}], noisy=True, meaning=True)
        made.index(files, prefix="lib", labels=echoline.Labels(metadata={"year": "2021"}))
        rows = [
            {"id": 1, "v": 2, "text": SECOND, "title": "Baths", "geo": {"tags": ["a"]}, "p": 0.5},
            {"id": 2, "v": 1, "gone": True},
        ]
        made.add(rows, prefix="feed", version_column="v", deleted_column="gone")
        made.remove("lib/de.txt")


def use(server):
    client = server.using(TUTOR)
    server.client.post("/api/erase", json={"author": "Dee"}).raise_for_status()
    client.post("/api/session", json={"token": TUTOR}).raise_for_status()
    course = client.post("/api/courses", json={"name": "Bees"}).raise_for_status().json()["id"]
    essays = [("a.txt", QUERY), ("b.txt", f"“{TEXTS['en']}”"), ("c.pdf", "%PDF-")]
    form = {"files": [("files", one) for one in essays], "data": {"course": course}}
    check = server.ended(client.post("/api/checks", **form))["id"]
    review = {"query": "a.txt", "revision": 0, "off": [], "minWords": 0, "quotations": True}
    review |= {"dismissed": [{"first": 0, "words": 5, "reason": "Set text"}], "remarks": REMARK}
    client.put(f"/api/checks/{check}/review", json=review).raise_for_status()
    server.ended(client.post(f"/api/checks/{check}/keep"))
    clusters = server.ended(client.post("/api/clusters", json={}))["id"]
    shown = served(server, check, clusters)
    # It stays in the queue, with its file, since the server is killed.
    form["files"] = [("files", ("late.txt", QUERY * 100))]
    client.post("/api/checks", **form).raise_for_status()
    return {"jobs": [check, clusters], "server": shown}


def make(folder):
    write_files(files := folder / "library")
    (files / "paper.md").write_text(f"# Turnstiles\n\n## Methods\n\n{TEXTS['it']}\n")
    (export := files / "moodle/Ann Lee_48100_assignsubmission_file").mkdir(parents=True)
    (export / "Essay.txt").write_text(TEXTS["en"], "utf-8")
    time.sleep(2.1)  # for the files' times to count
    fill(root := folder / "warehouse", files)
    with patch("secrets.token_urlsafe", lambda _: TUTOR):
        tokens.Tokens(database.Database(database.state_file(root))).make("Tutor", "review")
    server = Server(root, "--jobs", 1)
    try:
        expected = use(server)
    finally:
        server.kill()
    with echoline.open(root) as made:
        expected["warehouse"] = answers(made)
    assert all(rows_by_table(root).values()), rows_by_table(root)
    shutil.copytree(
        root, ANSWERS.with_suffix(""), ignore=shutil.ignore_patterns("*.lock", "*-journal")
    )
    ANSWERS.write_text(json.dumps(expected, ensure_ascii=False), "utf-8")
    shutil.rmtree(files), shutil.rmtree(root), server.log.unlink()


if __name__ == "__main__":
    make(Path(sys.argv[1]))
