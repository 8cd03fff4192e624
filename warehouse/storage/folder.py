"""A warehouse in a folder. Locks keep writers apart, and tell which files readers still need."""

import hashlib
import os
import time
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager, suppress
from pathlib import Path
from typing import BinaryIO

import pyarrow as pa

from ...core.errors import ManifestError, WarehouseError
from ...core.scratch import try_lock
from ..manifest import FileEntry, Manifest
from . import disk
from .base import (
    CONTENTS,
    DATA_FILE,
    HISTORY,
    OWN_MANIFEST,
    file_key,
    manifest_key,
    manifest_numbers,
)
from .pages import listed_files, replaced_files

LOCK_FILE, _DRAFT = "echoline.lock", "echoline.draft"
# What a system leaves in a folder that is empty to its user.
_LITTER = "lost+found", ".DS_Store", "Thumbs.db", "desktop.ini", ".directory", ".gitkeep"


class Folder:
    filesystem = None

    def __init__(self, root: Path) -> None:
        self._root = root

    def address(self, key: str) -> str:
        return str(self._root / key)

    def numbers(self) -> list[int]:
        # A listing that a commit overtakes can miss both the old manifest and the new one.
        return manifest_numbers(self.names("")) or manifest_numbers(self.names(""))

    def manifest(self, number: int) -> Manifest:
        path = self._root / manifest_key(number)
        return Manifest.from_json(number, path.read_bytes(), str(path))

    def pin(self, number: int) -> ExitStack | None:
        """A pin holds only if its manifest is still the latest once it is locked.

        So a writer that finds an older one unlocked knows that nobody can still come to read it.
        """
        with suppress(FileNotFoundError), ExitStack() as stack:
            file = stack.enter_context((self._root / manifest_key(number)).open("rb"))
            if try_lock(file, shared=True) and self.numbers()[-1:] == [number]:
                return stack.pop_all()
        return None

    def files(self) -> dict[str, int]:
        sizes = {}
        for folder in (CONTENTS, HISTORY, *self._segment_folders()):
            # It may be swept meanwhile.
            with suppress(FileNotFoundError), os.scandir(self._root / folder) as entries:
                for entry in entries:
                    key = f"{folder}/{entry.name}"
                    if DATA_FILE.fullmatch(key) or OWN_MANIFEST.match(key):
                        with suppress(FileNotFoundError):
                            sizes[key] = entry.stat().st_size
        return sizes

    def names(self, folder: str) -> list[str]:
        path = self._root / folder
        return os.listdir(path) if path.is_dir() else []  # noqa: PTH208

    def size(self, key: str) -> int:
        return (self._root / key).stat().st_size

    def read(self, key: str) -> bytes:
        return (self._root / key).read_bytes()

    def checksum(self, key: str) -> str:
        with (self._root / key).open("rb") as file:
            return hashlib.file_digest(file, "sha256").hexdigest()

    def map(self, key: str, written: FileEntry, has_checksums: bool) -> pa.Buffer:
        return disk.mapped(self._root / key)

    def is_vacant(self) -> bool:
        return not self._root.is_file() and set(self.names("")) <= {LOCK_FILE, _DRAFT, *_LITTER}

    @contextmanager
    def writing(self, wait: float) -> Iterator[None]:
        deadline = time.monotonic() + wait
        try:
            disk.make_folder(self._root, 0o700)  # it holds the texts, whoever may read their files
            with (self._root / LOCK_FILE).open("ab") as file:
                while not try_lock(file):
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
        self._root.stat()  # one that was erased meanwhile must not come back
        disk.make_folder(path.parent)
        with disk.create(path) as file:
            yield file
        disk.sync_folder(path.parent)

    def erase(self, key: str) -> None:
        self._erased(key)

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

    def sweep(self, thorough: bool) -> int:
        """It goes by the manifests on disk, since a failed commit may or may not be among them."""
        *older, number = self.numbers()
        latest, replaced, pinned = self.manifest(number), dict[int, set[str]](), set[str]()
        # The latest manifest must outlast a power cut before anything that it replaced may go.
        disk.sync_folder(self._root)
        for number in older:
            files = set[str]()
            with suppress(ManifestError):
                files.update(replaced_files(self, self.manifest(number), latest))
            if self._is_pinned(number):
                pinned |= files
            else:
                replaced[number] = files
        dead = set[str]().union(*replaced.values())
        if thorough:
            dead.update(
                filter(DATA_FILE.fullmatch, self.files().keys() - listed_files(self, latest))
            )
        # Pages go last and manifests after them, so that a sweep that is cut short can be redone.
        left = {key for key in sorted(dead - pinned, reverse=True) if not self._erased(key)}
        for number in (number for number, files in replaced.items() if left.isdisjoint(files)):
            disk.erase(self._root / manifest_key(number))
        disk.erase(self._root / _DRAFT)
        for folder in self._segment_folders() if thorough else ():
            with suppress(OSError):
                (self._root / folder).rmdir()
        return len(pinned | left)

    def _erased(self, key: str) -> bool:
        """The last file of a segment takes its folder along."""
        is_erased = disk.erase(path := self._root / key)
        with suppress(OSError):
            path.parent.rmdir()
        return is_erased

    def _segment_folders(self) -> Iterator[str]:
        for folder in self._root.glob("segments/*/"):
            is_segment = DATA_FILE.fullmatch(file_key(folder.name, "texts.parquet"))
            if is_segment and not folder.is_symlink():
                yield f"segments/{folder.name}"

    def _is_pinned(self, number: int) -> bool:
        with (self._root / manifest_key(number)).open("r+b") as file:
            return not try_lock(file)
