"""Moodle: `Ann Lee_48100_assignsubmission_file/essay.docx`.

The number is the assignment's own. A group stands in the student's place with its id, or before
Moodle 4.1 as `Group-Student`, with a copy for each member.
"""

import re
from collections import Counter, defaultdict
from collections.abc import Iterator

from ....core.names import is_full_name, is_impersonal
from .platform import ExportFile, ExportFolder, Platform

_FORM = re.compile(r"(?P<name>[^/]+?)(?:_(?P<id>\d+))?__?assignsubmission_[a-z]+_?/?(?P<file>.+)")
_GROUP = re.compile(r"(?i)\b(?:group|team|gruppe|groupe|grupo|gruppo|groep|grupa|группа)\b")
_HYPHEN = re.compile(r"-(?=[^\W\d_]{2})")

Key = tuple[str, str]  # a folder's name and number


def read(folder: ExportFolder) -> Iterator[ExportFile]:
    files: dict[Key, set[tuple[str, int]]] = defaultdict(set)
    for match in folder.matches:
        held = files[match["name"], match["id"] or ""]
        if "/" not in match["file"]:
            held.add((match["file"], folder.sizes[match.string]))
    teams = _teams(files)
    names = [teams[key][1] if teams else key[0] for key in files]
    are_groups = not teams and (_are_groups(names) or not all(number for _, number in files))
    # Next year's group of that name must not pass for this one, in a folder that is used again.
    first_numbers = {group: key[1] for key, (group, _) in sorted(teams.items(), reverse=True)}
    is_anonymous = _is_anonymous(names)
    for match in folder.matches:
        name, number = match["name"], match["id"] or ""
        entry = ExportFile(match.string, "work", number or name, match["file"])
        if teams:
            group, name = teams[name, number]
            entry = entry._replace(group=group, group_id=first_numbers[group])
        if are_groups or (not teams and _is_group(name)):
            yield entry._replace(group=name, group_id=number or None)
        elif is_anonymous:
            yield entry._replace(alias=f"{name} {number}")
        else:
            yield entry._replace(student=name)


def _is_anonymous(names: list[str]) -> bool:
    """One name on every number, in whatever language."""
    return len(set(names)) == 1 and (len(names) > 1 or not is_full_name(names[0]))


def _is_group(name: str) -> bool:
    return is_impersonal(name) or bool(_GROUP.search(name))


def _are_groups(names: list[str]) -> bool:
    """An assignment is for groups or for people, so the plain cases speak for the rest."""
    distinct = set(names)
    have_one_title = len(distinct) > 2 and len({name.split()[0] for name in distinct}) == 1
    return have_one_title or 2 * sum(map(_is_group, distinct)) >= len(distinct)


def _teams(files: dict[Key, set[tuple[str, int]]]) -> dict[Key, tuple[str, str]]:
    """Each folder's group and student, if all have the older form. Names have hyphens too."""
    cuts = {key: [one.start() for one in _HYPHEN.finditer(key[0])] for key in files}
    if not all(cuts.values()):
        return {}
    uses = Counter(key[0][:at] for key in files for at in cuts[key])
    teams = {key: _split(key[0], cuts[key], uses) for key in files}
    copies = defaultdict(list)
    for key, (group, _) in teams.items():
        copies[group].append(files[key])
    are_copies = all(one == some[0] for some in copies.values() for one in some)
    students = Counter(student for _, student in teams.values())
    are_people = 2 * sum(is_full_name(one) or n > 1 for one, n in students.items()) >= len(students)
    is_told = len(copies) < len(teams) or all(map(_is_group, copies))
    return teams if are_people and is_told and are_copies else {}


def _split(name: str, cuts: list[int], uses: Counter[str]) -> tuple[str, str]:
    """After the longest opening that another folder has too, or else at the first hyphen."""
    at = max((at for at in cuts if uses[name[:at]] > 1), default=cuts[0])
    return name[:at], name[at + 1 :]


MOODLE = Platform("moodle", "_assignsubmission_", (_FORM,), 2, read)
