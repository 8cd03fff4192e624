"""The segments of one manifest: the loose ones that it lists itself, and those in its pages.

A page is read only when a question needs it, and written only when one of its segments changes.
"""

import json
from collections.abc import Callable, Collection, Iterator, Sequence
from contextlib import suppress
from functools import cached_property
from typing import Any, NamedTuple

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from numpy.typing import NDArray

from ..core.errors import DamageError
from .history.tombstones import Tombstones
from .manifest import Manifest, PageEntry, SegmentEntry, Totals
from .provenance import from_json
from .schema import DOCUMENTS, FORMAT, hand_in_of
from .segment import Segment
from .storage import Root, storage
from .storage.pages import PAGE, entries_of, read_page, write_page

Ids = NDArray[np.int64]  # `doc_id`s

MOST_LOOSE = 64  # past this many, the larger half go into a page
PAGE_SEGMENTS = 256
_MOST_IDS, _MOST_DOCUMENTS = 256, 16  # of a segment, for its page to repeat them
# What an index run holds its inputs against.
LISTED = ["name", "path", "stamp", "digest", "language", "author", "hand_in", "metadata"]
LISTED += ["title", "url", "date", "version", "fields"]


class ManifestPage:
    def __init__(self, root: Root, entry: PageEntry) -> None:
        self.root, self.entry = root, entry
        self._segments: dict[int, Segment] = {}

    def read(self, columns: list[str] | None = None) -> pa.Table:
        return read_page(storage(self.root), self.entry, columns)

    def segment(self, row: int) -> Segment:
        if row not in self._segments:
            entry = SegmentEntry.from_json(self._entries[row].as_py())
            self._segments[row] = Segment(self.root, entry)
        return self._segments[row]

    @property
    def segments(self) -> list[Segment]:
        return list(map(self.segment, range(self.entry.totals.segments)))

    @cached_property
    def rows(self) -> dict[str, int]:
        """By a segment's id."""
        return {one: row for row, one in enumerate(self.read(["id"])["id"].to_pylist())}

    @cached_property
    def homes(self) -> tuple[Ids, NDArray[np.uint16]]:
        """Its documents in ascending order, and the row of each one's segment."""
        listed = self.read(["doc_ids"])["doc_ids"].combine_chunks()
        ids, rows = [np.array(listed.flatten())], [np.array(pc.list_parent_indices(listed))]
        for row in pc.indices_nonzero(listed.is_null()).to_pylist():
            ids.append(np.array(self.segment(row).read(DOCUMENTS, ["doc_id"])["doc_id"]))
            rows.append(np.full(len(ids[-1]), row))
        order = (every := np.concatenate(ids)).argsort(kind="stable")
        return every[order], np.concatenate(rows).astype(np.uint16)[order]

    def documents(self) -> Iterator[dict[str, Any]]:
        for row, listed in enumerate(self.read(["documents"])["documents"].to_pylist()):
            if listed is None or self.entry.totals.is_old:
                yield from self.segment(row).documents(LISTED)
                continue
            for document in json.loads(listed):
                document["provenance"] = from_json(document["provenance"])
                document["hand_in"] = hand_in_of(document["hand_in"])
                document["fields"] = document["fields"] and bytes.fromhex(document["fields"])
                yield document

    @cached_property
    def _entries(self) -> pa.ChunkedArray:
        return self.read(["entry"])["entry"]


class Change(NamedTuple):
    loose: tuple[SegmentEntry, ...]
    pages: tuple[PageEntry, ...]
    replaced: list[SegmentEntry]


