"""What a query may see of one segment."""

from collections.abc import Callable, Hashable
from dataclasses import dataclass, field
from functools import cached_property
from typing import TypeVar, cast

import numpy as np
import pyarrow as pa

from ...core.kernel import Flags, Ints
from ...warehouse.schema import DOCUMENTS, are_submissions
from ...warehouse.segment import Segment

Made = TypeVar("Made")
LAST = 2**63 - 1  # the rank of a document that none is held against


@dataclass(frozen=True, eq=False)
class SegmentReader:
    """A segment, with the documents in it that a query may see."""

    segment: Segment
    searched: Flags  # by slot
    ranks: Ints | None = None  # by slot, in a join of the documents with each other
    made: dict[Hashable, object] = field(default_factory=dict)

    @cached_property
    def is_whole(self) -> bool:
        return bool(self.searched.all())

    @cached_property
    def documents(self) -> int:
        return int(np.count_nonzero(self.searched))

    @cached_property
    def words(self) -> int:
        if self.is_whole:
            return self.segment.entry.words
        return int((np.diff(self.segment.starts) * self.searched).sum()) - self.documents

    @cached_property
    def ranked(self) -> Ints:
        return ~self.searched * np.int64(LAST) if self.ranks is None else self.ranks

    @cached_property
    def submissions(self) -> Flags:
        """By slot, whether a student handed it in."""
        segment, flags = self.segment, np.zeros(len(self.searched), np.bool_)
        if segment.entry.submissions != 0:
            labels = (segment.column(DOCUMENTS, name) for name in ("metadata", "hand_in"))
            flags[segment.array(DOCUMENTS, "slot")] = are_submissions(*labels)
        return flags

    def narrowed(self, doc_ids: Ints, is_kept: bool) -> "SegmentReader":
        """Only these documents, or all but these."""
        stored = self.segment.doc_ids
        slots = np.searchsorted(stored, doc_ids).clip(max=len(stored) - 1)
        named = np.zeros(len(stored), np.bool_)
        named[slots[stored[slots] == doc_ids]] = True
        if not is_kept and not named.any():
            return self
        return SegmentReader(self.segment, self.searched & (named == is_kept))

    def kept(self, make: Callable[..., Made], *arguments: Hashable) -> Made:
        """What is made of it and of some more arguments, made once."""
        if (key := (make, *arguments)) not in self.made:
            self.made[key] = make(self, *arguments)
        return cast(Made, self.made[key])

    def column(self, name: str) -> pa.Array:
        values = self.segment.column(DOCUMENTS, name)
        if self.is_whole:
            return values
        return values.filter(self.searched[self.segment.array(DOCUMENTS, "slot")])
