"""Who wrote a document, and what else its user says about it."""

import os
import re
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field, replace
from functools import cached_property
from itertools import starmap
from pathlib import PurePath
from unicodedata import normalize

from ..core.errors import InputError, UsageError
from ..core.metadata import with_lower_keys
from .files import File, StrPath, absolute
from .reading.sheets import read_sheet

_FILE_COLUMN = ("file", "path", "filename", "file name", "document", "name")


@dataclass(frozen=True)
class Labels:
    """How to label documents. A row of `metadata_file` outranks the other fields."""

    author: str | None = None
    author_from_folder: bool = False  # the folder that holds the file is named after its author
    author_pattern: str | None = None  # searched in the file's name; its first group is the author
    metadata: Mapping[str, str] = field(default_factory=dict)
    metadata_file: StrPath | None = None  # a CSV with a `file` column

    def __post_init__(self) -> None:
        if bool(self.author) + self.author_from_folder + bool(self.author_pattern) > 1:
            raise UsageError("Give the author by name, by folder or by pattern: only one of them.")
        try:
            re.compile(self.author_pattern or "")
        except re.error as error:
            raise UsageError(f"The author pattern is not a regular expression: {error}.") from error

    def of(
        self, name: str, location: str, is_handed_in: bool = False
    ) -> tuple[str | None, dict[str, str]]:
        """The author and the metadata of the document with this name, read from this file."""
        row = dict(self._rows.get(self.row_key(name, location) or "", {}))
        author = (
            row.pop("author", None)
            or row.pop("authors", None)
            or self.author
            or self._author_in(location, is_handed_in)
        )
        return author, with_lower_keys(self.metadata) | row

    def of_others(self) -> "Labels":
        """For the sources beside some queries: the rules, without the queries' own values."""
        return replace(self, author=None, metadata={})

    def row_key(self, name: str, location: str) -> str | None:
        """The row that applies: the one that gives the longest ending of the name or the path."""
        if not self._rows:
            return None
        endings = [
            "/".join(parts[first:])
            for parts in (_key(name).split("/"), _key(location).split("/"))
            for first in range(len(parts))
        ]
        return max(filter(self._rows.__contains__, endings), key=len, default=None)

    def come_from(self, file: File) -> bool:
        """The table of labels may lie among the documents, and is not one of them."""
        return self.metadata_file is not None and file.path == os.path.realpath(self.metadata_file)

    def misses(self, locations: Mapping[str, str]) -> Iterator[str]:
        """Notes on the labels that fit nothing, given the location of each name in a run."""
        if self.author_pattern:
            missed = [name for name in locations if not self.of(name, locations[name])[0]]
            if missed:
                yield (
                    f"The author pattern misses {len(missed)} of {len(locations)} files, "
                    f"such as {missed[0]}."
                )
        if self._rows and (unused := self._rows.keys() - starmap(self.row_key, locations.items())):
            yield (
                f"{len(unused)} of {len(self._rows)} rows of {self.metadata_file} name no file of "
                f"this run, such as {min(unused)}."
            )

    def _author_in(self, location: str, is_handed_in: bool) -> str | None:
        # An export's folders are the platform's, and its reader has taken the student from them.
        if self.author_from_folder and not is_handed_in:
            return PurePath(location).parent.name or None
        if self.author_pattern and (
            found := re.search(self.author_pattern, PurePath(location).name)
        ):
            return found.groupdict().get("author") or found[min(1, found.re.groups)] or None
        return None

    @cached_property
    def _rows(self) -> dict[str, dict[str, str]]:
        rows: dict[str, dict[str, str]] = {}
        if self.metadata_file is not None:
            for row in read_sheet(self.metadata_file, _FILE_COLUMN):
                file = _key(row.pop("file", ""))
                if file and rows.setdefault(file, row) != row:
                    raise InputError(absolute(self.metadata_file), f"has two rows for {file}")
        return rows


def _key(path: str) -> str:
    return normalize("NFC", path.replace("\\", "/").replace(os.sep, "/").removeprefix("./"))
