"""Local copies of a bucket's files, which kernels can map. The least recently used go first."""

import hashlib
import os
import shutil
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path
from typing import BinaryIO
from uuid import uuid4

import pyarrow as pa
from platformdirs import user_cache_path

from ...core.wording import parse_bytes
from ..manifest import FileEntry
from . import disk

_DEFAULT_LIMIT = "20GB"


class Cache:
    """A copy is named by its checksum, so it cannot go stale, and any process may share it."""

    def __init__(self) -> None:
        self._folder = Path(os.environ.get("ECHOLINE_CACHE") or user_cache_path("echoline"), "s3")
        self._limit = parse_bytes(os.environ.get("ECHOLINE_CACHE_SIZE") or _DEFAULT_LIMIT)

    def map(self, written: FileEntry, download: Callable[[], BinaryIO]) -> pa.Buffer:
        copy = self._copy(written)
        with suppress(FileNotFoundError):
            os.utime(copy)
            return disk.mapped(copy)
        self._folder.mkdir(mode=0o700, parents=True, exist_ok=True)
        self._shrink(self._limit - written.bytes)
        draft = self._folder / f"{uuid4().hex}.part"
        try:
            with download() as source, draft.open("wb") as file:
                shutil.copyfileobj(source, file, 2**23)
            content = disk.mapped(draft)
            # A damaged file is handed over for what can be salvaged, but is not kept.
            if hashlib.sha256(content).hexdigest() == written.sha256:
                with suppress(OSError):
                    draft.replace(copy)
            return content
        finally:
            disk.erase(draft)
            self._shrink(self._limit)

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
                copies.append((status.st_mtime_ns, status.st_size, copy))
        total = sum(size for _, size, _ in copies)
        for _, size, copy in sorted(copies):
            if total > limit and disk.erase(copy):
                total -= size
