"""A row as a document, by the rules of `add`, whether or not it has an id."""

from dataclasses import replace
from typing import Any

from ...core.errors import InputError
from ...indexer.document import Document
from ...indexer.reading.options import ReadOptions, Unreadable
from ...indexer.reading.rows import given_documents
from ...indexer.reading.tables import lacks

_NUMBER = "\0number"  # a column that no row has


class RowReader:
    def __init__(self, reading: ReadOptions) -> None:
        self._is_id_needed = bool(reading.id_column)
        self._by_id = replace(reading, id_column=reading.id_column or "id")
        self._by_number = replace(reading, id_column=_NUMBER)
        self.text_columns = reading.text_columns or ("text", "content", "body")

    def document(self, row: dict[str, Any], number: int) -> Document:
        """Named by its id, or else by its number."""
        (read,) = given_documents([row], self._by_id)
        if isinstance(read, InputError) and not self._is_id_needed:
            (read,) = given_documents([{**row, _NUMBER: number}], self._by_number)
        if not isinstance(read, InputError):
            return read
        if read.cause.startswith(f"has no column `{self.text_columns[0]}`"):
            raise Unreadable(lacks(self.text_columns[0], row, "--text-column"))
        raise Unreadable(read.cause)
