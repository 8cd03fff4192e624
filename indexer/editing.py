"""Remove, erase and relabel stored documents."""

import os
from bisect import bisect_left
from collections.abc import Callable, Iterable, Mapping, Sequence
from contextlib import suppress
from functools import cache

from ..core.byline import Byline
from ..core.errors import UsageError
from ..core.metadata import with_lower_keys
from ..warehouse.erasure import Erasure
from ..warehouse.writer import Writer
from .erasing import traces_in
from .files import absolute, storable
from .planning.listing import Listing
from .planning.report import Failure, IndexReport

# From a document's author and metadata to its new ones.
Relabelling = Callable[[str | None, dict[str, str]], tuple[str | None, Mapping[str, str]]]


def remove(listing: Listing, targets: Sequence[str]) -> IndexReport:
    """A target is a name, a folder or a collection, as stored or as a path from here."""
    failed = listing.failures()

    @cache
    def ordered() -> tuple[list[str], list[str]]:
        """All names, and those of parts of files. A document's own name is found without them."""
        stored = listing.stored
        parts = (name for name, one in stored.items() if one.provenance or not one.path)
        return sorted({*stored, *failed}), sorted(parts)

    def at(target: str) -> list[str]:
        with suppress(UnicodeEncodeError):  # a path may hold bytes that no name does
            if listing.get(target):
                return [target]
        stem, (names, parts) = target.rstrip("/" + os.sep), ordered()
        within = [name for mark in {"/", os.sep} for name in _starting(names, stem + mark)]
        rows = _starting(parts, f"{stem}#")
        return [target, *within, *rows] if target in failed else within + rows

    report, gone = IndexReport(), dict[str, str]()
    for target in targets:
        meant = target if not target or at(target) else storable(absolute(target))
        found = at(meant) if target else []
        if not found:
            report.failures.append(Failure(target, "is no document's name or folder"))
        for name in found:
            gone.setdefault(name, meant.rstrip("/" + os.sep))
    for name, target in gone.items():
        if listing.get(name):
            listing.remove(name, target)
    _forget_failures(listing, gone, failed)
    listing.sum_up(report)
    return report


def erase(writer: Writer, listing: Listing, erasure: Erasure) -> None:
    """Drop a person's documents and note the erasure, in one commit."""
    gone = {one.name for one in traces_in(listing) if erasure.is_of(one.byline)}
    failed = listing.failures()
    for name in filter(listing.get, gone):
        listing.drop(name)
    _forget_failures(listing, gone, failed)
    # A tombstone has no author, but its archive may list a file of theirs that could not be read.
    for key, one in listing.every_tombstone().items():
        origins = (o._replace(documents=None, failures=()) for o in one.provenance)
        listing.tombstones[key] = one._replace(provenance=tuple(origins))
    writer.amend(listing.removals, listing.updates, listing.tombstones, erasure)


def _forget_failures(listing: Listing, gone: Iterable[str], failed: Mapping[str, str]) -> None:
    """Their archives no longer count as read, and so need not remember what failed."""
    for name in {failed[name] for name in gone if name in failed}:
        if stored := listing.get(name):
            origins = (one._replace(documents=None, failures=()) for one in stored.provenance)
            listing.update(name, stored._replace(provenance=tuple(origins)))


def label(writer: Writer, names: Iterable[str], change: Relabelling) -> None:
    listing = Listing(writer.contents, writer.manifest.erased)
    for name in names:
        if not (stored := listing.get(name)):
            raise UsageError(f"No document is named {name}.")
        author, metadata = change(stored.author, dict(stored.metadata))
        filled = {key: value for key, value in metadata.items() if value}
        labels = tuple(with_lower_keys(filled).items())
        shown = Byline.of(author or None, stored.hand_in).author
        # The row's own author goes too, or an erasure of that person would pass it by.
        dropped = ("author", "authors") if shown != stored.author else ()
        listing.relabel(name, stored._replace(author=shown, metadata=labels), dropped)
    writer.amend((), listing.updates)


def _starting(names: list[str], start: str) -> list[str]:
    after = start[:-1] + chr(ord(start[-1]) + 1)
    return names[bisect_left(names, start) : bisect_left(names, after)]
