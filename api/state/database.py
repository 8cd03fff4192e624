"""One file, as private as the warehouse. A transaction is on the disk when it returns."""

import hashlib
import shutil
import sqlite3
from collections.abc import Iterator
from contextlib import closing, contextmanager, suppress
from datetime import UTC, datetime
from pathlib import Path
from typing import Any

from platformdirs import user_data_path

from ...core.errors import WarehouseError
from ...core.scratch import Scratch
from ...warehouse.storage import Root
from .migrations import MIGRATIONS

OPEN = "state IN ('waiting', 'running')"  # of a job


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
        if not path.exists():
            path.touch(0o600)
        try:
            if _version(path) != len(MIGRATIONS):
                self._migrate()
        except sqlite3.DatabaseError as error:
            raise WarehouseError(
                f"{path} cannot be read ({error}). Restore it, or move it away."
            ) from error

    @classmethod
    @contextmanager
    def unchanged(cls, path: Path) -> Iterator["Database"]:
        """For who only looks. A file of an older version is migrated in a copy."""
        is_old = False
        with suppress(sqlite3.DatabaseError):  # opening it then says what is wrong
            is_old = _version(path) < len(MIGRATIONS)
        with Scratch() as folder:
            yield cls(Path(shutil.copy(path, folder)) if is_old else path)

    @contextmanager
    def transaction(self) -> Iterator[sqlite3.Connection]:
        with closing(self._connect()) as connection, connection:
            connection.execute("BEGIN IMMEDIATE")
            yield connection

    def rows(self, query: str, *params: object) -> list[dict[str, Any]]:
        """Run one statement."""
        with closing(self._connect()) as connection:
            return list(map(dict, connection.execute(query, params)))

    def _migrate(self) -> None:
        with self.transaction() as connection:
            ((version,),) = connection.execute("PRAGMA user_version")
            if version > len(MIGRATIONS):
                raise WarehouseError(
                    f"{self.path} was written by a later echoline. Upgrade this one."
                )
            for step in MIGRATIONS[version:]:
                step(connection)
            connection.execute(f"PRAGMA user_version = {len(MIGRATIONS)}")

    def _connect(self) -> sqlite3.Connection:
        connection = sqlite3.connect(self.path, timeout=60, isolation_level=None)
        connection.row_factory = sqlite3.Row
        connection.create_function("casefold", 1, str.casefold, deterministic=True)
        # What is deleted is overwritten, and the rollback journal leaves no copy of it.
        connection.executescript(
            "PRAGMA foreign_keys = ON; PRAGMA secure_delete = ON; PRAGMA synchronous = EXTRA"
        )
        return connection


def _version(path: Path) -> int:
    with closing(sqlite3.connect(path, timeout=60)) as connection:
        return int(connection.execute("PRAGMA user_version").fetchone()[0])
