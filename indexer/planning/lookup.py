"""Find stored documents by name, at a cost that follows those asked for and not the warehouse."""

from collections.abc import Iterator
from contextlib import suppress
from functools import cached_property
from typing import Any, cast

import numpy as np
import pyarrow.compute as pc

from ...core.errors import DamageError
from ...warehouse.contents import LISTED, Contents
from ...warehouse.provenance import from_table
from ...warehouse.schema import DOCUMENTS, PROVENANCE, doc_id
from ...warehouse.segment import Segment, with_provenance

_ONE_BY_ONE = 0.03  # of a segment's rows. Past that, reading them all at once is quicker
_MOST_SEGMENTS = 1000  # with more, the pages list the documents quicker than their own files


class _List:
    """One segment's documents, which are in order of `doc_id`."""

    def __init__(self, segment: Segment) -> None:
        # The commit that replaces some of them needs every column, and finds it read.
        self._whole, self._origins = segment.whole(DOCUMENTS), segment.origins()
        self._rows = self._whole.select(["slot", *LISTED])
        self._ids, self._slots = segment.array(DOCUMENTS, "doc_id"), np.array(self._origins["slot"])
        self.asked = 0

    def row(self, wanted: int) -> Iterator[dict[str, Any]]:
        self.asked += 1
        row = self._rows.slice(self._ids.searchsorted(wanted), 1)
        slot = row["slot"][0].as_py()
        first, stop = self._slots.searchsorted(np.array([slot, slot + 1], self._slots.dtype))
        return with_provenance(row, from_table(self._origins.slice(first, stop - first)))


class Lookup:
    def __init__(self, contents: Contents) -> None:
        self._contents, self._lists = contents, dict[str, _List]()

    def rows(self, name: str) -> Iterator[dict[str, Any]]:
        """The document of this name, if there is one, and perhaps its neighbours."""
        ids, wanted = self._contents.doc_ids, doc_id(name)
        if ids[min(int(ids.searchsorted(wanted)), len(ids) - 1)] != wanted:
            return
        for segment in self._contents.holding(np.array([wanted])):
            known = self._lists.get(segment.entry.id)
            if (known.asked if known else 0) + 1 > _ONE_BY_ONE * segment.entry.documents:
                self._lists.pop(segment.entry.id, None)
                yield from segment.documents(LISTED)
            else:
                self._lists[segment.entry.id] = known = known or _List(segment)
                yield from known.row(wanted)

    def fields(self, name: str) -> bytes | None:
        """Those of a document that has some."""
        wanted = doc_id(name)
        for segment in self._contents.holding(np.array([wanted])):
            ids = segment.array(DOCUMENTS, "doc_id")
            if (row := int(ids.searchsorted(wanted))) < len(ids) and ids[row] == wanted:
                return cast(bytes | None, segment.column(DOCUMENTS, "fields")[row].as_py())
        return None

    def may_know(self, file: str) -> bool:
        """Whether a file may have held any document, live or removed."""
        return (
            self._files is None or file in self._files or self._contents.tombstones.may_list(file)
        )

    def rows_with_failures(self) -> Iterator[dict[str, Any]]:
        """The documents that name an unread member, and others. One may come twice."""
        if (segments := self._with_provenance) is not None:
            with suppress(DamageError):  # a page may still list that segment's documents
                for segment in filter(_lists_failures, segments):
                    yield from segment.documents(LISTED)
                return
        yield from self._contents.documents()

    @cached_property
    def _files(self) -> set[str] | None:
        if (segments := self._with_provenance) is None:
            return None
        columns = (one.read(PROVENANCE, ["file"])["file"] for one in segments)
        return {file for column in columns for file in pc.unique(column).to_pylist()}

    @property
    def _with_provenance(self) -> list[Segment] | None:
        """None if their own files are not the place to read it."""
        totals = self._contents.manifest.totals
        if totals.segments > _MOST_SEGMENTS or totals.is_old:
            return None
        return [one for one in self._contents.segments if one.has(PROVENANCE)]


def _lists_failures(segment: Segment) -> bool:
    return len(pc.list_flatten(segment.read(PROVENANCE, ["failures"])["failures"])) > 0
