"""Know a row or a page again by its raw bytes, so that next month's dump is hardly parsed."""

from collections.abc import Callable
from dataclasses import dataclass
from hashlib import sha256
from typing import NamedTuple, Protocol

from ...core.errors import InputError
from ..document import Document

DIGITS = 16


class Seen(NamedTuple):
    """The stored document that a record gave."""

    name: str
    version: str | None


class Fingerprints(Protocol):
    def get(self, fingerprint: str, /) -> Seen | None: ...


@dataclass(frozen=True)
class Unchanged(Document):
    """A record that has given a stored document. It was not parsed, and so has no text."""

    read: Callable[[], list[Document | InputError]] = list  # in case that document has gone since


def fingerprinter(*context: object) -> Callable[[bytes], str]:
    """The context is all else that decides which document a record gives."""
    start = sha256(ascii(context).encode())

    def fingerprint(record: bytes) -> str:
        (hashed := start.copy()).update(record)
        return hashed.hexdigest()[:DIGITS]

    return fingerprint
