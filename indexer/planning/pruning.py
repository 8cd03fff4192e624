"""Which files have left a folder, as against those that only cannot be seen just now."""

import os
from collections import Counter
from collections.abc import Collection, Iterable, Mapping, Sequence
from functools import cache
from pathlib import Path, PurePath

from ...core.wording import counted
from ..files import STDIN, File, StrPath, absolute, is_file, is_url, resolved, storable
from .listing import Failure, IndexReport

FileId = tuple[str, str | None]  # a file's name and path

_FEW, _LARGE_SHARE = 5, 0.5  # a loss is large if it is over both, of its place's documents


def gone_from(
    path: StrPath,
    prefix: str | None,
    found: Sequence[File],
    origins: Iterable[FileId],
    report: IndexReport,
) -> list[FileId]:
    """Of the files that documents came from, those that a folder no longer holds."""
    folder, names = absolute(path), {file.name for file in found}
    if not (is_url(folder) or Path(folder).is_dir()):
        if not Path(folder).exists() and os.fspath(path) != STDIN:
            report.notes.append(f"Nothing was pruned from {folder}, since it is missing.")
        return []
    here = _inside(storable(folder))
    start, real = f"{prefix.rstrip('/')}/" if prefix else here, _inside(resolved(folder))
    gone, moved = [], []
    for name, file in origins:
        relative = name.removeprefix(start)
        if (
            not name.startswith(start)
            or name in names
            or not _is_missing(_inside(folder) + relative)
        ):
            continue
        # Another folder may have been indexed under the same prefix.
        if not prefix or (file or "").startswith(storable(real)):
            gone.append((name, file))
        elif not is_url(file or ""):
            homes = Path(file or "").parents[relative.count("/") :][:1]
            moved += [(name, home) for home in homes if _is_missing(str(home))]
    if moved:
        name, home = min(moved)
        report.notes.append(
            f"Documents such as {name} were not pruned: they came from {home}, which has "
            "moved or is not mounted. `echoline remove` drops them."
        )
    return gone


def without_large_losses(
    gone: list[str],
    origins: Mapping[str, FileId],
    missing: Collection[FileId],
    paths: Sequence[StrPath],
    prefix: str | None,
    report: IndexReport,
) -> list[str]:
    """Spare what looks like a disk that is not mounted, or an export that was cut short.

    That is all of a folder, or most of a folder, archive or collection of some size.
    """
    tops = [(storable(absolute(path)), _inside(storable(resolved(path)))) for path in paths]

    @cache
    def places(file: FileId) -> list[str]:
        """The folders that hold it, from the one that was given; then itself, if it is there."""
        (name, path), folders = file, []
        for top, real in tops:
            start = f"{prefix.rstrip('/')}/" if prefix else _inside(top)
            if name.startswith(start) and (not prefix or (path or "").startswith(real)):
                below = PurePath(name.removeprefix(start)).parents
                folders += [_inside(top) + str(one) if one.name else top for one in reversed(below)]
        distinct = list(dict.fromkeys(folders))
        return distinct if file in missing else [*distinct, name]

    held = (
        Counter(place for file in origins.values() for place in places(file)) if gone else Counter()
    )
    lost = Counter(place for name in gone for place in places(origins[name]))
    files = {name for name, _ in origins.values()}

    def is_large(place: str) -> bool:
        is_emptied = lost[place] == held[place] and place not in files
        return is_emptied or is_large_loss(lost[place], held[place])

    spared = {name: next(filter(is_large, places(origins[name])), None) for name in gone}
    for place in dict.fromkeys(filter(None, spared.values())):
        cause = (
            f"has lost {lost[place]:,} of {counted(held[place], 'document')}, as if a disk were "
            "not mounted or an export cut short, so nothing was pruned from it. If they are gone "
            "for good, add --accept-loss."
        )
        report.failures.append(Failure(place, cause))
    return [name for name in gone if not spared[name]]


def is_large_loss(lost: int, held: int) -> bool:
    return lost > max(_FEW, _LARGE_SHARE * held)


def _inside(folder: str) -> str:
    return f"{folder}/" if is_url(folder) else folder.rstrip(os.sep) + os.sep


def _is_missing(path: str) -> bool:
    """A file that was ignored, or that we may not look at, is not gone."""
    if is_url(path):
        return not is_file(path)
    try:
        os.lstat(path)
    except OSError as error:
        return isinstance(error, FileNotFoundError | NotADirectoryError)
    return False
