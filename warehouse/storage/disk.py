"""Steps on the local disk. Those that add something make it durable before they return."""

import os
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import BinaryIO

import portalocker
import pyarrow as pa


@contextmanager
def create(path: Path) -> Iterator[BinaryIO]:
    """Write a new file. Stored files are never written twice."""
    with path.open("xb") as file:
        yield file
        file.flush()
        os.fsync(file.fileno())


def make_folder(folder: Path) -> None:
    if not folder.is_dir():
        make_folder(folder.parent)
        folder.mkdir(exist_ok=True)
        sync_folder(folder.parent)


def sync_folder(folder: Path) -> None:
    """Make the names in a folder durable. Windows cannot open a folder, and journals them."""
    if sys.platform != "win32":
        descriptor = os.open(folder, os.O_RDONLY)
        try:
            os.fsync(descriptor)
        finally:
            os.close(descriptor)


def erase(file: Path) -> bool:
    try:
        file.unlink(missing_ok=True)
    except PermissionError:  # Windows keeps a file that any program has open
        return False
    return True


def mapped(path: Path) -> pa.Buffer:
    """The mapping lasts as long as the buffer, and holds no file descriptor."""
    with pa.memory_map(str(path)) as file:
        return file.read_buffer()


def lock_alone(file: BinaryIO) -> bool:
    return _try_lock(file, portalocker.LockFlags.EXCLUSIVE)


def lock_shared(file: BinaryIO) -> bool:
    return _try_lock(file, portalocker.LockFlags.SHARED)


def _try_lock(file: BinaryIO, kind: portalocker.LockFlags) -> bool:
    try:
        portalocker.lock(file, kind | portalocker.LockFlags.NON_BLOCKING)
    except portalocker.AlreadyLocked:
        return False
    return True