class Contents:
    def __init__(self, root: Root, manifest: Manifest, known: "Contents | None" = None) -> None:
        """What has not changed since `known` keeps what was read from it."""
        self.root, self.manifest = root, manifest
        segments = {(one.entry.id, one.entry.commit): one for one in known.loose} if known else {}
        pages = {page.entry.file: page for page in known.pages} if known else {}
        self.loose: list[Segment] = [
            segments.get((entry.id, entry.commit)) or Segment(root, entry)
            for entry in manifest.loose
        ]
        self.pages: list[ManifestPage] = [
            pages.get(one.file) or ManifestPage(root, one) for one in manifest.pages
        ]
        self.tombstones: Tombstones = Tombstones(root, manifest.history.tombstones)
        if known and known.tombstones.file == self.tombstones.file:
            self.tombstones = known.tombstones

    @cached_property
    def segments(self) -> list[Segment]:
        """It reads every page."""
        return [segment for page in self.pages for segment in page.segments] + self.loose

    def where(self, is_wanted: Callable[[Totals], bool]) -> list[Segment]:
        """For a test that a page's totals pass if those of any of its segments do."""
        paged = (s for page in self.pages if is_wanted(page.entry.totals) for s in page.segments)
        return [one for one in (*paged, *self.loose) if is_wanted(Totals.of(one.entry))]

    def has(self, entry: SegmentEntry) -> bool:
        paged = (page.segment(page.rows[entry.id]) for page in self.pages if entry.id in page.rows)
        return entry in self.manifest.loose or any(one.entry == entry for one in paged)

    @cached_property
    def doc_ids(self) -> Ids:
        """In ascending order."""
        loose = (segment.array(DOCUMENTS, "doc_id") for segment in self.loose)
        paged = (page.homes[0] for page in self.pages)
        return np.sort(np.concatenate([np.empty(0, np.int64), *paged, *loose]), kind="stable")

    def holding(self, ids: Ids) -> list[Segment]:
        """The segments in which some documents live."""
        paged = [
            page.segment(row)
            for page in self.pages
            for row in np.unique(page.homes[1][_places(page.homes[0], ids)]).tolist()
        ]
        return paged + [s for s in self.loose if _has_any(s.array(DOCUMENTS, "doc_id"), ids)]

    def documents(self) -> Iterator[dict[str, Any]]:
        """The `LISTED` columns and the provenance of each."""
        for page in self.pages:
            yield from page.documents()
        for segment in self.loose:
            yield from segment.documents(LISTED)

    def changed(self, put: Sequence[SegmentEntry], drop: Collection[str]) -> Change:
        """The lists of the next manifest. It writes the pages that they need."""
        new = {entry.id: entry for entry in put}
        gone = {*new, *drop}
        replaced = [entry for entry in self.manifest.loose if entry.id in gone]
        kept, opened = list[ManifestPage](), list[pa.Table]()
        for page in self.pages:
            if page.rows.keys().isdisjoint(gone):
                kept.append(page)
                continue
            is_gone = pc.is_in((rows := page.read())["id"], pa.array(gone))
            replaced += entries_of(rows.filter(is_gone))
            opened.append(rows.filter(pc.invert(is_gone)))
        loose = {one.id: one for one in self.manifest.loose if one.id not in drop} | new
        if len(loose) > MOST_LOOSE:
            # The small and the newly changed stay where the merge policy sees them.
            ranked = sorted(loose.values(), key=lambda one: (one.id not in new, one.words))
            sealed = [one for one in ranked[MOST_LOOSE // 2 :] if one.format == FORMAT]
            if kept and kept[-1].entry.totals.segments < PAGE_SEGMENTS:
                opened.append(kept.pop().read())
            opened.append(
                pa.Table.from_pylist([self._row(loose.pop(one.id)) for one in sealed], PAGE.schema)
            )
        rows = pa.concat_tables([PAGE.schema.empty_table(), *(t.cast(PAGE.schema) for t in opened)])
        written = [
            write_page(storage(self.root), rows[first : first + PAGE_SEGMENTS])
            for first in range(0, len(rows), PAGE_SEGMENTS)
        ]
        return Change(tuple(loose.values()), (*(page.entry for page in kept), *written), replaced)

    def _row(self, entry: SegmentEntry) -> dict[str, Any]:
        segment, row = Segment(self.root, entry), {"id": entry.id, "entry": entry.to_json()}
        with suppress(DamageError):  # which must not stop the commit that mends another segment
            if entry.documents <= _MOST_DOCUMENTS:
                row["documents"] = json.dumps(list(segment.documents(LISTED)), default=bytes.hex)
            if entry.documents <= _MOST_IDS:
                return {**row, "doc_ids": segment.array(DOCUMENTS, "doc_id")}
        return row


def _has_any(ascending: Ids, ids: Ids) -> bool:
    return bool(np.count_nonzero(ascending.take(ascending.searchsorted(ids), mode="clip") == ids))


def _places(ascending: Ids, ids: Ids) -> Ids:
    places = ascending.searchsorted(ids).clip(max=len(ascending) - 1)
    return np.compress(ascending[places] == ids, places)
