"""Who may do what. Tokens are random, so one round of SHA-256 is enough to keep them by."""

import hashlib
import secrets
import sqlite3
from typing import Literal, NamedTuple, get_args

from ..api.state.database import Database, now
from ..core.errors import UsageError

Role = Literal["search", "review", "admin"]
ADMINISTRATOR = "administrator"


class User(NamedTuple):
    name: str
    role: Role

    def may(self, role: Role) -> bool:
        return get_args(Role).index(self.role) >= get_args(Role).index(role)


class Tokens:
    def __init__(self, database: Database) -> None:
        self._database = database
        rows = database.rows("SELECT digest, name, role FROM tokens")
        self._users = {row["digest"]: User(row["name"], row["role"]) for row in rows}
        self._tickets: dict[str, str] = {}

    def user(self, token: str) -> User | None:
        return self._users.get(_digest(token))

    def named(self, name: str) -> User | None:
        return next((one for one in list(self._users.values()) if one.name == name), None)

    def admit(self, token: str | None = None) -> str:
        """An administrator's token that lasts as long as this process."""
        token = token or secrets.token_urlsafe(32)
        self._users[_digest(token)] = User(ADMINISTRATOR, "admin")
        return token

    def ticket(self, token: str) -> str:
        """It stands for a token once, since other users can read a browser's command line."""
        self._tickets[ticket := secrets.token_urlsafe(32)] = token
        return ticket

    def redeemed(self, given: str) -> str:
        return self._tickets.pop(given, given)

    def listed(self) -> list[dict[str, str]]:
        return self._database.rows("SELECT name, role, created FROM tokens ORDER BY name")

    def make(self, name: str, role: Role) -> str:
        token = secrets.token_urlsafe(32)
        try:
            if name == ADMINISTRATOR:
                raise sqlite3.IntegrityError
            self._database.rows(
                "INSERT INTO tokens (name, digest, role, created) VALUES (?, ?, ?, ?)",
                name,
                _digest(token),
                role,
                now(),
            )
        except sqlite3.IntegrityError:
            raise UsageError(
                f"There is a token named {name}. Revoke it, or choose another name."
            ) from None
        self._users[_digest(token)] = User(name, role)
        return token

    def revoke(self, name: str) -> bool:
        with self._database.transaction() as connection:
            rows = connection.execute("SELECT digest FROM tokens WHERE name = ?", [name]).fetchall()
            connection.execute("DELETE FROM tokens WHERE name = ?", [name])
            # Whoever gets the name next must not get its checks.
            gone = [f"{name} (revoked {now()})", name] if rows else [name, name]
            connection.execute("UPDATE jobs SET owner = ? WHERE owner = ?", gone)
            connection.execute("UPDATE courses SET owner = ? WHERE owner = ?", gone)
            if rows:
                connection.execute("DELETE FROM members WHERE person = ?", [name])
        for (digest,) in rows:
            del self._users[digest]
        return bool(rows)


def _digest(token: str) -> str:
    return hashlib.sha256(token.encode("utf-8", "replace")).hexdigest()
