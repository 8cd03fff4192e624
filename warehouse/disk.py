"""Every step that changes the disk, each made durable before it returns."""

import hashlib
import os
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import BinaryIO


@contextmanager
def create(path: Path) -> Iterator[BinaryIO]:
    """Write a new file. Stored files are never written twice."""
    with path.open("xb") as file:
        yield file
        file.flush()
        os.fsync(file.fileno())


def sync_folder(folder: Path) -> None:
    """Make the names in a folder durable. Windows cannot open a folder, and journals them."""
    if sys.platform != "win32":
        descriptor = os.open(folder, os.O_RDONLY)
        try:
            os.fsync(descriptor)
        finally:
            os.close(descriptor)


def publish(draft: Path, path: Path, content: bytes) -> None:
    """Make a file appear whole, or not at all."""
    draft.unlink(missing_ok=True)
    with create(draft) as file:
        file.write(content)
    draft.replace(path)
    sync_folder(path.parent)


def checksum(path: Path) -> str:
    with path.open("rb") as file:
        return hashlib.file_digest(file, "sha256").hexdigest()
