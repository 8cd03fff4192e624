"""Locks on open files. Closing the file frees its lock, and so does the death of the process."""

from typing import BinaryIO

import portalocker


def lock_alone(file: BinaryIO) -> bool:
    return _try_lock(file, portalocker.LockFlags.EXCLUSIVE)


def lock_shared(file: BinaryIO) -> bool:
    return _try_lock(file, portalocker.LockFlags.SHARED)


def _try_lock(file: BinaryIO, kind: portalocker.LockFlags) -> bool:
    try:
        portalocker.lock(file, kind | portalocker.LockFlags.NON_BLOCKING)
    except portalocker.AlreadyLocked:
        return False
    return True
