"""A reader's view: one manifest, whose files no writer erases while it is open."""

import shlex
import time
from contextlib import ExitStack
from typing import Self

from ..core.errors import WarehouseError
from .recovery import own_manifests, refuse_if_behind
from .segment import Segment
from .storage import Root, storage

_ATTEMPTS = 200


class Snapshot:
    """The warehouse as of its latest commit."""

    def __init__(self, root: Root) -> None:
        committed = own_manifests(root).values()
        if committed and not storage(root).numbers():
            refuse_if_behind(root, committed, None)
        for attempt in range(_ATTEMPTS):
            time.sleep(attempt / 1000)
            if pin := storage(root).pin(number := latest_number(root)):
                break
        else:
            raise WarehouseError(f"{root} cannot be read: another program has locked its manifest.")
        with ExitStack() as stack:
            stack.enter_context(pin)
            self.manifest = storage(root).manifest(number)
            refuse_if_behind(root, committed, self.manifest)
            self._pin = stack.pop_all()
        self.segments = [Segment(root, entry) for entry in self.manifest.segments]

    def close(self) -> None:
        self.segments = []
        self._pin.close()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()


def latest_number(root: Root) -> int:
    """The number of the warehouse's latest commit."""
    numbers = storage(root).numbers()
    if not numbers:
        raise WarehouseError(
            f"There is no warehouse at {root}. Make one with: "
            f"echoline index -w {shlex.quote(str(root))} FOLDER"
        )
    return numbers[-1]
