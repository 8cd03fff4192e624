"""The words around some hits: as they were written, or as the index has them."""

from itertools import pairwise

import numpy as np
import pyarrow as pa

from ....core.kernel import Ints
from ....core.limits import refuse_large_result
from ...engine.document_map import DocumentMap
from ...engine.reader import SegmentReader
from ...engine.searcher import Searcher
from ...engine.udf import Columns
from ..exact.forms import spell

_PARTS = "before", "match", "after"
_WORD_CHARS = 10  # about what a word takes while it is spelled


class Lines:
    def __init__(
        self, searcher: Searcher, doc_ids: Ints, pos: Ints, words: Ints, reach: Ints
    ) -> None:
        self._documents = DocumentMap.kept_by(searcher)
        self._ordinals = self._documents.ordinals_of(doc_ids)
        sizes, reach = self._documents.sizes[self._ordinals], reach.clip(max=2**31)
        # Each line's first word, and the ends of its three parts.
        self._cuts = np.array([pos - reach, pos, pos + words, pos + words + reach]).clip(0, sizes)
        spelled = int((self._cuts[3] - self._cuts[0]).sum())
        refuse_large_result(_WORD_CHARS * spelled, "Ask for fewer context_words.")

    def as_written(self) -> Columns:
        parts = [[""] * len(self._ordinals) for _ in _PARTS]
        chars = np.empty_like(self._cuts)
        for ordinal in np.unique(self._ordinals).tolist():
            rows = np.flatnonzero(self._ordinals == ordinal)
            document = self._documents.document(ordinal)
            words = self._cuts[:, rows] - [[0], [0], [1], [1]]
            starts, ends = (one.reshape(4, -1) for one in document.offsets(words.ravel()))
            chars[:2, rows], chars[2:, rows] = starts[:2], ends[2:]
            for row, cuts in zip(rows.tolist(), chars[:, rows].T.tolist(), strict=True):
                for part, (start, end) in zip(parts, pairwise(cuts), strict=True):
                    part[row] = document.text[start:end]
        offsets = {"start_char": chars[1], "end_char": chars[2]}
        return {**dict(zip(_PARTS, parts, strict=True)), **offsets}

    def from_index(self) -> Columns:
        """No text is unpacked."""
        cuts = self._cuts
        located = list(self._documents.locate(self._ordinals << 32 | cuts[1]))
        own = (
            (cuts[:, rows] - cuts[1, rows] + positions,) if len(rows) else None
            for _, rows, positions in located
        )
        found = self._documents.searcher.each(_spelled, own=own)
        order = np.concatenate([rows for _, rows, _ in located]).argsort()
        columns = (pa.concat_arrays(some).take(order) for some in zip(*found, strict=True))
        return dict(zip(_PARTS, columns, strict=True))


def _spelled(reader: SegmentReader, cuts: Ints) -> list[pa.Array]:
    return [spell(reader.segment, firsts, stops - firsts) for firsts, stops in pairwise(cuts)]
