"""Maintenance that needs only the warehouse: status, removal, merging and repair.

Segments are rebuilt from their stored texts.
"""

import os
from bisect import bisect_left
from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from contextlib import closing
from dataclasses import dataclass, fields, replace
from functools import partial
from pathlib import Path
from typing import Any, Self

from ..core.byline import Byline
from ..core.errors import DamageError, UsageError, WarehouseError
from ..core.executors import Workers, map_in_order
from ..core.fields import Fields
from ..core.metadata import with_lower_keys
from ..core.outline import sections_of
from ..core.records import Record
from ..core.wording import counted
from ..warehouse.erasure import Erasure
from ..warehouse.integrity import Damage, inspect, inspect_history, salvage
from ..warehouse.manifest import Extras, SegmentEntry, Totals
from ..warehouse.recovery import mend_own
from ..warehouse.schema import DOCUMENTS, FORMAT, TEXTS, digest, doc_id, hand_in_of
from ..warehouse.segment import Segment
from ..warehouse.snapshot import Snapshot, latest_number
from ..warehouse.storage import Root
from ..warehouse.writer import Writer
from .document import Document
from .erasing import traces_in
from .files import File, absolute, find_files, is_file, storable
from .planning.listing import Listing
from .planning.report import Failure, IndexReport
from .reading import ReadOptions, as_wholes, read_files
from .reading.options import Progress
from .version import analysis_version, require_analysis

# From a document's author and metadata to its new ones.
Relabelling = Callable[[str | None, dict[str, str]], tuple[str | None, Mapping[str, str]]]


def is_stale(totals: Totals, extras: Extras) -> bool:
    """Whether a query would now be analysed by other rules than some segments, or lack an index."""
    is_covered = all(own.covers(extras) for own in totals.extras)
    return totals.analyses != [analysis_version()] or not is_covered


def set_extras(
    writer: Writer, extras: Extras, jobs: Workers, progress: Progress | None = None
) -> None:
    """Add optional indexes from the stored texts. Queries use them once all segments have them."""
    while writer.manifest.extras != extras:
        if merge(writer, [], jobs, extras, progress):
            writer.commit(extras=extras)


def remove(listing: Listing, targets: Sequence[str]) -> IndexReport:
    """A target is a name, a folder or a collection, as stored or as a path from here."""
    stored, failed = set(listing.stored), _unread(listing)
    names = sorted({*stored, *failed})
    parts = sorted(name for name, one in listing.stored.items() if one.provenance or not one.path)

    def at(target: str) -> list[str]:
        if target in stored:
            return [target]
        stem = target.rstrip("/" + os.sep)
        within = [name for mark in {"/", os.sep} for name in _starting(names, stem + mark)]
        rows = _starting(parts, f"{stem}#")
        return [target, *within, *rows] if target in failed else within + rows

    report, gone = IndexReport(), set[str]()
    for target in targets:
        meant = target if not target or at(target) else storable(absolute(target))
        found = at(meant) if target else []
        if not found:
            report.failures.append(Failure(target, "is no document's name or folder"))
        gone.update(found)
        for name in found:
            if name in listing.stored:
                listing.remove(name, meant.rstrip("/" + os.sep))
    _drop(listing, gone, failed)
    listing.sum_up(report)
    return report


def erase(writer: Writer, listing: Listing, erasure: Erasure) -> None:
    """Drop a person's documents and note the erasure, in one commit."""
    gone = {one.name for one in traces_in(listing) if erasure.is_of(one.byline)}
    _drop(listing, gone, _unread(listing))
    # A tombstone has no author, but its archive may list a file of theirs that could not be read.
    for key, one in listing.every_tombstone().items():
        origins = (o._replace(documents=None, failures=()) for o in one.provenance)
        listing.tombstones[key] = one._replace(provenance=tuple(origins))
    writer.amend(listing.removals, listing.updates, listing.tombstones, erasure)


def _unread(listing: Listing) -> dict[str, str]:
    """The members that could not be read, each with the document whose provenance names it."""
    origins = ((name, o) for name, one in listing.stored.items() for o in one.provenance)
    return {failure.name: name for name, origin in origins for failure in origin.failures}


def _drop(listing: Listing, gone: set[str], unread: Mapping[str, str]) -> None:
    stored = listing.stored
    for name in gone & stored.keys():
        listing.drop(name)
    # Their archives no longer count as read, and so need not remember what failed.
    for name in {unread[name] for name in gone & unread.keys()} & stored.keys():
        origins = (one._replace(documents=None, failures=()) for one in stored[name].provenance)
        listing.update(name, stored[name]._replace(provenance=tuple(origins)))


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


def damages(segments: Sequence[Segment], jobs: int | None) -> list[Damage]:
    """A text is not lost while its file still holds it."""

    def assessed(segment: Segment) -> Damage | None:
        damage = inspect(segment)
        if damage and damage.lost_texts:
            sound = {document.name for document in _salvaged(segment)}
            return replace(damage, lost_texts=sorted({*damage.lost_texts} - sound))
        return damage

    return list(filter(None, map_in_order(assessed, segments, jobs)))


