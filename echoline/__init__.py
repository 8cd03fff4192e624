"""Where did this text come from? docs/python.md is the manual of these names."""

from importlib import import_module
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from .api import *  # noqa: F403
    from .attribution import *  # noqa: F403
    from .information import *  # noqa: F403
    from .reports import *  # noqa: F403
    from .style_changes import *  # noqa: F403


def __getattr__(name: str) -> Any:
    # Arrow, DuckDB and numba take most of a second to load, which `--help` must not pay.
    if name in ("api", "cli", "indexer", "queries", "sql", "warehouse"):
        return import_module(f".{name}", __name__)
    return getattr(import_module(".api", __name__), name)


def __dir__() -> list[str]:
    return list(__getattr__("__all__"))
