"""The writer, and the one function that commits."""

from collections.abc import Iterable, Iterator
from contextlib import contextmanager

from ..core.errors import WarehouseError
from .manifest import Manifest, SegmentEntry
from .segment import Segment
from .snapshot import latest_number
from .storage import Root, storage


def create(root: Root) -> None:
    """Make an empty warehouse in a new or empty place, unless there is one."""
    place = storage(root)
    # Asked first, so that the files of a warehouse made meanwhile are not taken for a user's.
    is_vacant = place.is_vacant()
    if place.numbers():
        return
    if not is_vacant:
        raise WarehouseError(
            f"{root} is not a warehouse, and holds other things. Name a new or empty folder."
        )
    with place.writing(wait=10):
        place.publish(Manifest(0))


@contextmanager
def writing(root: Root, wait: float = 0) -> Iterator["Writer"]:
    """Be the warehouse's writer, after waiting up to some seconds for another to finish."""
    latest_number(root)
    with storage(root).writing(wait):
        writer = Writer(root)
        writer.sweep()
        try:
            yield writer
        finally:
            writer.sweep()


class Writer:
    manifest: Manifest
    segments: list[Segment]

    def __init__(self, root: Root) -> None:
        self.root = root
        self._catch_up()

    def commit(self, put: Iterable[SegmentEntry] = (), drop: Iterable[str] = ()) -> bool:
        """Publish the next manifest, with some segments new or revised and others gone.

        This is the only step that readers can see. If another writer came first, as can happen on
        S3, it gives False and moves on to that writer's commit, for the caller to think again.
        """
        segments = {segment.entry.id: segment for segment in self.segments}
        segments.update({entry.id: Segment(self.root, entry) for entry in put})
        for segment_id in drop:
            del segments[segment_id]
        manifest = Manifest(self.manifest.number + 1, tuple(s.entry for s in segments.values()))
        if not storage(self.root).publish(manifest):
            self._catch_up()
            return False
        self.manifest, self.segments = manifest, list(segments.values())
        return True

    def sweep(self) -> int:
        """Erase what nobody can need, and count the old files that readers may still pin."""
        return storage(self.root).sweep()

    def _catch_up(self) -> None:
        self.manifest = storage(self.root).manifest(latest_number(self.root))
        self.segments = [Segment(self.root, entry) for entry in self.manifest.segments]
