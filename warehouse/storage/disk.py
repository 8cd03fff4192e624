"""Steps on the local disk. Those that add something make it durable before they return."""

import os
import sys
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import BinaryIO

import pyarrow as pa

# Smaller files are read, since Linux allows a process only about 65,000 mappings.
_LEAST_MAPPED = 32_768


@contextmanager
def create(path: Path) -> Iterator[BinaryIO]:
    """Write a new file. Stored files are never written twice."""
    with path.open("xb") as file:
        yield file
        file.flush()
        _sync(file.fileno())


def make_folder(folder: Path, mode: int = 0o777) -> None:
    if not folder.is_dir():
        make_folder(folder.parent)
        folder.mkdir(mode, exist_ok=True)
        sync_folder(folder.parent)


def sync_folder(folder: Path) -> None:
    """Make the names in a folder durable. Windows cannot open a folder, and journals them."""
    if sys.platform != "win32":
        descriptor = os.open(folder, os.O_RDONLY)
        try:
            _sync(descriptor)
        finally:
            os.close(descriptor)


def _sync(descriptor: int) -> None:
    """On macOS `fsync` leaves the data in the drive's cache. Not every share there can do more."""
    if sys.platform == "darwin":
        import fcntl

        with suppress(OSError):
            fcntl.fcntl(descriptor, fcntl.F_FULLFSYNC)
            return
    os.fsync(descriptor)


def erase(file: Path) -> bool:
    try:
        file.unlink(missing_ok=True)
    except PermissionError:  # Windows keeps a file that any program has open
        return False
    return True


def mapped(path: Path) -> pa.Buffer:
    """The mapping lasts as long as the buffer, and holds no file descriptor."""
    if path.stat().st_size < _LEAST_MAPPED:
        return pa.py_buffer(path.read_bytes())
    with pa.memory_map(str(path)) as file:
        return file.read_buffer()
