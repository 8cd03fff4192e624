"""The T9 detector's squares of characters, as matches of words."""

import numpy as np

from ...indexer.analysis import Analysis, codes
from ...indexer.kernel import Flags
from ...warehouse.schema import CODES
from ..alignment import Match
from ..documents import Source, StoredDocument
from .leave_out import stretches
from .t9 import t9_squares


def t9_matches(query: Analysis, source: Source, skipped: Flags, min_words: int) -> list[Match]:
    """The thesis's squares, cut to whole words and around what is left out. Words are the score."""
    if isinstance(source, StoredDocument):
        code = codes.unpacked(source.segment.value(CODES, "t9", source.slot))
    else:
        code = codes.t9(source.text)
    matches = []
    for left, right, low, high in t9_squares(codes.t9(query.text), code).tolist():
        first, end = _whole_words(query, left, right)
        there = _whole_words(source, low, high)
        for start, stop in stretches(~skipped[first:end]):
            here = first + start, first + stop
            if stop - start >= min_words and there[0] < there[1]:
                same = np.array_equal(query.terms[slice(*here)], source.terms[slice(*there)])
                matches.append(Match(*here, *there, "verbatim" if same else "edited", stop - start))
    return matches


def _whole_words(text: Analysis | Source, start: int, end: int) -> tuple[int, int]:
    return int(np.searchsorted(text.starts, start)), int(np.searchsorted(text.ends, end, "right"))
