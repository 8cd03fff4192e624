"""One file, as private as the warehouse. A transaction is on the disk when it returns."""

import hashlib
import sqlite3
from collections.abc import Iterator
from contextlib import closing, contextmanager
from datetime import UTC, datetime
from pathlib import Path
from typing import Any

from platformdirs import user_data_path

from ...core.errors import WarehouseError
from ...warehouse.storage import Root

# Each takes the file from the version of its place here to the next. Add to the end only.
MIGRATIONS = [
    """
    CREATE TABLE tokens (name TEXT PRIMARY KEY, digest TEXT UNIQUE, role TEXT, created TEXT);
    CREATE TABLE jobs (
        id TEXT PRIMARY KEY, kind TEXT, name TEXT, owner TEXT, created TEXT, options TEXT,
        state TEXT DEFAULT 'waiting', attempts INTEGER DEFAULT 0, error TEXT, result TEXT, page TEXT
    );
    CREATE TABLE uploads (job TEXT REFERENCES jobs ON DELETE CASCADE, name TEXT, content BLOB);
    CREATE TABLE findings (
        job TEXT REFERENCES jobs ON DELETE CASCADE, query TEXT, author TEXT, review TEXT,
        authors TEXT, finding TEXT, PRIMARY KEY (job, query)
    );
    -- Of a check, or with no job of the library.
    CREATE TABLE problems (
        job TEXT REFERENCES jobs ON DELETE CASCADE, name TEXT, kind TEXT, message TEXT
    );
    """,
]


def state_file(root: Root) -> Path:
    """In the warehouse's folder. A bucket cannot hold it, so then in the user's own."""
    if isinstance(root, Path):
        return root / "server.sqlite"
    return user_data_path("echoline") / f"{hashlib.sha256(root.encode()).hexdigest()[:16]}.sqlite"


def now() -> str:
    return datetime.now(UTC).isoformat(timespec="seconds")


class Database:
    def __init__(self, path: Path) -> None:
        self.path = path
        path.parent.mkdir(0o700, parents=True, exist_ok=True)
        path.touch(0o600)
        try:
            with closing(self._connect()) as connection:
                ((version,),) = connection.execute("PRAGMA user_version")
                if version > len(MIGRATIONS):
                    raise WarehouseError(
                        f"{path} was written by a later echoline. Upgrade this one."
                    )
                for number, script in enumerate(MIGRATIONS[version:], version + 1):
                    connection.executescript(
                        f"BEGIN; {script} PRAGMA user_version = {number}; COMMIT"
                    )
        except sqlite3.DatabaseError as error:
            raise WarehouseError(
                f"{path} cannot be read ({error}). Restore it, or move it away."
            ) from error

    @contextmanager
    def transaction(self) -> Iterator[sqlite3.Connection]:
        with closing(self._connect()) as connection, connection:
            connection.execute("BEGIN IMMEDIATE")
            yield connection

    def rows(self, query: str, *params: object) -> list[dict[str, Any]]:
        """Run one statement."""
        with closing(self._connect()) as connection:
            return list(map(dict, connection.execute(query, params)))

    def _connect(self) -> sqlite3.Connection:
        connection = sqlite3.connect(self.path, timeout=60, isolation_level=None)
        connection.row_factory = sqlite3.Row
        # What is deleted is overwritten, and the rollback journal leaves no copy of it.
        connection.executescript(
            "PRAGMA foreign_keys = ON; PRAGMA secure_delete = ON; PRAGMA synchronous = EXTRA"
        )
        return connection
