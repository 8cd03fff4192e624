"""Where a warehouse's files lie: in a folder, or in an S3 bucket."""

from pathlib import Path

from .base import Storage
from .folder import LOCK_FILE, Folder

__all__ = ["LOCK_FILE", "Root", "Storage", "storage"]

# A folder is named by its path, and a bucket by its URL. Either can be sent to another machine.
Root = Path | str


def storage(root: Root) -> Storage:
    if isinstance(root, Path):
        return Folder(root)
    from .bucket import bucket_at  # its libraries are an extra

    return bucket_at(root)
