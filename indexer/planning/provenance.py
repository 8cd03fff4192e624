"""What the warehouse remembers of the archives and collections that its documents came in.

It is kept in each document's `stamp`, so it is committed, merged and removed with the document.
"""

import json
from collections import Counter, defaultdict
from collections.abc import Iterable, Mapping
from functools import lru_cache
from typing import NamedTuple


class Sending(NamedTuple):
    """A file held this document. A document lists its sendings, and the last one gave its text."""

    name: str  # the file's
    path: str | None
    stamp: str
    digest: str | None = None  # of the text that it held, once another file's has replaced that
    # On one document of a file that was read to its end: how many it held, and what failed.
    documents: int | None = None
    failures: tuple[tuple[str, str], ...] = ()


@lru_cache(maxsize=1024)  # most documents of a file have the same
def sendings(stamp: str | None) -> tuple[Sending, ...]:
    """There are none for a document that is a file of its own."""
    if not stamp or not stamp.startswith("["):
        return ()
    listed = (Sending(*fields) for fields in json.loads(stamp))
    return tuple(one._replace(failures=tuple((a, b) for a, b in one.failures)) for one in listed)


@lru_cache(maxsize=1024)
def stamp_of(*sent: Sending) -> str:
    return json.dumps(sent, separators=(",", ":"))


class Ledger:
    """The stamps of all documents, looked up by file."""

    def __init__(self, stamps: Mapping[str, str | None]) -> None:
        self.held: dict[str, list[str]] = defaultdict(list)  # the documents that each file sent
        self._counts = Counter[tuple[str, str | None, str]]()
        self._receipts: dict[tuple[str, str | None, str], Sending] = {}
        for name, stamp in stamps.items():
            for sent in sendings(stamp):
                self.held[sent.name].append(name)
                self._counts[sent[:3]] += 1
                if sent.documents:
                    self._receipts[sent[:3]] = sent

    def receipt(self, file: Sending) -> Sending | None:
        """Proof that a file was read as it is now, and that all its documents are still in."""
        receipt = self._receipts.get(file[:3])
        return receipt if receipt and receipt.documents == self._counts[file[:3]] else None


def is_spared(name: str, file: str, failed: Iterable[str]) -> bool:
    """Whether a document may still be in a file, in a part of it that could not be read."""
    return any(part in (file, name) or name.startswith((f"{part}/", f"{part}#")) for part in failed)
