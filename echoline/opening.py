"""Find, open and make warehouses."""

import os
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from tempfile import TemporaryDirectory

from .indexer.files import StrPath, absolute
from .store import Warehouse
from .warehouse import writer
from .warehouse.manifest import manifest_numbers
from .warehouse.snapshot import Snapshot


def open(path: StrPath | None = None, *, create: bool = False, wait: float = 0) -> Warehouse:
    """Open the warehouse at `path`, else at `$ECHOLINE_WAREHOUSE`, else at `./echoline-data`.

    A call that writes waits up to `wait` seconds for another writer to finish.
    """
    root = _located(path)
    if create:
        writer.create(root)
    Snapshot(root).close()
    return Warehouse(root, wait)


def exists(path: StrPath | None = None) -> bool:
    """Whether there is a warehouse where `open` would look."""
    return bool(manifest_numbers(_located(path)))


@contextmanager
def temporary(description: str = "a temporary warehouse") -> Iterator[Warehouse]:
    """An empty warehouse that is erased afterwards. Findings name it by its description."""
    with TemporaryDirectory(prefix="echoline-") as folder, open(folder, create=True) as warehouse:
        warehouse.description = description
        yield warehouse


def _located(path: StrPath | None) -> Path:
    given = path or os.environ.get("ECHOLINE_WAREHOUSE") or "echoline-data"
    return Path(absolute(Path(given).expanduser()))
