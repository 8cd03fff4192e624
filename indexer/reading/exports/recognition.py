"""Find the exports among some files, and turn what each platform tells into hand-ins."""

import os
import re
from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator, Mapping
from contextlib import suppress
from dataclasses import replace
from functools import lru_cache
from hashlib import sha256
from pathlib import Path

from ....core.byline import HandIn
from ....core.names import folded
from ...files import File, Member, is_hidden, is_url, storable
from .blackboard import BLACKBOARD
from .brightspace import BRIGHTSPACE
from .canvas import CANVAS
from .classroom import CLASSROOM
from .ilias import ILIAS
from .moodle import MOODLE
from .platform import ExportFile, ExportFolder, Platform
from .sakai import SAKAI
from .teams import TEAMS

# The more telling forms come first.
PLATFORMS = MOODLE, BLACKBOARD, BRIGHTSPACE, SAKAI, TEAMS, CANVAS, ILIAS, CLASSROOM
_HINTS = {platform.name: re.compile(platform.hint) for platform in PLATFORMS}
_ANY_HINT = re.compile("|".join(platform.hint for platform in PLATFORMS))
_STEP = re.compile("[^/]+")
_PEEKED_BYTES = 1000
_LONGEST_STEP = 255  # characters in a file's name. A longer one would only cost time


def in_archive(
    name: str, files: Mapping[str, tuple[int, int]], read: Callable[[str, int], bytes]
) -> dict[str, Member]:
    """By each member's size and checksum. Those tell the export from another of its name."""
    sizes = {member: size for member, (size, _) in files.items()}
    content = _digest(ascii(sorted(files.items())))
    return recognised(sizes, lambda member: read(member, _PEEKED_BYTES), f"{name}/", content)


def on_disk(files: list[File]) -> list[File]:
    """The same files, each with what it is in an export."""
    found = _on_disk({file.location: file.size for file in files})
    return [replace(f, member=found[f.location]) if f.location in found else f for f in files]


def _on_disk(sizes: Mapping[str, int]) -> dict[str, Member]:
    """By each file's path. The rest of its export is looked at too, though it was not given."""
    paths = {storable(path).replace(os.sep, "/"): path for path in sizes}
    if not (matches := _matches(paths)):
        return {}
    given = {name: sizes[path] for name, path in paths.items()}
    folders = {(root, one.depth) for one, root in matches if one.depth and not is_url(root)}
    listed, found = _in_folders(frozenset((*one, _changed_at(one[0])) for one in folders))
    if not given.items() <= listed.items():
        found = recognised(listed | given, _opening)
    return {path: found[name] for name, path in paths.items() if name in found}


@lru_cache(maxsize=4)  # a program may read a large folder a file at a time
def _in_folders(
    folders: frozenset[tuple[str, int, int]],
) -> tuple[dict[str, int], dict[str, Member]]:
    listed = dict(file for root, depth, _ in folders for file in _listed(root, depth))
    return listed, recognised(listed, _opening)


def recognised(
    sizes: Mapping[str, int],
    peek: Callable[[str], bytes] = lambda _: b"",
    archive: str = "",
    content: str = "",
) -> dict[str, Member]:
    """The files that belong to an export. The outermost counts, since a student names the rest."""
    matches, found = _matches(sizes), dict[str, Member]()
    files = defaultdict(list)
    for name in sizes if matches else ():
        files[name[: name.rfind("/") + 1]].append(name)

    def opening(name: str) -> str:
        return peek(name).decode("utf-8", "replace")

    for platform, root in sorted(matches, key=lambda key: len(key[1])):
        if some := [match for match in matches[platform, root] if match.string not in found]:
            place = archive + root
            is_archive = place.casefold().endswith(".zip/")
            folder = ExportFolder(place, is_archive, some, files[root], sizes, opening)
            found |= _members(platform, root, content + root, list(platform.read(folder)))
    return found


def _matches(names: Iterable[str]) -> dict[tuple[Platform, str], list[re.Match[str]]]:
    """By platform, and by the folder that would be its export."""
    hinted = [
        name
        for name in names
        if _ANY_HINT.search(name) and max(map(len, name.split("/"))) <= _LONGEST_STEP
    ]
    found = defaultdict(list)
    for platform in PLATFORMS:
        for name in filter(_HINTS[platform.name].search, hinted):
            for step in _STEP.finditer(name):
                fits = filter(None, (form.fullmatch(name, step.start()) for form in platform.forms))
                if match := next(fits, None):
                    found[platform, name[: step.start()]].append(match)
    return found


def _members(
    platform: Platform, root: str, export: str, entries: list[ExportFile]
) -> dict[str, Member]:
    ids = defaultdict(set)
    for entry in entries:
        if entry.student:
            ids[folded(entry.student)].add(entry.id)

    def hand_in(entry: ExportFile) -> HandIn:
        return HandIn(
            platform.name,
            _digest(export + entry.assignment),
            entry.name.removeprefix(root),
            entry.file,
            entry.id,
            entry.student or entry.alias or entry.group or platform.name,
            entry.student,
            entry.student_id,
            entry.group,
            entry.group_id,
            has_namesake=len(ids.get(folded(entry.student or ""), ())) > 1,
        )

    return {one.name: Member(hand_in(one), one.role) for one in entries}


def _listed(folder: str, depth: int) -> Iterator[tuple[str, int]]:
    with suppress(OSError), os.scandir(folder) as entries:
        for entry in (entry for entry in entries if not is_hidden(entry.name)):
            name = folder + storable(entry.name)
            if entry.is_file():
                yield name, entry.stat().st_size
            elif depth > 1 and entry.is_dir():
                yield from _listed(f"{name}/", depth - 1)


def _changed_at(folder: str) -> int:
    with suppress(OSError):
        return Path(folder).stat().st_mtime_ns
    return 0


def _opening(path: str) -> bytes:
    with suppress(OSError):
        if Path(path).is_file():
            with Path(path).open("rb") as file:
                return file.read(_PEEKED_BYTES)
    return b""


def _digest(text: str) -> str:
    return sha256(text.encode("utf-8", "replace")).hexdigest()[:12]
