"""How a query gives credit: quotations, citations and reference lists."""

from .credit import Credit
from .references import ReferenceLists, reference_entries

__all__ = ["Credit", "ReferenceLists", "reference_entries"]
