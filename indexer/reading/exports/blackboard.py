"""Blackboard: `Essay 1_alee_attempt_2024-03-01-10-22-31_essay.docx`, and a form for each attempt.

Both the title and the user name may have underscores.
"""

import os
import re
from collections import defaultdict
from collections.abc import Iterator

from .platform import ExportFile, ExportFolder, Platform

_TIME = r"\d{4}(?:-\d\d){5}"
_FORM = re.compile(rf"(?P<stem>[^/]+?_[^/]+?)_(?P<word>[^\W\d_]+)_{_TIME}(?:_(?P<file>.+)|\.txt)")
_ATTEMPT = {"attempt", "poging", "intento", "Versuch"}
_USER = re.compile(r"[^\n]*\(([^()\n]+)\)\s*$", re.MULTILINE)  # the form's first line


def read(folder: ExportFolder) -> Iterator[ExportFile]:
    users = _by_shared_title({match["stem"] for match in folder.matches})
    is_told = folder.name.startswith("gradebook")
    for match in folder.matches:
        found = None if match["file"] else _USER.match(folder.peek(match.string))
        if found and match["stem"].endswith(f"_{found[1]}"):
            users[match["stem"]], is_told = found[1], True
    for match in folder.matches:
        if is_told or match["word"] in _ATTEMPT:
            user, file = users[match["stem"]], match["file"]
            yield ExportFile(
                match.string, "work" if file else "form", user, file or "text", user, user
            )


def _by_shared_title(stems: set[str]) -> dict[str, str]:
    """Without a form, the title is what all names open with."""
    by_opening = defaultdict(list)
    for stem in stems:
        by_opening[stem.partition("_")[0]].append(stem.split("_"))
    users: dict[str, str] = {}
    for some in by_opening.values():
        title = len(os.path.commonprefix([words[:-1] for words in some]))
        users |= {"_".join(words): "_".join(words[title:]) for words in some}
    return users


BLACKBOARD = Platform("blackboard", f"_{_TIME}", (_FORM,), 1, read)
