"""A warehouse in a folder. Locks keep writers apart, and tell which files readers still need."""

import os
import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import BinaryIO

import pyarrow as pa

from ...core.errors import WarehouseError
from ..manifest import FileEntry, Manifest
from . import disk
from .base import SEGMENT_FILE, listed_keys, manifest_key, manifest_numbers
from .disk import lock_alone, lock_shared

LOCK_FILE, _DRAFT = "echoline.lock", "echoline.draft"


class Folder:
    filesystem = None

    def __init__(self, root: Path) -> None:
        self._root = root

    def address(self, key: str) -> str:
        return str(self._root / key)

    def numbers(self) -> list[int]:
        # A listing that a commit overtakes can miss both the old manifest and the new one.
        return manifest_numbers(self._names()) or manifest_numbers(self._names())

    def manifest(self, number: int) -> Manifest:
        path = self._root / manifest_key(number)
        return Manifest.from_json(number, path.read_bytes(), str(path))

    def pin(self, number: int) -> BinaryIO | None:
        """A pin holds only if its manifest is still the latest once it is locked.

        So a writer that finds an older one unlocked knows that nobody can still come to read it.
        """
        with suppress(FileNotFoundError):
            file = (self._root / manifest_key(number)).open("rb")
            if lock_shared(file) and self.numbers()[-1:] == [number]:
                return file
            file.close()
        return None

    def size(self, key: str) -> int:
        return (self._root / key).stat().st_size

    def stream(self, key: str) -> BinaryIO:
        return (self._root / key).open("rb")

    def map(self, key: str, written: FileEntry) -> pa.Buffer:
        return disk.mapped(self._root / key)

    def is_vacant(self) -> bool:
        return not self._root.is_file() and set(self._names()) <= {LOCK_FILE, _DRAFT, "lost+found"}

    @contextmanager
    def writing(self, wait: float) -> Iterator[None]:
        deadline = time.monotonic() + wait
        try:
            disk.make_folder(self._root)
            with (self._root / LOCK_FILE).open("ab") as file:
                while not lock_alone(file):
                    if time.monotonic() >= deadline:
                        raise WarehouseError(
                            f"Another process is writing to {self._root}. Try again when it has "
                            "finished, or pass --wait SECONDS."
                        )
                    time.sleep(0.1)
                yield
        except OSError as error:
            raise WarehouseError(
                f"Cannot write to {self._root}: {error.strerror or error}. "
                "It stays as of its last commit."
            ) from error

    @contextmanager
    def create(self, key: str) -> Iterator[BinaryIO]:
        path = self._root / key
        disk.make_folder(path.parent)
        with disk.create(path) as file:
            yield file
        disk.sync_folder(path.parent)

    def publish(self, manifest: Manifest) -> bool:
        draft, path = self._root / _DRAFT, self._root / manifest_key(manifest.number)
        if self.numbers()[-1:] >= [manifest.number]:
            return False
        draft.unlink(missing_ok=True)
        with disk.create(draft) as file:
            file.write(manifest.to_json())
        draft.replace(path)
        disk.sync_folder(self._root)
        return True

    def sweep(self) -> int:
        """It goes by the manifests on disk, since a failed commit may or may not be among them.

        No segment may be under construction meanwhile.
        """
        *older, latest = self.numbers()
        current, pinned = listed_keys(self.manifest(latest)), set[str]()
        # The latest manifest must outlast a power cut before anything that it replaced may go.
        disk.sync_folder(self._root)
        for number in older:
            if self._is_pinned(number) or not disk.erase(self._root / manifest_key(number)):
                pinned |= listed_keys(self.manifest(number)) - current
        disk.erase(self._root / _DRAFT)
        for folder in self._root.glob("segments/*"):
            home = f"segments/{folder.name}"
            if SEGMENT_FILE.fullmatch(f"{home}/texts.parquet") and not folder.is_symlink():
                for key in {f"{home}/{file.name}" for file in folder.glob("*")} - current - pinned:
                    if SEGMENT_FILE.fullmatch(key) and not disk.erase(self._root / key):
                        pinned.add(key)
                with suppress(OSError):
                    folder.rmdir()
        return len(pinned)

    def _names(self) -> list[str]:
        return os.listdir(self._root) if self._root.is_dir() else []  # noqa: PTH208

    def _is_pinned(self, number: int) -> bool:
        with (self._root / manifest_key(number)).open("r+b") as file:
            return not lock_alone(file)
