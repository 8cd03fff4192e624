"""Sakai: `Essay 1/Lee, Ann(alee)/Submission attachment(s)/essay.docx`, with or without folders.

A group has a space before its id. Beside the work lie the teacher's comments and grades.
"""

import re
from collections.abc import Iterator

from ...files import Role
from .platform import ExportFile, ExportFolder, Platform

_UUID = r"[0-9a-f]{8}(?:-[0-9a-f]{4}){3}-[0-9a-f]{12}"
_FORM = re.compile(
    rf"""(?:(?P<number>{_UUID})\ (?P<anonymous>[^/_]+)
    | (?P<family>[^/,]+),(?P<given>[^/]*?)(?<!\ )\((?P<user>[^/()]+)\)
    | (?P<group>[^/]+?)\ \((?P<group_id>[^/()]+)\))
    [/_](?P<rest>.+)""",
    re.VERBOSE,
)
_ASIDE = re.compile(
    r"(?:timestamp|comments|members)\.txt$|feedbackText\.html$"
    r"|Feedback Attachment\(s\)|Adjuntos al comentario"
)
_TYPED = re.compile(r"[^/]*_submissionText\.html$")
_ATTACHED = re.compile(r"(?:Submission attachment\(s\)|Adjuntos de la entrega)[/_]")
_TELLING = re.compile(f"timestamp.txt$|feedbackText|{_TYPED.pattern}|{_ATTACHED.pattern}")
_GRADES = re.compile(r"(?:^|/)grades\.(?:csv|xlsx?)(?:#|$)")


def read(folder: ExportFolder) -> Iterator[ExportFile]:
    if not any(_TELLING.match(match["rest"]) for match in folder.matches):
        return
    for match in folder.matches:
        role, file = _role_and_file(match["rest"])
        entry = ExportFile(match.string, role, file=file)
        if user := match["user"]:
            name = f"{match['given']} {match['family']}".strip()
            yield entry._replace(id=user, student=name, student_id=user)
        elif number := match["number"]:
            yield entry._replace(id=number, alias=f"{match['anonymous']} {number}")
        else:
            number = match["group_id"]
            yield entry._replace(id=number, group=match["group"], group_id=number)
    yield from (ExportFile(name, "aside") for name in folder.files if _GRADES.search(name))


def _role_and_file(rest: str) -> tuple[Role, str]:
    if _ASIDE.match(rest):
        return "aside", rest
    if _TYPED.match(rest):
        return "form", "text"
    attached = _ATTACHED.match(rest)
    file = rest[attached.end() :] if attached else rest
    return "link" if file.startswith("attached_URL_") else "work", file


SAKAI = Platform("sakai", rf"\)[/_]|{_UUID} ", (_FORM,), 0, read)
