"""The floors below, imported at their first use, so that `--help` waits for no library."""

from importlib import import_module
from typing import TYPE_CHECKING

__all__ = ["api", "reports"]


class _Floor:
    def __init__(self, name: str) -> None:
        self._name = name

    def __getattr__(self, attribute: str) -> object:
        return getattr(import_module(self._name, __package__), attribute)


if TYPE_CHECKING:
    from .. import api, reports
else:
    api, reports = _Floor("..api"), _Floor("..reports")
