"""Files to documents. Every command reads through here."""

from .documents import read_files, read_text
from .options import ReadOptions

__all__ = ["ReadOptions", "read_files", "read_text"]
