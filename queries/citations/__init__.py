"""How a query gives credit: quotations, citations and reference lists."""

from .credit import Credit
from .references import reference_entries

__all__ = ["Credit", "reference_entries"]
