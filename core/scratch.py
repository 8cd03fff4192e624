"""Temporary folders, which may hold whole texts, and so must not outlast their process."""

import os
import shutil
import signal
import tempfile
import weakref
from contextlib import suppress
from pathlib import Path
from typing import BinaryIO

from .errors import WarehouseError

_PREFIX, _LOCK = "echoline-", "scratch.lock"
# What a signal erases: the folders in use, and drafts of output.
UNFINISHED: set[Path] = set()


class Scratch:
    """A folder of its owner's alone, erased when it is closed or dropped, or by a later process."""

    def __init__(self) -> None:
        erase_abandoned()
        self.path = Path(tempfile.mkdtemp(prefix=_PREFIX)).absolute()
        UNFINISHED.add(self.path)
        # It gets its name only once it is locked, or another process would take it for abandoned.
        lock = (self.path / "new").open("wb")
        with suppress(WarehouseError, OSError):
            try_lock(lock)
            os.link(lock.name, self.path / _LOCK)
        self.close = weakref.finalize(self, _close, self.path, lock, os.getpid())

    def __enter__(self) -> Path:
        return self.path

    def __exit__(self, *_: object) -> None:
        self.close()


def try_lock(file: BinaryIO, shared: bool = False) -> bool:
    """Closing the file frees its lock, and so does the death of the process."""
    import portalocker

    kind = portalocker.LockFlags.SHARED if shared else portalocker.LockFlags.EXCLUSIVE
    try:
        portalocker.lock(file, kind | portalocker.LockFlags.NON_BLOCKING)
    except portalocker.AlreadyLocked:
        return False
    except (portalocker.LockException, OSError) as error:
        raise WarehouseError(
            f"{file.name} cannot be locked ({error}). A warehouse needs a file system with locks: "
            "use a local disk, or turn them on for the share."
        ) from error
    return True


def erase_abandoned() -> None:
    """Those of this user's processes that were killed, or that could not erase their own."""
    for lock in Path(tempfile.gettempdir()).glob(f"{_PREFIX}*/{_LOCK}"):
        with suppress(WarehouseError, OSError):
            if lock.parent not in UNFINISHED and lock.stat().st_uid == _user():
                with lock.open("r+b") as file:
                    is_abandoned = try_lock(file)
                if is_abandoned:
                    _erase(lock.parent)


def erase_on_signals() -> None:
    """For a process of our own. It still dies of the signal, and `nohup` still holds."""

    def end(number: int, _: object) -> None:
        for path in UNFINISHED.copy():
            _erase(path) if path.is_dir() else path.unlink(missing_ok=True)
        signal.signal(number, signal.SIG_DFL)
        signal.raise_signal(number)

    for name in ("SIGTERM", "SIGHUP"):
        if (number := getattr(signal, name, None)) and signal.getsignal(number) == signal.SIG_DFL:
            signal.signal(number, end)


def _user() -> int:
    return os.getuid() if hasattr(os, "getuid") else 0


def _close(path: Path, lock: BinaryIO, process: int) -> None:
    lock.close()
    if process == os.getpid():  # a forked child leaves its parent's
        _erase(path)
    UNFINISHED.discard(path)


def _erase(folder: Path) -> None:
    """Windows keeps a file that is still mapped. The lock then stays too, for a later process."""
    if folder.is_symlink():
        return
    with suppress(OSError):
        for entry in [entry for entry in folder.iterdir() if entry.name != _LOCK]:
            shutil.rmtree(entry) if entry.is_dir() else entry.unlink()
        (folder / _LOCK).unlink(missing_ok=True)
        folder.rmdir()


def cache_folder() -> Path:
    """For what can be made or fetched again."""
    from platformdirs import user_cache_path

    return Path(os.environ.get("ECHOLINE_CACHE") or user_cache_path("echoline"))
