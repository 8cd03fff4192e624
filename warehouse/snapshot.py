"""A reader's view: one manifest, whose files no writer erases while it is open."""

import shlex
import time
from contextlib import ExitStack, suppress
from typing import Self

from ..core.errors import ManifestError, WarehouseError
from .contents import Contents
from .manifest import Manifest
from .recovery import committed, refuse_if_behind
from .segment import Segment
from .storage import Root, storage
from .storage.pages import check_page, replaced_files

_ATTEMPTS = 200


class Snapshot:
    """The warehouse as of its latest commit."""

    def __init__(self, root: Root, thorough: bool = False) -> None:
        """A thorough one first holds the manifest to its pages and to the segments' own."""
        commits = committed(root, thorough)
        if commits and not storage(root).numbers():
            refuse_if_behind(root, commits, None)
        for attempt in range(_ATTEMPTS):
            time.sleep(attempt / 1000)
            if pin := storage(root).pin(number := latest_number(root)):
                break
        else:
            raise WarehouseError(f"{root} cannot be read: another program has locked its manifest.")
        with ExitStack() as stack:
            stack.enter_context(pin)
            self.manifest = storage(root).manifest(number)
            refuse_if_behind(root, commits, self.manifest)
            for page in self.manifest.pages if thorough else ():
                check_page(storage(root), page)
            self._pin = stack.pop_all()
        self.contents = Contents(root, self.manifest)

    @property
    def segments(self) -> list[Segment]:
        return self.contents.segments

    def oldest_held(self) -> int:
        """The first commit of which a file is still there that later ones have replaced."""
        place = storage(self.contents.root)
        older = [number for number in place.numbers() if number < self.manifest.number]
        files = place.files() if older else {}
        for number in older:
            with suppress(FileNotFoundError, ManifestError):  # it is being swept
                if files.keys() & replaced_files(place, place.manifest(number), self.manifest):
                    return number
        return self.manifest.number

    def close(self) -> None:
        self.contents = Contents(self.contents.root, Manifest(0))  # which lets mapped files go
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
