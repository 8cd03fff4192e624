"""Each segment has a manifest of its own, written once it is committed.

Those tell committed data from debris, and let a lost manifest be made anew. A mark then says that
the commit is finished. It shows if the warehouse's manifest is not the latest, and has a copy of
what no segment knows: the erasures, the options, the history, and how many segments there are.
"""

import re
from collections.abc import Iterable, Iterator
from contextlib import suppress
from dataclasses import replace

from ..core.errors import ManifestError, WarehouseError
from .contents import Contents
from .manifest import Extras, Manifest, Mark, SegmentEntry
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


def mark(root: Root, manifest: Manifest, thorough: bool = False) -> None:
    place, marked, content = storage(root), marks(root), Mark.of(manifest).to_json()
    key = _mark_key(manifest.number)
    if manifest.number in marked and (
        place.size(key) != len(content) or (thorough and place.read(key) != content)
    ):
        place.erase(key)
        marked.remove(manifest.number)
    if manifest.number not in marked:
        with place.create(key) as file:
            file.write(content)
    for earlier in (one for one in marked if one < manifest.number):
        place.erase(_mark_key(earlier))


def _mark_key(number: int) -> str:
    return contents_key(f"commit-{number}")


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
        mark(root, manifest, thorough)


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
    newest = max([0, *found.values(), *marked])
    rebuilt = Manifest(1 + max([newest, *place.numbers()]), tuple(entries), next(shared, Extras()))
    if not (last := max(_readable_marks(root), key=lambda one: one.number, default=None)):
        return rebuilt
    # What was given up, or committed after that mark, is logged by the next commit.
    rebuilt = replace(rebuilt, history=replace(last.history, is_in_step=False))
    if last.number < newest:
        return replace(rebuilt, erased=last.erased)
    if len(entries) < last.segments and not accept_loss:
        raise WarehouseError(
            f"{root} had {last.segments:,} segments, and only {len(entries):,} still have a "
            "manifest of their own. Copy segments/*/manifest-*.json back from a backup, or give up "
            "the others with --accept-loss."
        )
    return replace(rebuilt, extras=last.extras, erased=last.erased)


def _readable_marks(root: Root) -> Iterator[Mark]:
    """From every manifest and mark that can still be read."""
    place = storage(root)
    for number in place.numbers():
        with suppress(ManifestError):
            yield Mark.of(place.manifest(number))
    for number in marks(root):
        with suppress(ManifestError):
            yield Mark.from_json(place.read(_mark_key(number)))


def _content(entry: SegmentEntry) -> bytes:
    return Manifest(entry.commit, (entry,)).to_json()
