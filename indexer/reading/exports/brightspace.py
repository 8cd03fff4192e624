"""Brightspace: `101-555 - Ann Lee - Mar 1, 2024 1022 AM/essay.docx`, the user's id first."""

import re
from collections.abc import Iterator

from .platform import ExportFile, ExportFolder, Platform

_WHEN = r"(?:(?! - )[^/])*?\d{4}(?:(?! - )[^/])*?\d(?:(?! - )[^/])*"  # in any language
_FORM = re.compile(
    rf"(?P<id>\d+)-\d+ - (?P<name>[^/]+?)(?: - \d+)? ?- (?!\d+ - ){_WHEN}(?:/| - )(?P<file>.+)"
)


def read(folder: ExportFolder) -> Iterator[ExportFile]:
    people = {(m["id"], m["name"]) for m in folder.matches if " - " not in m["name"]}
    are_ids = len(people) == len({number for number, _ in people})
    for match in folder.matches:
        number, entry = match["id"], ExportFile(match.string, file=match["file"])
        group, _, name = match["name"].rpartition(" - ")
        if group:
            yield entry._replace(id=f"{number} {name}", student=name, group=group, group_id=number)
        elif are_ids:
            yield entry._replace(id=number, student=name, student_id=number)
        else:
            yield entry._replace(id=name, student=name)
    yield from (ExportFile(name, "aside") for name in folder.files if name.endswith("index.html"))


BRIGHTSPACE = Platform("brightspace", r"\d-\d+ - ", (_FORM,), 2, read)
