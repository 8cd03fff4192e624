"""A warehouse in an S3 bucket. There are no locks: a commit is a conditional write, and time
stands in for readers' pins.
"""

import os
import tempfile
import time
from collections.abc import Iterator
from contextlib import AbstractContextManager, contextmanager, nullcontext, suppress
from datetime import UTC, datetime, timedelta
from functools import cache
from itertools import pairwise
from pathlib import Path
from typing import Any, BinaryIO

import pyarrow as pa

from ...core.errors import UsageError, WarehouseError
from ..manifest import FileEntry, Manifest
from .base import SEGMENT_FILE, file_key, listed_keys, manifest_key, manifest_numbers
from .cache import Cache

try:
    from botocore.exceptions import BotoCoreError
    from s3fs import S3FileSystem
except ImportError as missing:
    raise WarehouseError('A warehouse on S3 needs an extra: pip install ".[s3]"') from missing

# No writer takes longer than this from uploading a segment, or reading a manifest, to its commit.
_LONGEST_COMMIT = timedelta(days=1)
_DEFAULT_KEEP_HOURS = "24"
_PAUSES = (0.2, 1, 3)  # seconds before a write is tried again: two at once may both be refused
_RETRIES = {"mode": "standard", "total_max_attempts": 3}
_QUICK_FAILURE = {"connect_timeout": 2, "read_timeout": 30, "retries": _RETRIES}


@cache
def bucket_at(url: str) -> "Bucket":
    return Bucket(url)


class Bucket:
    def __init__(self, url: str) -> None:
        if "@" in url.removeprefix("s3://").partition("/")[0]:
            raise UsageError("Keep credentials out of the URL. AWS's own settings supply them.")
        self._url = url.rstrip("/")
        self.filesystem: Any = S3FileSystem(
            config_kwargs=_QUICK_FAILURE, use_listings_cache=False, skip_instance_cache=True
        )
        self.filesystem.retries = 1  # attempts around those of botocore

    def address(self, key: str) -> str:
        return f"{self._url}/{key}"

    def numbers(self) -> list[int]:
        return manifest_numbers(self._top())

    def manifest(self, number: int) -> Manifest:
        address = self.address(manifest_key(number))
        with self._reaching():
            content = self.filesystem.cat_file(address)
        return Manifest.from_json(number, content, address)

    def pin(self, number: int) -> AbstractContextManager[object]:
        return nullcontext()

    def size(self, key: str) -> int:
        with self._reaching():
            return int(self.filesystem.size(self.address(key)))

    def stream(self, key: str) -> BinaryIO:
        with self._reaching():
            stream: BinaryIO = self.filesystem.open(self.address(key), "rb")
        return stream

    def map(self, key: str, written: FileEntry) -> pa.Buffer:
        with self._reaching():
            return Cache().map(written, lambda: self.stream(key))

    def is_vacant(self) -> bool:
        return not self._top()

    def writing(self, wait: float) -> AbstractContextManager[object]:
        return nullcontext()

    @contextmanager
    def create(self, key: str) -> Iterator[BinaryIO]:
        with self._reaching(), tempfile.TemporaryDirectory(prefix="echoline-") as folder:
            with Path(folder, "upload").open("wb") as file:
                yield file
            self.filesystem.put_file(file.name, self.address(key))

    def publish(self, manifest: Manifest) -> bool:
        address, content = self.address(manifest_key(manifest.number)), manifest.to_json()
        # The name of a manifest that was swept is free again, so the condition is not enough.
        if self.numbers()[-1:] >= [manifest.number]:
            return False
        with self._reaching():
            for pause in _PAUSES:
                with suppress(OSError):
                    return self._write_once(address, content)
                time.sleep(pause)
            return self._write_once(address, content)

    def _write_once(self, address: str, content: bytes) -> bool:
        try:
            self.filesystem.pipe_file(address, content, mode="create")
        except OSError:
            # Stores differ in how they refuse, and a write whose answer was lost may be ours.
            with suppress(FileNotFoundError):
                return bool(self.filesystem.cat_file(address) == content)
            raise
        return True

    def sweep(self) -> int:
        now, top = datetime.now(UTC), self._top()
        keep = timedelta(hours=float(os.environ.get("ECHOLINE_KEEP_HOURS") or _DEFAULT_KEEP_HOURS))
        numbers = manifest_numbers(top)
        current, pinned = listed_keys(self.manifest(numbers[-1])), set[str]()
        expired: dict[str, FileEntry] = {}
        forgotten = []
        for number, successor in pairwise(numbers):
            superseded = now - top[manifest_key(successor)]["LastModified"]
            with suppress(FileNotFoundError):  # another writer is sweeping too
                old = self.manifest(number)
                if keep and superseded < keep:
                    pinned |= listed_keys(old) - current
                    continue
                for one in old.segments:
                    expired |= {file_key(one.id, file.name): file for file in one.files.values()}
                forgotten += [manifest_key(number)] * (superseded > _LONGEST_COMMIT)
        with self._reaching():
            stored = self.filesystem.find(self.address("segments"), detail=True)
            for name, details in stored.items():
                key = "/".join(name.split("/")[-3:])
                if not SEGMENT_FILE.fullmatch(key) or f"s3://{name}" != self.address(key):
                    continue  # a user's file, or a folder, which some stores list too
                # A young file that no manifest lists may be another writer's next commit.
                is_dead = key in expired or now - details["LastModified"] > _LONGEST_COMMIT
                if is_dead and key not in current and key not in pinned:
                    self.filesystem.rm_file(name)
            for key in forgotten:
                self.filesystem.rm_file(self.address(key))
        for key in expired.keys() - current - pinned:
            Cache().forget(expired[key])
        return len(pinned)

    def _top(self) -> dict[str, dict[str, Any]]:
        """What lies directly under the root, by name."""
        with suppress(FileNotFoundError), self._reaching():
            listed = self.filesystem.ls(self._url, detail=True)
            named = {one["name"].removeprefix(self._url[len("s3://") :]): one for one in listed}
            return {name.strip("/"): one for name, one in named.items() if name.strip("/")}
        return {}

    @contextmanager
    def _reaching(self) -> Iterator[None]:
        try:
            yield
        except FileNotFoundError:
            raise
        except (OSError, BotoCoreError) as error:
            raise WarehouseError(f"Cannot use {self._url}: {error}") from None
