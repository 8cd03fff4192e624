"""ILIAS: `Sheet 1/Abgaben/Lee_Ann_alee_4711/essay.docx`, perhaps within `Team 88/`."""

import re
from collections.abc import Iterator

from .platform import DATE, ExportFile, ExportFolder, Platform

# Each letter that is not ASCII may have become underscores.
_STUDENT = r"(?P<family>[^/]+?)_(?P<given>[^/]+?)_(?P<login>[^/ ]+)_(?P<id>[1-9]\d*)"
_FORM = re.compile(rf"(?:(?P<team>[^\W\d_]+ (?P<team_id>\d+))/)?{_STUDENT}/(?P<file>.+)")
_FOLDERS = ("Abgaben", "Submissions")


def read(folder: ExportFolder) -> Iterator[ExportFile]:
    users = {match.group("family", "given", "login", "id") for match in folder.matches}
    logins, ids = ({user[at] for user in users} for at in (2, 3))
    if len(ids) < len(users) or any(
        user[0][0].islower() and user[1][0].islower() for user in users
    ):
        return
    is_class = len(logins) == len(users) > 1 and not all(map(DATE.fullmatch, ids))
    # An assignment such as "Sheet 1" has the form of a team too.
    teams = {match["team"] for match in folder.matches}
    has_teams = folder.name in _FOLDERS or all(team and team.startswith("Team ") for team in teams)
    for match in folder.matches if is_class or folder.name in _FOLDERS else ():
        name = f"{match['given']} {match['family']}".replace("_", "")
        team = match.group("team", "team_id") if has_teams else (None, None)
        yield ExportFile(match.string, "work", match["id"], match["file"], name, match["id"], *team)


ILIAS = Platform("ilias", r"_\d+/", (_FORM,), 0, read)
