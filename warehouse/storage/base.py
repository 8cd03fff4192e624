"""What the format asks of a place that holds it, and the names that it uses there."""

import re
from collections.abc import Iterable
from contextlib import AbstractContextManager
from typing import Any, BinaryIO, Protocol

import pyarrow as pa

from ..manifest import FileEntry, Manifest
from ..schema import TABLES

_MANIFEST = re.compile(r"manifest-(\d{10})\.json")
_ID = "[0-9a-f]{32}"
CONTENTS = "contents"  # the folder of the pages, and of the mark of the latest commit
HISTORY = "history"  # the folder of the change log and the tombstones
# Clean-up deletes nothing that is not named like this. `sieve` is a table of format 1.
DATA_FILE = re.compile(
    rf"(segments/{_ID}/({'|'.join(TABLES)}|sieve)(-{_ID})?|{CONTENTS}/{_ID}"
    rf"|{HISTORY}/(changes|tombstones)-{_ID})\.parquet"
)
OWN_MANIFEST = re.compile(rf"segments/{_ID}/{_MANIFEST.pattern}$")


def manifest_key(number: int) -> str:
    return f"manifest-{number:010}.json"


def manifest_numbers(names: Iterable[str]) -> list[int]:
    return sorted(int(found[1]) for found in map(_MANIFEST.fullmatch, names) if found)


def file_key(segment_id: str, name: str) -> str:
    return f"segments/{segment_id}/{name}"


def contents_key(name: str) -> str:
    return f"{CONTENTS}/{name}"


def history_key(name: str) -> str:
    return f"{HISTORY}/{name}"


class Storage(Protocol):
    """A key is a file's path under the root, with slashes. A missing one is FileNotFoundError."""

    filesystem: Any  # the fsspec file system that DuckDB needs for `address`, if any

    def address(self, key: str) -> str:
        """The file's path or URL."""

    def numbers(self) -> list[int]:
        """The manifests, oldest first. The last one is the warehouse."""

    def manifest(self, number: int) -> Manifest: ...

    def pin(self, number: int) -> AbstractContextManager[object] | None:
        """Keep a manifest's files from being erased, unless it is no longer the latest."""

    def files(self) -> dict[str, int]:
        """The size of each page, of the history's and of each segment's files, committed or not."""

    def names(self, folder: str) -> list[str]:
        """What lies directly in it."""

    def size(self, key: str) -> int: ...

    def read(self, key: str) -> bytes: ...

    def checksum(self, key: str) -> str:
        """The SHA-256 of the stored bytes, past any cache."""

    def map(self, key: str, written: FileEntry, has_checksums: bool) -> pa.Buffer:
        """The file in memory, at no cost for the parts that are not read."""

    def is_vacant(self) -> bool:
        """Whether a warehouse may be made here."""

    def writing(self, wait: float) -> AbstractContextManager[object]:
        """Held by a writer from start to end. Failures to write come out as WarehouseError."""

    def create(self, key: str) -> AbstractContextManager[BinaryIO]:
        """Write a new file, which is durable once this ends."""

    def erase(self, key: str) -> None: ...

    def publish(self, manifest: Manifest) -> bool:
        """Make a manifest appear whole, unless another writer has taken its number."""

    def sweep(self, thorough: bool) -> int:
        """Erase the files that commits replaced, and count those that are kept for readers.

        A thorough one lists every file, and so finds debris too. No segment may be under
        construction then.
        """
