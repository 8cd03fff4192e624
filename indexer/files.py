"""Find the files that some paths stand for, and give each its name."""

import os
import stat
import sys
import time
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass
from fnmatch import fnmatchcase
from functools import cache
from glob import iglob
from pathlib import Path
from typing import TYPE_CHECKING, Literal, NamedTuple
from unicodedata import normalize

from ..core.byline import HandIn
from ..core.errors import InputError

if TYPE_CHECKING:
    from ..warehouse.storage.bucket import Bucket

StrPath = str | os.PathLike[str]
STDIN = "-"
_SCHEME = "s3://"

# What systems and word processors leave beside documents, and do not show.
_LITTER = ("__MACOSX", "Thumbs.db", "desktop.ini")


# A `form` has a field for typed work, which may be empty. An `aside` is nobody's work.
Role = Literal["work", "form", "link", "aside"]


class Member(NamedTuple):
    """What a file is in a learning platform's export."""

    hand_in: HandIn | None
    role: Role = "work"


NO_MEMBER = Member(None)


@dataclass(frozen=True, slots=True)
class File:
    name: str  # the document's name
    location: str  # where to open it
    path: str | None  # the same with links resolved, by which a file is known as itself
    relative: str  # its path under the folder that was given
    size: int = 0
    stamp: str | None = None  # differs after any edit; None where that cannot be promised
    member: Member = NO_MEMBER

    def location_of(self, path: str | None) -> str:
        """Where a document of this file lies, as its user knows it: in an archive, say."""
        return storable(self.location) + (path or "").removeprefix(self.path or "")


def find_files(
    paths: Iterable[StrPath], prefix: str | None = None, ignore: Sequence[str] = ()
) -> Iterator[File | InputError]:
    """Each file once, with folders walked in order of name. Hidden entries are left out."""
    seen: dict[str, File] = {}
    listed = cache(os.listdir)
    for path in paths:
        for file in (
            one for each in _expanded(path) for one in _find(each, prefix, ignore, listed)
        ):
            if isinstance(file, InputError) or (first := seen.setdefault(file.name, file)) is file:
                yield file
            elif resolved(first.location) != resolved(file.location):
                yield InputError(
                    storable(file.location), f"{storable(first.location)} is also named {file.name}"
                )


def absolute(path: StrPath) -> str:
    """Links stay unresolved: a name is the path as its user knows it."""
    if is_url(path):
        return _SCHEME + os.fspath(path)[len(_SCHEME) :].rstrip("/")
    return os.path.abspath(path)  # noqa: PTH100


def resolved(path: StrPath) -> str:
    return absolute(path) if is_url(path) else os.path.realpath(path)


def is_url(path: StrPath) -> bool:
    return os.fspath(path)[: len(_SCHEME)].lower() == _SCHEME


def in_bucket(url: str) -> tuple["Bucket", str]:
    """The bucket, and the key within it."""
    from ..warehouse.storage.bucket import bucket_at  # its libraries are an extra

    bucket, _, key = absolute(url).removeprefix(_SCHEME).partition("/")
    return bucket_at(_SCHEME + bucket), key


def is_file(path: str) -> bool:
    """A regular one."""
    if not is_url(path):
        return os.path.isfile(path)  # noqa: PTH113
    bucket, key = in_bucket(path)
    return key in bucket.find(key)


def is_another_file(path: str, file: File) -> bool:
    if path == file.path or not is_file(path):
        return False
    return is_url(path) or is_url(file.location) or not Path(path).samefile(file.location)


def is_as_listed(file: File) -> bool:
    """Whether this machine has the very file that another has listed."""
    with suppress(OSError):
        return is_url(file.location) or bool(
            file.stamp
            and file.stamp.split()[:3] == str(_stamp(Path(file.location).stat())[1]).split()
        )
    return False


def storable(path: str) -> str:
    """A path as valid Unicode, whatever bytes the file system holds."""
    return path if path.isascii() else os.fsencode(path).decode("utf-8", "backslashreplace")


def is_hidden(name: str) -> bool:
    return name.startswith((".", "~$")) or name in _LITTER


def matches(name: str, globs: Iterable[str]) -> bool:
    """Whether a glob fits a name, or some of the consecutive folders and file in it."""
    name = f"/{name.replace(os.sep, '/')}/"
    return any(
        fnmatchcase(name, f"*/{_bare(glob)}/*") or f"/{_bare(glob)}/" in name for glob in globs
    )


def _bare(glob: str) -> str:
    return glob.replace(os.sep, "/").removeprefix("./").strip("/")


