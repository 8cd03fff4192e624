"""Which files have left a folder, as against those that only cannot be seen just now."""

import os
from collections.abc import Iterable, Sequence
from pathlib import Path

from ..files import STDIN, File, StrPath, absolute, storable
from .listing import Failure, IndexReport

FileId = tuple[str, str | None]  # a file's name and path


def gone_from(
    path: StrPath,
    prefix: str | None,
    found: Sequence[File],
    origins: Iterable[FileId],
    report: IndexReport,
) -> list[FileId]:
    """Of the files that documents came from, those that a folder no longer holds."""
    folder, names = Path(absolute(path)), {file.name for file in found}
    if not folder.is_dir():
        if not folder.exists() and os.fspath(path) != STDIN:
            report.notes.append(f"Nothing was pruned from {folder}, since it is missing.")
        return []
    here = _inside(storable(str(folder)))
    start, real = f"{prefix.rstrip('/')}/" if prefix else here, _inside(str(folder.resolve()))
    gone, moved = [], []
    for name, file in origins:
        relative = name.removeprefix(start)
        if not name.startswith(start) or name in names or not _is_missing(folder / relative):
            continue
        # Another folder may have been indexed under the same prefix.
        if not prefix or (file or "").startswith(storable(real)):
            gone.append((name, file))
        else:
            homes = Path(file or "").parents[relative.count("/") :][:1]
            moved += [(name, home) for home in homes if _is_missing(home)]
    if moved:
        name, home = min(moved)
        report.notes.append(
            f"Documents such as {name} were not pruned: they came from {home}, which has "
            "moved or is not mounted. `echoline remove` drops them."
        )
    if gone and not any(storable(file.location).startswith(here) for file in found):
        cause = "holds no files, as if its disk were not mounted, so nothing was pruned"
        report.failures.append(
            Failure(str(folder), f"{cause}. `echoline remove` drops a whole folder.")
        )
        return []
    return gone


def _inside(folder: str) -> str:
    return folder.rstrip(os.sep) + os.sep


def _is_missing(path: Path) -> bool:
    """A file that was ignored, or that we may not look at, is not gone."""
    try:
        path.lstat()
    except OSError as error:
        return isinstance(error, FileNotFoundError | NotADirectoryError)
    return False
