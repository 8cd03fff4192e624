"""The names that Moodle, Canvas and Blackboard give to the files of an export."""

import re
from collections import Counter
from collections.abc import Mapping
from typing import NamedTuple, Self

from ..core.wording import printable

_START = r"(?:^|(?<=[/\\]))"
# A year or a date is far likelier in an ordinary file's name than as a user's number.
_NO_DATE = r"(?(export)|(?!(?:19[89]|20[0-4])\d(?:[01]\d(?:[0-3]\d)?)?_))"
_IN_CANVAS_EXPORT = r"(?P<export>(?<=submissions[/\\])|(?<=submissions\.zip[/\\]))?"
# A name may have a hyphen too, so a group must say that it is one.
_GROUP = r"(?i:group|team|gruppe|groupe|grupo|gruppo|groep|grupa|группа)[ \d][^/\\-]*"
_PLATFORMS = {
    "moodle": re.compile(
        rf"{_START}(?:(?P<group>{_GROUP})-)?(?P<student>[^/\\]+?)_(?P<number>\d+)"
        r"_assignsubmission_[a-z]+_?[/\\]?(?P<file>.+)"
    ),
    "canvas": re.compile(
        rf"""{_START}{_IN_CANVAS_EXPORT}(?:(?:LATE_)?anon_(?P<alias>[^\W_]{{5}})
        | (?P<student>(?:[^\W_A-Z]|-)+)_(?:LATE_|late_)?{_NO_DATE}(?P<number>[1-9]\d{{2,}}))
        _(?:[1-9]\d{{3,}}_|(?=(?:text|link)\.html))(?P<file>.+)""",
        re.VERBOSE,
    ),
    "blackboard": re.compile(
        # Words in lower case go with the user name, so that ann_lee and kim_lee are two people.
        rf"{_START}(?P<number>[^/\\]+?_(?P<student>(?:[a-z]+_)*[^/\\_]+))"
        r"_(?:attempt|poging|intento|Versuch)_\d{4}(?:-\d\d){5}_?(?P<file>.+)"
    ),
}
# What Moodle calls everyone under anonymous marking.
_PARTICIPANT = re.compile(
    r"(?i)(?:participante?|partecipante|teilnehmer\W?(?:in)?|deelnemer|del?tag[ae]re?|deltaker"
    r"|osallistuja|uczestnik|účastník|učesnik|sudionik|учесник|участник|учасник|συμμετέχων)"
)


class Submission(NamedTuple):
    platform: str
    export: str  # the archive or folder that holds it
    member: str  # its name there, which is the same in every download
    student: str
    number: str  # tells two students of one name apart. Only Canvas keeps it between assignments
    file: str  # as the student named it
    group: str | None  # that handed it in. Each member has a copy

    @classmethod
    def of(cls, name: str) -> Self | None:
        """The outermost form counts, since a student chooses the rest of the name."""
        if name.count("_") < 2:
            return None
        every = [(found, key) for key, form in _PLATFORMS.items() if (found := form.search(name))]
        if not every:
            return None
        found, platform = min(every, key=lambda one: (one[0].start(), one[0].start("file")))
        number = found["number"] or found["alias"]
        student = found["student"] or "Participant"
        student += f" {number}" * bool(_PARTICIPANT.fullmatch(student))
        file = "text" if found["file"] == ".txt" else found["file"]
        member = found[0].replace("\\", "/")
        group = found.groupdict().get("group")
        return cls(platform, name[: found.start()], member, student, number, file, group)


def student_of(name: str) -> str | None:
    submission = Submission.of(name)
    return submission.student if submission else None


def are_namesakes(one: str, other: str) -> bool:
    """Whether two documents' names show them to be by different students of one name."""
    a, b = Submission.of(one), Submission.of(other)
    if not a or not b or (a.platform, a.student) != (b.platform, b.student):
        return False
    return a.number != b.number and (a.platform == "canvas" or a.export == b.export)


def are_teammates(one: str, other: str) -> bool:
    a, b = Submission.of(one), Submission.of(other)
    return bool(a and b and a.group and (a.export, a.group) == (b.export, b.group))


def is_receipt(name: str) -> bool:
    """Blackboard adds a form to each attempt."""
    submission = Submission.of(name)
    return bool(submission and (submission.platform, submission.file) == ("blackboard", "text"))


def titles(short: Mapping[str, str], authors: Mapping[str, str | None]) -> dict[str, str]:
    """Short names of documents that also say whose each is. No two are alike, if none were."""

    def title(name: str, is_full: bool) -> str:
        submission = Submission.of(name)
        author = authors.get(name) or (submission and submission.student)
        if submission and not is_full:
            return printable(f"{author}: {submission.file}")
        is_told = not author or author.casefold() in short[name].casefold()
        return short[name] if is_told else f"{printable(str(author))}: {short[name]}"

    plain = {name: title(name, False) for name in short}
    uses = Counter(plain.values())
    return {name: one if uses[one] == 1 else title(name, True) for name, one in plain.items()}
