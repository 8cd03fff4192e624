"""Compiled kernels on disk, a file for each signature.

numba's own cache loads the whole compiler first, which takes 0.4 seconds. It reads no folder that
it cannot write, watches only a kernel's own file, and has an index that two writers can mix up.
"""

import os
import pickle
import sys
from collections.abc import Iterator
from contextlib import suppress
from functools import cache, cached_property
from hashlib import sha256
from numbers import Number
from pathlib import Path
from typing import Any
from uuid import uuid4

import numba
from numba.core import serialize
from numba.core.caching import NullCache
from numba.core.compiler import CompileResult
from numba.core.runtime import rtsys

from ..scratch import cache_folder
from .signatures import signature


@cache
def _digest(file: str | Path) -> bytes:
    """Ask for it on import: by a kernel's first call, an upgrade may have replaced its file."""
    return sha256(Path(file).read_bytes()).digest()


# What is compiled into kernels that do not name it: their options, and how packed numbers are read.
_IMPLIED = [_digest(Path(__file__).parents[1] / name) for name in ("kernel.py", "packed.py")]


class KernelCache(NullCache):  # type: ignore[misc]
    def __init__(self, function: Any) -> None:
        self._function, self._source = function, Path(function.__code__.co_filename)
        _digest(function.__code__.co_filename)

    def has(self, arguments: Any, context: Any) -> bool:
        return any(self._stored(arguments, context))

    @property
    def is_writable(self) -> bool:
        return self._writable() is not None

    def load_overload(self, arguments: Any, context: Any) -> Any:
        rtsys.initialize(context)  # all that compiled code needs
        for file in self._stored(arguments, context):
            with suppress(OSError):
                content = file.read_bytes()
                if sha256(content[32:]).digest() == content[:32]:  # a power cut may have spoilt it
                    return CompileResult._rebuild(context, *pickle.loads(content[32:]))
        return None

    def save_overload(self, arguments: Any, compiled: Any) -> None:
        """With nowhere to write, each process compiles for itself."""
        if compiled.library.has_dynamic_globals or not (folder := self._writable()):
            return
        content, draft = serialize.dumps(compiled._reduce()), folder / f"{uuid4().hex}.part"
        with suppress(OSError):
            try:
                draft.write_bytes(sha256(content).digest() + content)
                draft.replace(folder / self._file(arguments, compiled.codegen))
            finally:
                draft.unlink(missing_ok=True)
            for file in folder.glob(f"{self._stem}.*.kernel"):
                if not file.name.startswith(f"{self._stem}.{self._version}"):
                    file.unlink()

    def _stored(self, arguments: Any, context: Any) -> Iterator[Path]:
        name = self._file(arguments, context.codegen())
        for folder in self._folders():
            if os.access(file := folder / name, os.R_OK) and self._is_trusted(file):
                yield file

    def _is_trusted(self, file: Path) -> bool:
        """A kernel is code, and a cache may lie where other people write."""
        if sys.platform == "win32" or file.parent.parent == self._source.parent:
            return True
        with suppress(OSError):
            return file.stat().st_uid in (os.geteuid(), 0, self._source.stat().st_uid)
        return False

    @property
    def _stem(self) -> str:
        return f"{self._source.stem}.{self._function.__name__}.{sys.implementation.cache_tag}"

    @cached_property
    def _version(self) -> str:
        return _short(numba.__version__, _IMPLIED, _compiled_in(self._function))

    def _file(self, arguments: Any, codegen: Any) -> str:
        kinds = signature(self._function, arguments), list(map(_fields, arguments))
        variant = _short(kinds, codegen.magic_tuple(), numba.config.BOUNDSCHECK)
        return f"{self._stem}.{self._version}.{variant}.kernel"

    def _folders(self) -> Iterator[Path]:
        """Beside the source, or else in the user's cache, which is slower to find."""
        own = f"{self._source.parent.name}-{_short(self._source.parent)}"
        if chosen := os.environ.get("NUMBA_CACHE_DIR"):
            yield Path(chosen, own)
        else:
            yield self._source.parent / "__pycache__"
            yield cache_folder() / "kernels" / own

    def _writable(self) -> Path | None:
        for folder in self._folders():
            with suppress(OSError):
                folder.mkdir(parents=True, exist_ok=True)
                if os.access(folder, os.W_OK):
                    return folder
        return None


@cache
def _compiled_in(function: Any) -> str:
    """A hash of its source, and of the numbers, tuples, kernels and intrinsics that it names."""
    code = function.__code__
    found: list[object] = [_digest(code.co_filename)]
    for value in map(function.__globals__.get, code.co_names):
        if isinstance(value, Number):
            found.append(value)
        elif isinstance(value, type) and issubclass(value, tuple):
            found.append(getattr(value, "_fields", ()))
        elif called := getattr(value, "py_func", None) or getattr(value, "_defn", None):
            found.append(_compiled_in(called))
    return _short(*found)


def _fields(kind: Any) -> object:
    """A kernel reads a named tuple by position, so the order of its names counts."""
    if isinstance(kind, numba.types.BaseTuple):
        return getattr(kind, "fields", ()), list(map(_fields, kind))
    return None


def _short(*values: object) -> str:
    return sha256(ascii(values).encode()).hexdigest()[:16]
