"""What each platform's reader is given, and what it gives back."""

import re
from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass
from typing import NamedTuple

from ...files import Role

# A year or a date is far likelier in an ordinary file's name than as a platform's number.
DATE = re.compile(r"(?:19[89]|20[0-4])\d(?:[01]\d(?:[0-3]\d)?)?")


@dataclass(frozen=True)
class ExportFolder:
    """A folder, on disk or in an archive, in which some names have a platform's form."""

    place: str  # its path, with that of its archive, and a slash at the end
    is_archive: bool
    matches: list[re.Match[str]]
    files: list[str]  # the names of all that lie directly in it
    sizes: Mapping[str, int]
    peek: Callable[[str], str]  # the opening of a file

    @property
    def name(self) -> str:
        return self.place.rstrip("/").rpartition("/")[2]


class ExportFile(NamedTuple):
    """One file. The other fields are those of `HandIn`."""

    name: str
    role: Role = "work"
    id: str = ""  # empty for a file that belongs to the whole export
    file: str = ""
    student: str | None = None
    student_id: str | None = None
    group: str | None = None
    group_id: str | None = None
    alias: str | None = None  # under anonymous marking
    assignment: str = ""  # where one download holds several


class Platform(NamedTuple):
    name: str
    hint: str  # a quick pattern that every name of its form has
    forms: tuple[re.Pattern[str], ...]  # of a path within the export. The first that fits counts
    depth: int  # to which the rest of a folder is listed, to judge the files that were given
    read: Callable[
        [ExportFolder], Iterator[ExportFile]
    ]  # it gives nothing if the folder is no export
