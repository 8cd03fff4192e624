"""Where a warehouse's files lie: in a folder, or in an S3 bucket."""

from pathlib import Path

from ...core.errors import UsageError
from .base import Storage
from .folder import LOCK_FILE, Folder

__all__ = ["LOCK_FILE", "Root", "Storage", "storage"]

# A folder is named by its path, and a bucket by its URL. Either can be sent to another machine.
Root = Path | str


def storage(root: Root) -> Storage:
    if isinstance(root, Path):
        return Folder(root)
    if not root.startswith("s3://"):  # s3fs would take a folder's name for a bucket's
        raise UsageError(f"{root} is no s3:// URL. Open a folder with echoline.open.")
    from .bucket import bucket_at  # its libraries are an extra

    return bucket_at(root)
