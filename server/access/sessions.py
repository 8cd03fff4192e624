"""Browsers that have signed in. A session is good for as long as the token that began it."""

import secrets
import time
from typing import NamedTuple

from ...api.state.database import Database
from ..tokens import Tokens, User, digest_of


class _Session(NamedTuple):
    person: str
    proof: str  # of its token, which cannot be guessed from it without the cookie
    expires: float


class Sessions:
    def __init__(self, database: Database, tokens: Tokens, seconds: float) -> None:
        self._database, self._tokens, self.seconds = database, tokens, seconds
        rows = database.rows("SELECT digest, person, proof, expires FROM sessions")
        self._open = {row.pop("digest"): _Session(**row) for row in rows}

    def begin(self, key: str) -> str:
        """The cookie's value. `key` is a token's digest."""
        secret, user = secrets.token_urlsafe(32), self._tokens.by_key(key)
        expires = time.time() + self.seconds
        session = _Session(user.name if user else "", digest_of(secret + key), expires)
        with self._database.transaction() as connection:
            gone = "DELETE FROM sessions WHERE expires < ? RETURNING digest"
            for (digest,) in connection.execute(gone, [time.time()]).fetchall():
                self._open.pop(digest, None)
            row = digest_of(secret), *session
            connection.execute("INSERT INTO sessions VALUES (?, ?, ?, ?)", row)
        self._open[digest_of(secret)] = session
        return secret

    def user(self, secret: str) -> User | None:
        session = self._open.get(digest_of(secret))
        if session and time.time() < session.expires:
            for key in self._tokens.keys_of(session.person):
                if digest_of(secret + key) == session.proof:
                    return self._tokens.by_key(key)
        return None

    def end(self, secret: str) -> None:
        self._database.rows("DELETE FROM sessions WHERE digest = ?", digest_of(secret))
        self._open.pop(digest_of(secret), None)
