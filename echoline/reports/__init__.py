"""Self-contained HTML pages."""

from .findings import report
from .page import Page

__all__ = ["Page", "report"]
