"""The one writer: its lock, the commit, and the clean-up of what no manifest lists."""

import time
from collections.abc import Iterable, Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

from . import disk
from .draft import FILE_NAME, SEGMENT_NAME
from .errors import WarehouseError
from .locks import lock_alone
from .manifest import Manifest, SegmentEntry, manifest_numbers, manifest_path, read_manifest
from .segment import Segment, segment_folder
from .snapshot import is_pinned, latest_number

LOCK_FILE, _DRAFT = "echoline.lock", "echoline.draft"


def create(root: Path) -> None:
    """Make an empty warehouse in a new or empty folder, unless there is one."""
    # Looked at first, so that the files of a warehouse made meanwhile are not taken for a user's.
    is_empty = not root.exists() or (
        root.is_dir()
        and {entry.name for entry in root.iterdir()} <= {LOCK_FILE, _DRAFT, "lost+found"}
    )
    if manifest_numbers(root):
        return
    if not is_empty:
        raise WarehouseError(
            f"{root} is not a warehouse, and holds other things. Name a new or empty folder."
        )
    with _explained(root):
        root.mkdir(parents=True, exist_ok=True)
        with _locked(root, wait=10):
            if not manifest_numbers(root):
                disk.publish(root / _DRAFT, manifest_path(root, 0), Manifest(0).to_json())
                disk.sync_folder(root.parent)


@contextmanager
def writing(root: Path, wait: float = 0) -> Iterator["Writer"]:
    """Be the warehouse's writer, after waiting up to some seconds for another to finish."""
    latest_number(root)
    with _explained(root), _locked(root, wait):
        writer = Writer(root)
        writer.sweep()
        try:
            yield writer
        finally:
            writer.sweep()


class Writer:
    def __init__(self, root: Path) -> None:
        self.root = root
        self.manifest = read_manifest(root, latest_number(root))
        self.segments = [Segment(root, entry) for entry in self.manifest.segments]

    def commit(self, put: Iterable[SegmentEntry] = (), drop: Iterable[str] = ()) -> None:
        """Publish the next manifest, with some segments new or revised and others gone.

        This is the only step that readers can see.
        """
        segments = {segment.entry.id: segment for segment in self.segments}
        segments.update({entry.id: Segment(self.root, entry) for entry in put})
        for segment_id in drop:
            del segments[segment_id]
        manifest = Manifest(self.manifest.number + 1, tuple(s.entry for s in segments.values()))
        path = manifest_path(self.root, manifest.number)
        disk.publish(self.root / _DRAFT, path, manifest.to_json())
        self.manifest, self.segments = manifest, list(segments.values())

    def sweep(self) -> int:
        """Erase our files that no reader can need, and count the old ones that readers still pin.

        It goes by the manifests on disk, since a failed commit may or may not have been published.
        No segment may be under construction meanwhile.
        """
        *older, latest = manifest_numbers(self.root)
        current, pinned = self._files(latest), set[Path]()
        # The latest manifest must outlast a power cut before anything that it replaced may go.
        disk.sync_folder(self.root)
        for number in older:
            if is_pinned(self.root, number) or not _erase(manifest_path(self.root, number)):
                pinned |= self._files(number) - current
        _erase(self.root / _DRAFT)
        for folder in self.root.glob("segments/*"):
            if SEGMENT_NAME.fullmatch(folder.name) and folder.is_dir() and not folder.is_symlink():
                for file in set(folder.iterdir()) - current - pinned:
                    if FILE_NAME.fullmatch(file.name) and not _erase(file):
                        pinned.add(file)
                with suppress(OSError):
                    folder.rmdir()
        return len(pinned)

    def _files(self, number: int) -> set[Path]:
        return {
            segment_folder(self.root, segment.id) / file.name
            for segment in read_manifest(self.root, number).segments
            for file in segment.files.values()
        }


def _erase(file: Path) -> bool:
    try:
        file.unlink(missing_ok=True)
    except PermissionError:  # Windows keeps a file that any program has open
        return False
    return True


@contextmanager
def _locked(root: Path, wait: float) -> Iterator[None]:
    deadline = time.monotonic() + wait
    with (root / LOCK_FILE).open("ab") as file:
        while not lock_alone(file):
            if time.monotonic() >= deadline:
                raise WarehouseError(
                    f"Another process is writing to {root}. Try again when it has finished, "
                    "or pass --wait SECONDS."
                )
            time.sleep(0.1)
        yield


@contextmanager
def _explained(root: Path) -> Iterator[None]:
    try:
        yield
    except OSError as error:
        raise WarehouseError(
            f"Cannot write to {root}: {error.strerror or error}. It stays as of its last commit."
        ) from error
