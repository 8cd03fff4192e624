"""Find, open and make warehouses."""

import os
from pathlib import Path
from typing import TYPE_CHECKING

from ..core.errors import UsageError
from ..core.wording import parse_bytes
from ..indexer.files import StrPath, absolute
from ..warehouse import writer
from ..warehouse.recovery import committed
from ..warehouse.storage import Root, storage
from .warehouse import Warehouse

if TYPE_CHECKING:
    import duckdb


def open(
    path: StrPath | None = None,
    *,
    create: bool = False,
    wait: float = 0,
    scheduler: str | None = None,
    memory_limit: str | None = None,
) -> Warehouse:
    """Open the warehouse at `path`, else at `$ECHOLINE_WAREHOUSE`, else at `./echoline-data`.

    A call that writes waits up to `wait` seconds for another writer to finish. With the address
    of a Dask `scheduler`, or `$ECHOLINE_SCHEDULER`, its workers build the segments and each
    searches its share of them.
    """
    root, limit = _located(path), parse_bytes(memory_limit) if memory_limit else None
    if create:
        writer.create(root)
    # One with a damaged manifest opens, so that it can be repaired.
    writer.manifest_fault(root, thorough=False)
    return Warehouse(root, wait, scheduler or os.environ.get("ECHOLINE_SCHEDULER") or None, limit)


def attach(
    connection: "duckdb.DuckDBPyConnection", path: StrPath | None = None, *, prefix: str = ""
) -> None:
    """Give a connection every view and macro, over the latest commit. Call it again to move on.

    Where the connection has a table or macro of the same name, ours is `echoline_NAME`.
    A `prefix` opens every name, so that several warehouses can stand side by side.
    """
    from ..queries.engine import attachment  # only queries need numba

    attachment.attach(connection, open(path).root, prefix)


def exists(path: StrPath | None = None) -> bool:
    """Whether there is a warehouse where `open` would look."""
    root = _located(path)
    return bool(storage(root).numbers() or committed(root))


def _located(path: StrPath | None) -> Root:
    given = path or os.environ.get("ECHOLINE_WAREHOUSE") or "echoline-data"
    scheme, is_url, rest = os.fspath(given).partition("://")
    if is_url and scheme.lower() != "s3":
        raise UsageError(f"A warehouse is a folder or an s3:// URL, not {scheme}://.")
    return f"s3://{rest.rstrip('/')}" if is_url else Path(absolute(Path(given).expanduser()))
