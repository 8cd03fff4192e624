"""Local copies of a bucket's files, which kernels can map. The least recently used go first."""

import hashlib
import os
import time
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path
from typing import Any
from uuid import uuid4

import numpy as np
import pyarrow as pa
import pyarrow.parquet as pq
from numpy.typing import NDArray

from ...core.scratch import cache_folder
from ...core.wording import parse_bytes
from ..manifest import FileEntry
from . import disk

_DEFAULT_LIMIT = "20GB"
_ABANDONED_SECONDS = 3600  # after which a download that has not grown is a killed process's
# The copies that this process has held to their checksums, each as it was then.
_CHECKED: dict[Path, tuple[int, ...]] = {}


class Cache:
    """A copy is named by its checksum, so it cannot go stale, and any process may share it."""

    def __init__(self) -> None:
        self._folder = cache_folder() / "s3"
        self._limit = parse_bytes(os.environ.get("ECHOLINE_CACHE_SIZE") or _DEFAULT_LIMIT)

    def map(self, written: FileEntry, download: Callable[[Path], None]) -> tuple[pa.Buffer, bool]:
        """The file, and whether it is sound. A copy that is not is fetched again."""
        copy = self._copy(written)
        with suppress(FileNotFoundError):
            status, content = copy.stat(), disk.mapped(copy)
            state = status.st_ino, status.st_size, status.st_mtime_ns
            if _CHECKED.get(copy) == state or _is_sound(content, written):
                _CHECKED[copy] = state
                os.utime(copy, ns=(time.time_ns(), status.st_mtime_ns))
                return content, True
        disk.erase(copy)
        self._folder.mkdir(mode=0o700, parents=True, exist_ok=True)
        self._shrink(self._limit - written.bytes)
        draft = self._folder / f"{uuid4().hex}.part"
        try:
            download(draft)
            content = disk.mapped(draft)
            if is_sound := _is_sound(content, written):
                with suppress(OSError):
                    draft.replace(copy)
            return content, is_sound
        finally:
            disk.erase(draft)
            self._shrink(self._limit)

    def derived(self, key: str, make: Callable[[], NDArray[Any]]) -> NDArray[Any]:
        """Numbers that take long to work out from stored files. The key says which, and how."""
        copy = self._folder / f"{hashlib.sha256(key.encode()).hexdigest()}.parquet"
        with suppress(OSError, pa.ArrowException):
            with pq.ParquetFile(copy, page_checksum_verification=True) as file:
                numbers = np.array(file.read()[0])
            os.utime(copy)
            return numbers
        numbers, draft = make(), self._folder / f"{uuid4().hex}.part"
        with suppress(OSError):
            self._folder.mkdir(mode=0o700, parents=True, exist_ok=True)
            pq.write_table(
                pa.table({"number": numbers}), draft, use_dictionary=False, write_page_checksum=True
            )
            draft.replace(copy)
            self._shrink(self._limit)
        return numbers

    def forget(self, written: FileEntry) -> None:
        disk.erase(self._copy(written))

    def _copy(self, written: FileEntry) -> Path:
        if not written.sha256.isalnum():
            raise ValueError("the manifest's checksum is not one")
        return self._folder / f"{written.sha256}.parquet"

    def _shrink(self, limit: int) -> None:
        copies = []
        for copy in self._folder.glob("?" * 64 + ".parquet"):
            with suppress(FileNotFoundError):
                status = copy.stat()
                copies.append((status.st_atime_ns, status.st_size, copy))
        total = sum(size for _, size, _ in copies)
        for _, size, copy in sorted(copies):
            if total > limit and disk.erase(copy):
                total -= size
        for draft in self._folder.glob("?" * 32 + ".part"):
            with suppress(FileNotFoundError):
                if time.time() - draft.stat().st_mtime > _ABANDONED_SECONDS:
                    disk.erase(draft)


def _is_sound(content: pa.Buffer, written: FileEntry) -> bool:
    return hashlib.sha256(content).hexdigest() == written.sha256
