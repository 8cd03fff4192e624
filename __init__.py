"""Where did this text come from? docs/python.md is the manual of these names."""

from importlib import import_module
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from .api import *  # noqa: F403
    from .reports import *  # noqa: F403


def __getattr__(name: str) -> Any:
    if name == "__all__":
        return __dir__()
    # `from .. import sql` asks here first, and must not load every floor.
    for floor in () if name in ("api", "sql") else ("reports", "api"):
        if name in (module := import_module(f".{floor}", __name__)).__all__:
            return getattr(module, name)
    raise AttributeError(f"module {__name__!r} has no attribute {name!r}")


def __dir__() -> list[str]:
    from . import api, reports

    return sorted({*api.__all__, *reports.__all__})