def _expanded(path: StrPath) -> list[str]:
    """Windows' shells leave globs to the program."""
    given = os.fspath(path)
    is_glob = sys.platform == "win32" and not os.path.lexists(given)
    return (sorted(iglob(os.path.expanduser(given), recursive=True)) if is_glob else []) or [given]  # noqa: PTH111, PTH207


def _as_on_disk(path: str, listed: Callable[[str], list[str]]) -> str:
    """Where case does not count, `Library` and `library` must give their files the same names."""
    folder, name = os.path.split(path)
    if not name:
        return path
    folder = _as_on_disk(folder, listed)
    with suppress(OSError):
        if os.path.lexists(f"{folder}{os.sep}{name.swapcase()}") and name not in listed(folder):
            alike = normalize("NFC", name).casefold()
            name = next(
                (n for n in listed(folder) if normalize("NFC", n).casefold() == alike), name
            )
    return os.path.join(folder, name)  # noqa: PTH118


def _find(
    path: str, prefix: str | None, ignore: Sequence[str], listed: Callable[[str], list[str]]
) -> Iterator[File | InputError]:
    from ..warehouse.storage import LOCK_FILE  # a parser's process has no use for Arrow

    if path == STDIN:
        yield File(prefix or STDIN, STDIN, None, STDIN)
        return
    if is_url(path):
        yield from _find_objects(absolute(path), prefix, ignore)
        return
    top = _as_on_disk(absolute(path), listed)
    # Globs about the folders above this one must spell them out.
    whole = [absolute(glob) for glob in ignore if os.sep in glob.replace("/", os.sep)]
    walked: set[str] = set()

    def visit(location: str, real: str, relative: str) -> Iterator[File | InputError]:
        shown = relative or Path(location).name
        if ignore and (matches(shown, ignore) or matches(location, whole)):
            return
        name = storable(location if prefix is None else f"{prefix.rstrip('/')}/{shown}")
        try:
            status = os.stat(location)  # noqa: PTH116
            if stat.S_ISDIR(status.st_mode):
                yield from walk(location, real, relative)
            elif stat.S_ISREG(status.st_mode) or not relative:
                yield File(name, location, storable(real), storable(shown), *_stamp(status))
        except OSError as error:
            yield InputError.from_system(storable(location), error)

    def walk(folder: str, real: str, relative: str) -> Iterator[File | InputError]:
        entries = sorted(os.scandir(folder), key=lambda entry: entry.name)
        if real in walked or any(entry.name == LOCK_FILE for entry in entries):
            return  # a folder that another link has led to, or a warehouse
        walked.add(real)
        for entry in entries:
            if not is_hidden(entry.name):
                inner = real.rstrip(os.sep) + os.sep + entry.name
                inner = os.path.realpath(inner) if entry.is_symlink() else inner
                yield from visit(entry.path, inner, f"{relative}/{entry.name}".lstrip("/"))

    yield from visit(top, os.path.realpath(top), "")


def _find_objects(
    top: str, prefix: str | None, ignore: Sequence[str]
) -> Iterator[File | InputError]:
    from ..warehouse.storage.base import manifest_numbers  # a parser's process has no use for Arrow

    bucket, start = in_bucket(top)
    # Stores stand in for a folder with an empty object, whose key may lack the slash.
    objects = {
        key: one
        for key, one in bucket.find(start).items()
        if one["size"] or not (key == start or key.endswith("/") or one["type"] == "directory")
    }
    if not objects:
        yield InputError(top, "does not exist, or is empty")
    split = (key.rpartition("/") for key in objects)
    warehouses = tuple(folder + slash for folder, slash, name in split if manifest_numbers([name]))
    for key in sorted(objects, key=lambda key: key.split("/")):
        url, relative = bucket.address(key), key.removeprefix(start).lstrip("/")
        shown = relative or key.rpartition("/")[2]
        is_ignored = matches(shown, ignore) or matches(url, filter(is_url, ignore))
        if not (
            is_ignored or key.startswith(warehouses) or any(map(is_hidden, relative.split("/")))
        ):
            name = url if prefix is None else f"{prefix.rstrip('/')}/{shown}"
            size, tag = objects[key]["size"], objects[key].get("ETag")
            yield File(name, url, url, shown, size, tag and f"{size} {tag}")


def _stamp(status: os.stat_result) -> tuple[int, str | None]:
    """The change time shows an edit even if the size is kept and the other time is set back."""
    # A second edit within one tick of the file system's clock would leave the same times.
    tick = 20_000_000 if status.st_mtime_ns % 10**9 else 2 * 10**9
    settled = abs(time.time_ns() - max(status.st_mtime_ns, status.st_ctime_ns)) > tick
    stamp = f"{status.st_size} {status.st_mtime_ns} {status.st_ctime_ns}"
    return status.st_size, stamp if settled and stat.S_ISREG(status.st_mode) else None
