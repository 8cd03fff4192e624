"""Which documents have left their folders and files, and which only cannot be seen just now."""

import os
from collections import Counter
from collections.abc import Collection, Iterable, Mapping, Sequence
from functools import cache, lru_cache
from pathlib import Path, PurePath
from typing import NamedTuple

from ...core.wording import counted
from ...warehouse.provenance import Origin, Unread
from ..files import STDIN, File, StrPath, absolute, is_file, is_url, matches, resolved, storable
from ..reading.options import DAMAGED, ReadOptions
from .report import Failure, IndexReport
from .stored import StoredByName

FileId = tuple[str, str | None]  # a file's name and path

_FEW, _LARGE_SHARE = 5, 0.5  # a loss is large if it is over both, of its place's documents


class Findings(NamedTuple):
    """What a run has learnt of its files, by their names."""

    files: Sequence[File]
    origins: Mapping[str, Origin]
    failures: dict[str, list[Unread]]  # for each of them, and pruning may add one
    partless: Collection[str]  # those that were read, and gave no rows or members


class Pruner:
    def __init__(
        self,
        stored: StoredByName,
        paths: Sequence[StrPath],
        reading: ReadOptions,
        run: Findings,
        report: IndexReport,
    ) -> None:
        self._stored, self._paths, self._reading = stored, paths, reading
        self._run, self._report = run, report

    def gone(self, accept_loss: bool) -> list[str]:
        """The documents to drop. The report is told of those that are spared."""
        paths, prefix, report = self._paths, self._reading.prefix, self._report
        origins = {name: self._file_of(name) for name in self._stored}
        known = self._run.files, set(origins.values())
        missing = {file for path in paths for file in _gone_from(path, prefix, *known, report)}
        gone = [name for name, file in origins.items() if file in missing or self._has_left(name)]
        if accept_loss:
            return gone
        gone = self._without_the_doubtful(gone, missing)
        safe = dict.fromkeys(filter(self._is_held_elsewhere, gone))
        lost = [name for name in gone if name not in safe]
        return [*safe, *_without_large_losses(lost, origins, missing, paths, prefix, report)]

    def _file_of(self, name: str) -> FileId:
        if provenance := self._stored.common(name).provenance:
            return _file_id(provenance[-1].file, provenance[-1].path)
        return name, self._stored[name].path

    def _without_the_doubtful(self, gone: list[str], missing: set[FileId]) -> list[str]:
        """A record whose file is gone may have moved to one that came cut short."""
        failures = ((file, one) for file, some in self._run.failures.items() for one in some)
        damaged = (f for f, one in failures if one.name == f and one.cause.startswith(DAMAGED))
        if not (file := min(damaged, default=None)):
            return gone
        origins = (
            (name, one) for name in gone for one in self._stored.common(name).provenance[-1:]
        )
        kept = {
            name for name, one in origins if one[:2] in missing and not name.startswith(one.file)
        }
        if kept:
            self._report.notes.append(
                f"Did not prune {counted(len(kept), 'document')} that the damaged {file!r} may "
                "hold. Get it again, or add --accept-loss."
            )
        return [name for name in gone if name not in kept]

    def _is_held_elsewhere(self, name: str) -> bool:
        """Whether another file, as it is now, has the same text of a record."""
        stored = self._stored[name]
        return any(
            one.digest == stored.digest
            and (now := self._run.origins.get(one.file))
            and now[:3] == one[:3]
            for one in stored.provenance[:-1]
        )

    def _has_left(self, name: str) -> bool:
        """Whether a document's archive or collection is still there, but without it."""
        for origin in self._stored.common(name).provenance[-1:]:
            now = self._run.origins.get(origin.file)
            if now and origin.path and now.path == origin.path and now.stamp != origin.stamp:
                if origin.file in self._run.partless:
                    cause = "holds no documents, as if an export had failed, so none was pruned"
                    self._run.failures[origin.file] = self._run.failures[origin.file] or [
                        Unread(origin.file, cause)
                    ]
                    return False
                failed = (failure.name for failure in self._run.failures[origin.file])
                inside = name.removeprefix(origin.file)
                is_ignored = inside[:1] == "/" and matches(inside, self._reading.ignore)
                return not is_ignored and not _is_spared(name, origin.file, failed)
        return False


@lru_cache(maxsize=256)
def _file_id(name: str, path: str | None) -> FileId:
    """One tuple for all the rows of a file."""
    return name, path


def _is_spared(name: str, file: str, failed: Iterable[str]) -> bool:
    """Whether a document may still be in a file, in a part of it that could not be read."""
    return any(part in (file, name) or name.startswith((f"{part}/", f"{part}#")) for part in failed)


def _gone_from(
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


def _without_large_losses(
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
