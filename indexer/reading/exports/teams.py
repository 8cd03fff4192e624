"""Microsoft Teams: `Submitted files/Ann Lee/Essay 1/Version 2/essay.docx`. It gives no id."""

import re
from collections.abc import Iterator

from ....core.names import is_full_name
from .platform import ExportFile, ExportFolder, Platform

_WHOSE = r"(?P<name>[^/]+)/(?P<assignment>[^/]+)/"
_FORMS = (
    re.compile(rf"{_WHOSE}(?P<file>Version \d+/.+)"),
    re.compile(rf"(?<=Working files/){_WHOSE}(?P<file>.+)"),
)
_FOLDERS = ("Submitted files", "Working files", "Gesendete Dateien")


def read(folder: ExportFolder) -> Iterator[ExportFile]:
    names = {match["name"] for match in folder.matches}
    if folder.name in _FOLDERS or 2 * sum(map(is_full_name, names)) > max(2, len(names)):
        for match in folder.matches:
            name, assignment = match["name"], match["assignment"]
            yield ExportFile(match.string, "work", name, match["file"], name, assignment=assignment)


TEAMS = Platform("teams", r"/Version \d+/|Working files/", _FORMS, 0, read)
