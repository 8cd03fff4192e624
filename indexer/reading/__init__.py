"""Files to documents. Every command reads through here."""

from .documents import read_documents, read_files, read_one, read_text
from .settings import Reading

__all__ = ["Reading", "read_documents", "read_files", "read_one", "read_text"]
