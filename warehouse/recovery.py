"""Each segment has a manifest of its own, written once it is committed.

Those tell committed data from debris, and let a lost manifest be made anew. An empty file then
marks the commit as finished, and shows if the warehouse's manifest is not the latest.
"""

import re
from collections.abc import Iterable

from ..core.errors import ManifestError, WarehouseError
from .contents import Contents
from .manifest import Extras, Manifest, SegmentEntry
from .storage import Root, storage
from .storage.base import CONTENTS, OWN_MANIFEST, contents_key, file_key, manifest_key

_MARK = re.compile(r"commit-(\d+)")


def own_key(entry: SegmentEntry) -> str:
    return file_key(entry.id, manifest_key(entry.commit))


def own_manifests(root: Root) -> dict[str, int]:
    """The keys that are there, each with the number of its commit."""
    return {
        key: int(found[1]) for key in storage(root).files() if (found := OWN_MANIFEST.match(key))
    }


def marks(root: Root) -> list[int]:
    return [int(one[1]) for one in map(_MARK.fullmatch, storage(root).names(CONTENTS)) if one]


def committed(root: Root, thorough: bool = False) -> list[int]:
    """The numbers of the commits that have left a trace beside their manifests."""
    marked = marks(root)
    return marked if marked and not thorough else [*marked, *own_manifests(root).values()]


def mark(root: Root, number: int) -> None:
    if number not in (marked := marks(root)):
        with storage(root).create(contents_key(f"commit-{number}")):
            pass
    for earlier in (one for one in marked if one < number):
        storage(root).erase(contents_key(f"commit-{earlier}"))


def write_own(root: Root, entries: Iterable[SegmentEntry], stale: Iterable[str]) -> None:
    for entry in entries:
        with storage(root).create(own_key(entry)) as file:
            file.write(_content(entry))
    for key in stale:
        storage(root).erase(key)


def mend_own(contents: Contents, thorough: bool = False) -> None:
    """Finish what a writer left undone that died just after a commit."""
    root, manifest = contents.root, contents.manifest
    place = storage(root)
    wanted = {own_key(one.entry): one.entry for one in contents.segments if one.entry.commit}
    sizes, broken = place.files(), []
    for key, entry in wanted.items():
        content = _content(entry)
        if sizes.get(key) != len(content) or (thorough and place.read(key) != content):
            place.erase(key)
            broken.append(entry)
    found = ((key, OWN_MANIFEST.match(key)) for key in sizes.keys() - wanted.keys())
    write_own(root, broken, [key for key, own in found if own and int(own[1]) <= manifest.number])
    if manifest.number and not manifest.is_format_1:
        mark(root, manifest.number)


def refuse_if_behind(root: Root, commits: Iterable[int], manifest: Manifest | None) -> None:
    """The `commits` must have been listed before this manifest was read."""
    newest = max(commits, default=0)
    if newest > (0 if not manifest or manifest.is_format_1 else manifest.number):
        raise ManifestError(f"The latest manifest of {root} is missing, that of commit {newest}")


def rebuilt_manifest(root: Root, accept_loss: bool) -> Manifest:
    """The next manifest, from those of the segments. Of several for one, the latest counts."""
    place, found, entries = storage(root), own_manifests(root), list[SegmentEntry]()
    latest = {key.split("/")[1]: key for key in sorted(found, key=found.__getitem__)}
    for key in sorted(latest.values(), key=found.__getitem__):
        try:
            entries += Manifest.from_json(found[key], place.read(key), place.address(key)).loose
        except ManifestError as error:
            if not accept_loss:
                raise WarehouseError(
                    f"{error.fault} too. Copy it back from a backup, or give up its segment with "
                    "--accept-loss."
                ) from error
    marked = marks(root)
    if not found and not marked and place.files():
        raise WarehouseError(
            f"The segments of {root} are of format 1, and cannot give a manifest. Restore it from "
            "a backup, or index the texts anew: they are in segments/*/texts.parquet."
        )
    shared = (
        one.extras for one in entries if all(other.extras.covers(one.extras) for other in entries)
    )
    number = 1 + max([0, *found.values(), *marked, *place.numbers()])
    return Manifest(number, tuple(entries), next(shared, Extras()))


def _content(entry: SegmentEntry) -> bytes:
    return Manifest(entry.commit, (entry,)).to_json()
