"""A reader's view: one manifest, pinned by a shared lock that dies with the process."""

import shlex
import time
from pathlib import Path
from typing import BinaryIO, Self

from .errors import WarehouseError
from .locks import lock_alone, lock_shared
from .manifest import manifest_numbers, manifest_path, read_manifest
from .segment import Segment

_ATTEMPTS = 200


class Snapshot:
    """The warehouse as of its latest commit. No writer erases these files until it is closed."""

    def __init__(self, root: Path) -> None:
        self.root = root
        number, self._pin = _pin_latest(root)
        try:
            self.manifest = read_manifest(root, number)
        except BaseException:
            self.close()
            raise
        self.segments = [Segment(root, entry) for entry in self.manifest.segments]

    def close(self) -> None:
        self.segments = []
        self._pin.close()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()


def latest_number(root: Path) -> int:
    """The number of the warehouse's latest commit."""
    # A listing that a commit overtakes can miss both the old manifest and the new one.
    numbers = manifest_numbers(root) or manifest_numbers(root)
    if not numbers:
        raise WarehouseError(
            f"There is no warehouse at {root}. Make one with: "
            f"echoline index -w {shlex.quote(str(root))} FOLDER"
        )
    return numbers[-1]


def is_pinned(root: Path, number: int) -> bool:
    with manifest_path(root, number).open("r+b") as file:
        return not lock_alone(file)


def _pin_latest(root: Path) -> tuple[int, BinaryIO]:
    """A pin holds only if its manifest is still the latest once it is locked.

    So a writer that finds an older manifest unlocked knows that nobody can still come to read it.
    """
    for attempt in range(_ATTEMPTS):
        time.sleep(attempt / 1000)
        number = latest_number(root)
        try:
            file = manifest_path(root, number).open("rb")
        except FileNotFoundError:
            continue
        if lock_shared(file) and latest_number(root) == number:
            return number, file
        file.close()
    raise WarehouseError(f"{root} cannot be read: another program holds a lock on its manifest.")
