"""Who may do what. Tokens are random, so one round of SHA-256 is enough to keep them by."""

import hashlib
import secrets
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

    @property
    def logged(self) -> str:
        """Who may only search may be a student."""
        return self.name if self.may("review") else "(a search token)"


class Tokens:
    def __init__(self, database: Database) -> None:
        self._database = database
        rows = database.rows("SELECT digest, name, role FROM tokens")
        self._users = {row["digest"]: User(row["name"], row["role"]) for row in rows}
        self._tickets: dict[str, str] = {}

    def user(self, token: str) -> User | None:
        return self._users.get(digest_of(token))

    def by_key(self, key: str) -> User | None:
        """A key is a token's digest."""
        return self._users.get(key)

    def keys_of(self, name: str) -> list[str]:
        return [key for key, user in list(self._users.items()) if user.name == name]

    def key_of_account(self, account: str, email: str | None) -> str | None:
        """An address counts only at the first sign-in, since a school may give it to another."""
        with self._database.transaction() as connection:
            known = "SELECT digest FROM tokens WHERE account = ?"
            if not connection.execute(known, [account]).fetchone():
                connection.execute(
                    "UPDATE tokens SET account = ? WHERE account IS NULL AND email = ?",
                    (account, email and email.casefold()),
                )
            return next((str(key) for (key,) in connection.execute(known, [account])), None)

    def named(self, name: str) -> User | None:
        return next((one for one in list(self._users.values()) if one.name == name), None)

    def admit(self, token: str | None = None) -> str:
        """An administrator's token that lasts as long as this process."""
        token = token or secrets.token_urlsafe(32)
        self._users[digest_of(token)] = User(ADMINISTRATOR, "admin")
        return token

    def ticket(self, token: str) -> str:
        """It stands for a token once, since other users can read a browser's command line."""
        self._tickets[ticket := secrets.token_urlsafe(32)] = token
        return ticket

    def redeemed(self, given: str) -> str:
        return self._tickets.pop(given, given)

    def listed(self) -> list[dict[str, str]]:
        return self._database.rows("SELECT name, role, email, created FROM tokens ORDER BY name")

    def make(self, name: str, role: Role, email: str | None = None) -> str | None:
        """Who signs in with a school's account gets no token, which would outlast that account."""
        token, email = secrets.token_urlsafe(32), email and email.casefold()
        with self._database.transaction() as connection:
            taken = "SELECT name FROM tokens WHERE name = ? OR email = ?"
            for (other,) in [*connection.execute(taken, (name, email)), (ADMINISTRATOR,)]:
                if other == name:
                    raise UsageError(
                        f"There is a token named {name}. Revoke it, or choose another name."
                    )
                if other != ADMINISTRATOR:
                    raise UsageError(f"{other} has this e-mail address already.")
            connection.execute(
                "INSERT INTO tokens (name, digest, role, email, created) VALUES (?, ?, ?, ?, ?)",
                (name, digest_of(token), role, email, now()),
            )
        self._users[digest_of(token)] = User(name, role)
        return None if email else token

    def renew(self, name: str) -> str | None:
        """Another token for the same person. The old one ends, and so do their sessions."""
        token = secrets.token_urlsafe(32)
        renewing = "UPDATE tokens SET digest = ? WHERE name = ? AND email IS NULL RETURNING role"
        for row in self._database.rows(renewing, digest_of(token), name):
            old, self._users[digest_of(token)] = self.keys_of(name), User(name, row["role"])
            for key in old:
                del self._users[key]
            return token
        return None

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
                connection.execute("DELETE FROM sessions WHERE person = ?", [name])
        for (digest,) in rows:
            del self._users[digest]
        return bool(rows)


def digest_of(token: str) -> str:
    return hashlib.sha256(token.encode("utf-8", "replace")).hexdigest()
