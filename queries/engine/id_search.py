"""Which of many segments have a `doc_id`, in one call."""

from collections.abc import Iterator
from itertools import compress

import numpy as np

from ...core.kernel import Flags, Ints, kernel
from ...core.packed import array_at
from .reader import SegmentReader
from .share import LocalReaders, Row


def holding(readers: LocalReaders, doc_id: int) -> list[SegmentReader]:
    """Also those in which the document is removed, or not searched."""
    return list(compress(readers.readers.values(), _holding(readers.table(_ids), doc_id).tolist()))


def _ids(reader: SegmentReader) -> Iterator[Row]:
    yield reader.segment.doc_ids, len(reader.segment.doc_ids)


@kernel
def _holding(table: Ints, doc_id: int) -> Flags:
    """Ids are hashes, so each lies near its share of the way through a segment's."""
    flags = np.zeros(len(table), np.bool_)
    for row in range(len(table)):
        ids = array_at(table[row, 1], table[row, 2], np.int64)
        at = max(0, min(int(doc_id / 2.0**63 * len(ids)), len(ids) - 1))
        while at and ids[at] > doc_id:
            at -= 1
        while at + 1 < len(ids) and ids[at] < doc_id:
            at += 1
        flags[row] = ids[at] == doc_id
    return flags
