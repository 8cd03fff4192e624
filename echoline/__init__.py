"""Where did this text come from? docs/python.md is the manual of these names."""

from importlib import import_module
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from .api import *  # noqa: F403
    from .attribution.authors import *  # noqa: F403
    from .information import *  # noqa: F403
    from .reports import *  # noqa: F403
    from .style_changes import *  # noqa: F403

# Each is loaded when it is first needed: Arrow, DuckDB and numba take most of a second.
_PUBLIC = ("api", "reports", "attribution", "information", "style_changes")


def __getattr__(name: str) -> Any:
    if name == "__all__":
        return __dir__()
    if name in (*_PUBLIC, "cli", "indexer", "queries", "sql", "warehouse"):
        return import_module(f".{name}", __name__)
    for part in _PUBLIC:
        if name in (module := import_module(f".{part}", __name__)).__all__:
            return getattr(module, name)
    raise AttributeError(f"module {__name__!r} has no attribute {name!r}")


def __dir__() -> list[str]:
    return [name for part in _PUBLIC for name in import_module(f".{part}", __name__).__all__]