def repair(writer: Writer, accept_loss: bool, jobs: int | None) -> list[Damage]:
    mend_own(writer.contents, thorough=True)
    found = damages(writer.segments, jobs)
    if of_history := inspect_history(writer.contents):
        writer.mend_history(accept_loss)
    broken = {damage.segment for damage in found}
    segments = {segment.entry.id: segment for segment in writer.segments}
    taken = {name for damage in found if not damage.lost_labels for name in damage.documents}
    for sound in segments.keys() - broken:
        taken.update(segments[sound].column(DOCUMENTS, "name").to_pylist())

    def is_removed(document: Document) -> bool:
        if not (tombstone := writer.contents.tombstones.get(doc_id(document.name))):
            return False
        return not tombstone.is_replaced or digest(document.text) in tombstone.texts

    # Newest first: without its list, a segment also gives back versions that later ones replaced.
    for damage in reversed(found):
        if damage.is_lossless or accept_loss:
            kept = [
                document
                for document in _salvaged(segments[damage.segment])
                if not (damage.lost_labels and (document.name in taken or is_removed(document)))
            ]
            taken.update(document.name for document in kept)
            rebuilt = [build_in(writer.root, kept, writer.manifest.extras)] if kept else []
            if not writer.swap([segments[damage.segment].entry], rebuilt, is_repair=True):
                raise WarehouseError("Another writer changed the segment. Repair it again.")
    writer.mend_history(accept_loss)
    return found + of_history


def _salvaged(segment: Segment) -> Iterator[Document]:
    """The documents whose text is sound, or is still in the file that it came from."""
    lost: dict[str, dict[str, list[Record]]] = defaultdict(lambda: defaultdict(list))
    for row, text in salvage(segment):
        if text is not None:
            yield _document(row, text)
        elif path := row["provenance"][-1].path if row.get("provenance") else row.get("path"):
            lost[path][row["digest"]].append(row)
    # Only regular files, since a pipe would be waited for.
    found = find_files([path for path in lost if is_file(path)])
    files = as_wholes([one for one in found if isinstance(one, File)])
    for file, read in read_files(files, ReadOptions()):
        if isinstance(read, Document):
            for row in lost[file.name].pop(digest(read.text), ()):
                yield _document(row, read.text)


def merge(
    writer: Writer,
    groups: Sequence[Sequence[SegmentEntry]],
    jobs: Workers,
    extras: Extras | None = None,
    progress: Progress | None = None,
) -> bool:
    """Replace each group by one segment, and each stale segment too. Say if all were replaced."""
    root, analysis, wanted = writer.root, analysis_version(), extras or writer.manifest.extras
    planned = {entry.id for group in groups for entry in group}
    found = writer.contents.where(partial(is_stale, extras=wanted))
    stale = [[segment.entry] for segment in found if segment.entry.id not in planned]

    def work(group: Sequence[SegmentEntry]) -> tuple[SegmentEntry, Sequence[SegmentEntry]]:
        require_analysis(analysis)
        segments = [Segment(root, entry) for entry in group]
        return rebuild(root, segments, wanted), group

    swapped, done, total = [], 0, sum(one.words for group in (*groups, *stale) for one in group)
    with closing(map_in_order(work, [*groups, *stale], jobs)) as merged:
        for entry, group in merged:
            swapped.append(writer.swap(group, [entry]))
            done += sum(one.words for one in group)
            if progress:
                progress(done, total)
    return all(swapped)


def rebuild(root: Root, segments: Sequence[Segment], extras: Extras) -> SegmentEntry:
    """Write the live documents of some segments as a new one under `root`."""
    return build_in(
        root, [document for segment in segments for document in _documents(segment)], extras
    )


def _documents(segment: Segment) -> Iterator[Document]:
    for row in segment.documents():
        text = segment.value(TEXTS, "text", row["slot"])
        # Damage must not be copied into a file with a fresh checksum.
        if digest(text) != row["digest"]:
            raise DamageError(segment.path(TEXTS), f"the text of {row['name']} has changed")
        yield _document(row, text)


def _document(row: dict[str, Any], text: str) -> Document:
    carried = {field.name: row[field.name] for field in fields(Document) if field.name in row}
    carried |= {
        "metadata": dict(row.get("metadata", ())),
        "hand_in": hand_in_of(row.get("hand_in")),
        "sections": sections_of(row.get("sections")),
        "fields": Fields(row.get("fields")),
    }
    return Document(**{**carried, "text": text})


def build_in(root: Root, documents: list[Document], extras: Extras) -> SegmentEntry:
    from .building.segment import build_segment  # numba is imported only if there is work

    latest_number(root)  # a worker that cannot see the warehouse must not write to its own disk
    return build_segment(root, documents, extras)


@dataclass(frozen=True)
class Status:
    documents: int
    words: int
    segments: int
    bytes: int
    chars: int
    languages: list[str]
    format: int
    path: str
    model: str | None  # of meaning
    noisy: bool
    commit: int = 0  # the latest
    committed_at: str | None = None  # in UTC. None until a warehouse of format 1 or 2 is written to
    changes_after: int = 0  # the view `changes` has every change of the commits after this one

    @classmethod
    def of(cls, root: Root) -> Self:
        with Snapshot(root) as snapshot:
            manifest = snapshot.manifest
        totals, extras = manifest.totals, manifest.extras
        return cls(
            documents=totals.documents,
            words=totals.words,
            segments=totals.segments,
            bytes=totals.bytes,
            chars=totals.chars,
            languages=totals.languages,
            format=min(totals.formats, default=FORMAT),
            path=str(root),
            model=extras.model,
            noisy=extras.noisy,
            commit=manifest.number,
            committed_at=manifest.history.committed_at,
            changes_after=manifest.history.horizon,
        )


def pinned_note(root: Root, files: int) -> str:
    held = f"{counted(files, 'old file')}, which may hold removed text"
    if isinstance(root, Path):
        return (
            f"A reader still pins {held}. Once it has closed, the next index, remove or compact "
            "erases them."
        )
    return (
        f"The bucket keeps {held}, for $ECHOLINE_KEEP_HOURS (24) in case of readers. The first "
        "writer after that erases them. To do it now, run `compact` with ECHOLINE_KEEP_HOURS=0."
    )


@dataclass(frozen=True)
class Compaction:
    segments_before: int
    segments: int
    pinned_files: int  # old files that a reader still holds; the next writer erases them
