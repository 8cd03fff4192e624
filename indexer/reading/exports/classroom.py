"""Google Classroom: `Essay 1/Ann Lee - Essay 1.docx`, for each student's copy of one document.

It gives no id, and a student's own upload names nobody.
"""

import re
from collections import Counter
from collections.abc import Iterator

from ....core.names import is_full_name
from .platform import ExportFile, ExportFolder, Platform

_FORM = re.compile(r"(?P<one>[^/]+?) - (?P<other>[^/]+?) ?(?P<copy>\(\d+\))?\.\w+")
_IN_DRIVE = re.compile(r"(?:^|/)(?i:classroom)(?:\.zip)?/|-\d{8}T\d{6}Z(?:-\d+)+(?:\.zip)?/")


def read(folder: ExportFolder) -> Iterator[ExportFile]:
    titles = Counter(match[side] for match in folder.matches for side in ("one", "other"))
    is_in_drive = bool(_IN_DRIVE.search(folder.place))
    for match in folder.matches:
        # The name may come last, and is then known by the title that the others share.
        is_last = titles[match["one"]] > titles[match["other"]] and (
            2 * titles[match["one"]] > len(folder.matches)
        )
        title, name = match.group("one", "other") if is_last else match.group("other", "one")
        is_set = titles[title] > 1 or title == folder.name
        is_told = is_in_drive or (titles[title] > 1 and title == folder.name)
        if is_set and is_told and is_full_name(name):
            # Drive numbers the files of one name, which may be a namesake's.
            file = title + match.string[match.string.rindex(".") :]
            yield ExportFile(match.string, "work", name + (match["copy"] or ""), file, name)


CLASSROOM = Platform("classroom", " - ", (_FORM,), 1, read)
