"""A LaTeX project is one document. The files that its main file inputs are none of their own."""

import posixpath
from collections.abc import Iterable
from contextlib import suppress
from dataclasses import replace
from pathlib import Path
from zipfile import BadZipFile
from zlib import crc32
from zlib import error as ZlibError

from ..files import File, in_bucket, is_url, resolved
from .latex_source import Fetch, inlined, is_main
from .options import LIMITS, Unreadable

EXTENSIONS = (".tex", ".latex", ".ltx")


def whole(files: list[File]) -> list[File]:
    """Without the parts. A main file's stamp changes with each of them."""
    kept, taken = [], set[str]()
    for file in files:
        if not file.relative.lower().endswith(EXTENSIONS):
            kept.append(file)
            continue
        fetch, folder = around(file), file.location.removesuffix(Path(file.location).name)
        if used := sorted(_inputs(Path(file.location).name, fetch)):
            taken.update(resolved(folder + path) for path in used)
            digest = crc32(b"".join(fetch(path) or b"" for path in used))
            file = replace(file, stamp=file.stamp and f"{file.stamp} {digest}")
        kept.append(file)
    return [file for file in kept if file.path not in taken]


def parts(names: Iterable[str], fetch: Fetch) -> set[str]:
    """Among the members of an archive."""
    return {
        posixpath.join(posixpath.dirname(name), path)
        for name in names
        if name.lower().endswith(EXTENSIONS)
        for path in _inputs(posixpath.basename(name), beside(name, fetch))
    }


def beside(name: str, fetch: Fetch) -> Fetch:
    return lambda path: fetch(posixpath.join(posixpath.dirname(name), path))


def around(file: File) -> Fetch:
    """The files in its folder and below."""

    def download(path: str) -> bytes | None:
        bucket, key = in_bucket(file.location)
        key = posixpath.join(posixpath.dirname(key), inner := posixpath.normpath(path))
        with suppress(FileNotFoundError):
            if not inner.startswith(("/", "..")) and bucket.size(key) <= LIMITS.text_bytes:
                return bucket.read(key)
        return None

    def fetch(path: str) -> bytes | None:
        folder = Path(file.location).parent.resolve()
        with suppress(OSError, ValueError):
            found = (folder / path).resolve()
            is_within = file.path and found.is_relative_to(folder) and found.is_file()
            if is_within and found.stat().st_size <= LIMITS.text_bytes:
                return found.read_bytes()
        return None

    return download if is_url(file.location) else fetch


def _inputs(name: str, fetch: Fetch) -> set[str]:
    used: set[str] = set()
    with suppress(Unreadable, BadZipFile, ZlibError, EOFError):  # reading it will say so
        if (content := fetch(name)) and is_main(content):
            inlined(content, fetch, used)
    return used - {name}
