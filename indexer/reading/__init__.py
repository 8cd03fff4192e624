"""Files to documents. Every command reads through here."""

from .documents import as_wholes, read_files, read_text
from .options import ReadOptions

__all__ = ["ReadOptions", "as_wholes", "read_files", "read_text"]
