"""Exports as each learning platform lays them out. All names and ids are invented."""

import zipfile
from pathlib import Path
from typing import NamedTuple


class Student(NamedTuple):
    name: str
    id: int

    @property
    def given(self):
        return self.name.split()[0]

    @property
    def family(self):
        return self.name.split()[-1]

    @property
    def login(self):
        return f"{self.given[0]}{self.family}{self.id}".lower()


def moodle(who, term, text):
    return {f"{who.name}_{term * 1000 + who.id}_assignsubmission_file/essay.txt": text}


def canvas(who, term, text):
    name = f"{who.family}{who.given}".lower()
    return {f"{name}_{who.id}_{90000 + term * 1000 + who.id}_essay.txt": text}


def blackboard(who, term, text):
    stem = f"Essay_{term}_{who.login}_attempt_202{term}-03-01-10-22-31"
    form = (
        f"Name: {who.name} ({who.login})\nAssignment: Essay\n\nSubmission Field:\n"
        "There is no student submission text data for this assignment.\n\nComments:\nNone.\n"
    )
    return {f"{stem}_essay.txt": text, f"{stem}.txt": form}


def brightspace(who, term, text):
    folder = f"{who.id}-55{term} - {who.name} - Mar 1, 202{term} 1022 AM"
    return {f"{folder}/essay.txt": text, "index.html": "<p>Everyone who handed in</p>"}


def sakai(who, term, text):
    own = f"{who.family}, {who.given}({who.login})"
    files = {
        "Submission attachment(s)/essay.txt": text,
        f"{own}_submissionText.html": "",
        "timestamp.txt": "20240301102231000",
        "comments.txt": "Well done.",
        "Feedback Attachment(s)/notes.txt": "The teacher's notes.",
    }
    laid_out = {f"Essay ({term})/{own}/{name}": content for name, content in files.items()}
    return laid_out | {f"Essay ({term})/grades.csv": "id,text\n1,A"}


def teams(who, term, text):
    return {f"Submitted files/{who.name}/Essay {term}/Version 1/essay.txt": text}


def classroom(who, term, text):
    copy = "(1)" if who.id > 200 else ""  # as Drive numbers a second file of one name
    return {f"Essay {term}/{who.name} - Essay {term}{copy}.txt": text}


def ilias(who, term, text):
    return {f"Blatt {term}/Abgaben/{who.family}_{who.given}_{who.login}_{who.id}/essay.txt": text}


PLATFORMS = [moodle, canvas, blackboard, brightspace, sakai, teams, classroom, ilias]


def zipped(path, files):
    with zipfile.ZipFile(path, "w") as archive:
        for name, content in files.items():
            archive.writestr(name, content)
    return Path(path)


def export(platform, term, essays):
    return {n: c for who, text in essays.items() for n, c in platform(who, term, text).items()}
