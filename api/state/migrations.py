"""Each step takes the file from the version of its place here to the next. Add to the end only."""

import json
import sqlite3
from dataclasses import replace
from typing import Any

from ...indexer.migration import byline_of, hand_ins_of
from .rows import decoded, encoded, to_json

GENERAL = "general"  # the course of every submission that has no other


def _first(connection: sqlite3.Connection) -> None:
    _run(
        connection,
        """
        CREATE TABLE tokens (name TEXT PRIMARY KEY, digest TEXT UNIQUE, role TEXT, created TEXT);
        CREATE TABLE jobs (
            id TEXT PRIMARY KEY, kind TEXT, name TEXT, owner TEXT, created TEXT, options TEXT,
            state TEXT DEFAULT 'waiting', attempts INTEGER DEFAULT 0, error TEXT, result TEXT,
            page TEXT
        );
        CREATE TABLE uploads (job TEXT REFERENCES jobs ON DELETE CASCADE, name TEXT, content BLOB);
        CREATE TABLE findings (
            job TEXT REFERENCES jobs ON DELETE CASCADE, query TEXT, author TEXT, review TEXT,
            authors TEXT, finding TEXT, PRIMARY KEY (job, query)
        );
        -- Of a check, or with no job of the library.
        CREATE TABLE problems (
            job TEXT REFERENCES jobs ON DELETE CASCADE, name TEXT, kind TEXT, message TEXT
        )
        """,
    )


def _store_people(connection: sqlite3.Connection) -> None:
    """Whose each text is was guessed from its name, and is now stored with it."""
    _run(
        connection,
        """
        ALTER TABLE findings RENAME authors TO traces;
        ALTER TABLE problems ADD byline TEXT;
        ALTER TABLE jobs ADD traces TEXT;
        -- Those that have been carried out here.
        CREATE TABLE erasures (id TEXT PRIMARY KEY)
        """,
    )
    for (job,) in connection.execute("SELECT id FROM jobs UNION SELECT NULL").fetchall():
        _tell_people(connection, job)


def _tell_people(connection: sqlite3.Connection, job: str | None) -> None:
    def rows(column: str, table: str) -> list[Any]:
        query = f"SELECT rowid, {column} FROM {table} WHERE job IS ?"
        return connection.execute(query, [job]).fetchall()

    findings = {at: decoded(json.loads(stored)) for at, stored in rows("finding", "findings")}
    queries, problems = {one.query for one in findings.values()}, rows("name", "problems")
    sizes = {name: 0 for _, name in problems}
    sizes |= {m.whole.source: m.source_chars for one in findings.values() for m in one.matches}
    hand_ins = hand_ins_of(sizes | {one.query: len(one.text) for one in findings.values()})

    def facts(name: str, author: str | None) -> dict[str, Any]:
        byline = byline_of(name, author, hand_ins.get(name))
        return {"author": byline.author, "hand_in": byline.hand_in}

    for at, old in findings.items():
        sources = [
            replace(s, **facts(s.source, s.author), peer=s.source if s.source in queries else None)
            for s in old.sources
        ]
        new = replace(old, **facts(old.query, old.author), sources=sources)
        update = "UPDATE findings SET author = ?, traces = ?, finding = ? WHERE rowid = ?"
        connection.execute(update, (*encoded(new), at))
    for at, name in problems:
        byline = to_json(byline_of(name, None, hand_ins.get(name)))
        connection.execute("UPDATE problems SET byline = ? WHERE rowid = ?", (byline, at))


def _add_courses(connection: sqlite3.Connection) -> None:
    """Every reviewer saw all that was kept, so it goes to one course, which they all teach."""
    _run(
        connection,
        f"""
        CREATE TABLE courses (
            id TEXT PRIMARY KEY, name TEXT, keep_days INTEGER, owner TEXT, created TEXT
        );
        CREATE TABLE members (
            course TEXT REFERENCES courses ON DELETE CASCADE, person TEXT,
            PRIMARY KEY (course, person)
        );
        -- By digest, since a name may be a student's. It outlasts its course, whose students
        -- other courses' findings may still name.
        CREATE TABLE folders (digest TEXT PRIMARY KEY, course TEXT);
        CREATE TABLE sessions (digest TEXT PRIMARY KEY, person TEXT, proof TEXT, expires REAL);
        CREATE TABLE audit (
            at TEXT, person TEXT, action TEXT, what TEXT, job TEXT, document INTEGER, course TEXT
        );
        ALTER TABLE tokens ADD email TEXT;
        ALTER TABLE tokens ADD account TEXT;
        ALTER TABLE jobs ADD course TEXT REFERENCES courses;
        CREATE INDEX jobs_by_course ON jobs (course);
        INSERT INTO courses (id, name) VALUES ('{GENERAL}', 'General');
        INSERT INTO members SELECT '{GENERAL}', name FROM tokens WHERE role != 'admin';
        UPDATE jobs SET course = '{GENERAL}'
        """,
    )


def _keep_clusters(connection: sqlite3.Connection) -> None:
    _run(
        connection,
        """
        CREATE TABLE places (
            job TEXT REFERENCES jobs ON DELETE CASCADE, cluster INTEGER, documents INTEGER,
            name TEXT, start INTEGER, "end" INTEGER, words INTEGER, date TEXT, first INTEGER,
            text TEXT, searched TEXT
        );
        CREATE INDEX places_by_cluster ON places (job, cluster)
        """,
    )


def _tie_jobs(connection: sqlite3.Connection) -> None:
    """A page shows a job beside the check that it is about, and lists checks with no table scan."""
    _run(
        connection,
        """
        ALTER TABLE jobs ADD about TEXT;
        CREATE INDEX jobs_by_state ON jobs (state, kind);
        CREATE INDEX jobs_by_owner ON jobs (owner)
        """,
    )


def _run(connection: sqlite3.Connection, script: str) -> None:
    """`executescript` would commit the transaction."""
    for statement in script.split(";"):
        connection.execute(statement)


MIGRATIONS = [_first, _store_people, _add_courses, _keep_clusters, _tie_jobs]
