"""Canvas: `leeann_LATE_7103_99103_essay.pdf`, with the user's id and then the file's.

A group has the id of one of its members. People name their own files much like this, so the
folder as a whole must bear it out.
"""

import re
from collections.abc import Iterator

from ...files import Role
from .platform import DATE, ExportFile, ExportFolder, Platform

_NAME = r"(?:(?!_\d+_)[^\s/.,()A-Z])+?"


def _file(number: str) -> str:
    return rf"_(?:(?P<attachment>{number})_|(?=(?:text|link)\.html$))(?P<file>.+)"


# A name may end in a small number, so large ones are tried first.
_LARGE, _ANY = r"[1-9]\d{2,}", r"[1-9]\d*"
_FORMS = (
    rf"(?P<mark>(?:LATE_)?anon_)(?P<name>)(?P<id>[^\W_]{{5}}){_file(_ANY)}",
    rf"(?P<name>[a-z_-]*)(?P<id>{_ANY})(?P<mark>_question_\d+){_file(_ANY)}",
    rf"(?P<name>{_NAME}(?:_\d\d?)?)_(?P<mark>LATE_|late_)?(?P<id>{_LARGE}){_file(_LARGE)}",
    rf"(?P<name>{_NAME})_(?P<mark>LATE_|late_)?(?P<id>{_ANY}){_file(_ANY)}",
)
_OWN_MARK = re.compile("LATE_|anon_")
_LONG_ID = 5  # digits


def read(folder: ExportFolder) -> Iterator[ExportFile]:
    if not _is_export(folder):
        return
    for match in folder.matches:
        number, file, mark = match["id"], match["file"], match["mark"] or ""
        role: Role = "link" if (match["attachment"], file) == (None, "link.html") else "work"
        entry = ExportFile(match.string, role, number, file)
        if "anon" in mark:
            yield entry._replace(alias=f"Participant {number}")
        else:
            # A quiz spells the name with underscores, and drops what is not ASCII.
            name = re.sub("[_-]", "", match["name"]) if "question" in mark else match["name"]
            yield entry._replace(student=name or f"user{number}", student_id=number)


def _is_export(folder: ExportFolder) -> bool:
    # A file that was handed in may be an archive, and have been unpacked under its name.
    files = {(m["id"], m["attachment"], m["file"].partition("/")[0]) for m in folder.matches}
    users = {(match["id"], match["name"]) for match in folder.matches}
    ids, attachments = {number for number, _ in users}, [file[1] for file in files if file[1]]
    if len({file[:2] for file in files if file[1]}) < len(attachments):
        return False  # one file's id on two files
    if any(not m["attachment"] or _OWN_MARK.search(m["mark"] or "") for m in folder.matches):
        return True
    if len(users) > len(ids) or all(map(DATE.fullmatch, attachments)):
        return False
    is_named = "submissions" in folder.name.casefold()
    if not is_named and (all(map(DATE.fullmatch, ids)) or 2 * len(files) <= len(folder.files)):
        return False
    if not (is_named or folder.is_archive) and max(map(len, attachments)) < _LONG_ID:
        return False  # as papers are named by volume and page
    if len({name for _, name in users}) > 1 or 1 < len(ids) == len(files):
        return True
    # One name on every file is likelier a course's than a student's.
    return (is_named or folder.is_archive) if len(files) == 1 else is_named and folder.is_archive


CANVAS = Platform("canvas", r"_\d+_|anon_", tuple(map(re.compile, _FORMS)), 1, read)
