"""Local copies of buckets' files, which kernels can map.

Each warehouse has a folder, from which goes whatever its manifest no longer lists. All share one
limit, past which the least recently used go first.
"""

import hashlib
import os
import re
import time
from collections.abc import Callable, Collection, Mapping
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

# Of some owners, those that the warehouse still has, each with the checksums of its files.
Listed = Callable[[Collection[str]], Mapping[str, Collection[str]]]

_DEFAULT_LIMIT = "20GB"
_ABANDONED_SECONDS = 3600  # after which a download that has not grown is a killed process's
_OWNER = re.compile("[0-9a-f]{32}")
_DERIVED = "derived"
_NO_BUCKET = "local"  # the folder for what is derived from warehouses on disk
# The copies that this process has held to their checksums, each as it was then.
_CHECKED: dict[Path, tuple[int, ...]] = {}
_HOMES: dict[str, str] = {}  # by owner, the folder through which this process has read it


class Cache:
    """A copy is named by its owner, which is a segment's id or a page's, and by its checksum.

    So it cannot go stale, and any process may share it.
    """

    def __init__(self, url: str | None = None) -> None:
        self._top = cache_folder() / "s3"
        self._folder = self._top / (_digest(url) if url else _NO_BUCKET)
        self._limit = parse_bytes(os.environ.get("ECHOLINE_CACHE_SIZE") or _DEFAULT_LIMIT)

    def map(
        self, key: str, written: FileEntry, download: Callable[[Path], None]
    ) -> tuple[pa.Buffer, bool]:
        """The file, and whether it is sound. A copy that is not is fetched again."""
        if not written.sha256.isalnum():
            raise ValueError("the manifest's checksum is not one")
        owner = owner_in(key)
        _HOMES[owner] = self._folder.name
        copy = self._folder / f"{owner}-{written.sha256}.parquet"
        with suppress(FileNotFoundError):
            status, content = copy.stat(), disk.mapped(copy)
            state = status.st_ino, status.st_size, status.st_mtime_ns
            if _CHECKED.get(copy) == state or _is_sound(content, written):
                _CHECKED[copy] = state
                os.utime(copy, ns=(time.time_ns(), status.st_mtime_ns))
                return content, True
        disk.erase(copy)
        draft = self._draft(self._folder)
        self._shrink(self._limit - written.bytes)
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
        """Numbers that take long to work out from a segment that has been read, and go with it.

        The key has the segment's id, and says how.
        """
        owner = owner_in(key)
        folder = self._top / _HOMES.get(owner, _NO_BUCKET)
        copy = folder / f"{owner}-{_DERIVED}-{_digest(key)}.parquet"
        with suppress(OSError, pa.ArrowException):
            with pq.ParquetFile(copy, page_checksum_verification=True) as file:
                numbers = np.array(file.read()[0])
            os.utime(copy)
            return numbers
        numbers = make()
        with suppress(OSError):
            draft = self._draft(folder)
            pq.write_table(
                pa.table({"number": numbers}), draft, use_dictionary=False, write_page_checksum=True
            )
            draft.replace(copy)
            self._shrink(self._limit)
        return numbers

    def keep_only(self, version: str, listed: Listed) -> None:
        """Drop what a version of the warehouse does not have.

        That is done once, and again only if a copy has come since, as for a reader that is behind.
        """
        self._drop_strays()
        if not self._folder.is_dir():
            return
        mark = self._folder.with_suffix(".seen")
        state = f"{version} {self._folder.stat().st_mtime_ns}".encode()
        with suppress(OSError):
            if mark.read_bytes() == state:
                return
        names = os.listdir(self._folder)  # noqa: PTH208, since a Path for each costs much more
        kept, is_done = listed({name.partition("-")[0] for name in names}), True
        for name in names:
            owner, _, rest = name.removesuffix(".parquet").partition("-")
            if owner not in kept or not (rest in kept[owner] or rest.startswith(_DERIVED)):
                is_done &= disk.erase(self._folder / name)
        if is_done:
            mark.write_bytes(state)

    def _draft(self, folder: Path) -> Path:
        """The place of a file that will move into a folder."""
        self._top.mkdir(mode=0o700, parents=True, exist_ok=True)
        folder.mkdir(mode=0o700, exist_ok=True)
        return self._top / f"{uuid4().hex}.part"

    def _shrink(self, limit: int) -> None:
        self._drop_strays()
        copies = []
        for copy in self._top.glob(f"*/{'?' * 32}-*.parquet"):
            with suppress(FileNotFoundError):
                status = copy.stat()
                copies.append((status.st_atime_ns, status.st_size, copy))
        total = sum(size for _, size, _ in copies)
        for _, size, copy in sorted(copies):
            if total > limit and disk.erase(copy):
                total -= size

    def _drop_strays(self) -> None:
        # Version 0.1.0 kept all copies together, with no sign of whose they were.
        for copy in self._top.glob("?" * 64 + ".parquet"):
            disk.erase(copy)
        for draft in self._top.glob("?" * 32 + ".part"):
            with suppress(FileNotFoundError):
                if time.time() - draft.stat().st_mtime > _ABANDONED_SECONDS:
                    disk.erase(draft)


def owner_in(key: str) -> str:
    """The id of the segment or the page that a key names."""
    if not (found := _OWNER.search(key)):
        raise ValueError(f"{key} names no segment or page")
    return found[0]


def _digest(text: str) -> str:
    return hashlib.sha256(text.encode()).hexdigest()[:32]


def _is_sound(content: pa.Buffer, written: FileEntry) -> bool:
    return hashlib.sha256(content).hexdigest() == written.sha256
