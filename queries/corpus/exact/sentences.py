"""Keep stretches of words inside their sentences. Those are not stored, so the texts are read."""

from weakref import WeakKeyDictionary

import numpy as np

from ....core.errors import one_of
from ....core.kernel import Flags, Ints
from ....warehouse.segment import Segment
from ...engine.documents import StoredDocument

_PIECE = 256  # words whose sentences are found at once
_KNOWN = WeakKeyDictionary[Segment, tuple[Flags, Flags]]()


def is_sentence(within: str) -> bool:
    one_of("within", within, ("document", "sentence"))
    return within == "sentence"


def openers(segment: Segment, firsts: Ints, stops: Ints) -> Flags:
    """By position, whether a word opens a sentence. That holds in these stretches, at least."""
    if segment not in _KNOWN:
        size = segment.entry.tokens
        _KNOWN[segment] = np.zeros(size, np.bool_), np.zeros(size // _PIECE + 2, np.bool_)
    opens, is_read = _KNOWN[segment]
    depth = np.bincount(firsts // _PIECE, minlength=len(is_read))
    depth -= np.bincount((stops - 1) // _PIECE + 1, minlength=len(is_read))
    document = None
    for piece in np.flatnonzero((depth.cumsum() > 0) & ~is_read).tolist():
        start, end = piece * _PIECE, min((piece + 1) * _PIECE, len(opens))
        first_slot, last_slot = segment.starts.searchsorted([start, end - 1], "right") - 1
        for slot in range(first_slot, last_slot + 1):
            if segment.rows[slot] < 0:
                continue
            if document is None or document.slot != slot:
                document = StoredDocument(segment, slot)
            first = max(start, document.first)
            found = document.opens(document.language, first - document.first, end - document.first)
            opens[first : first + len(found)] = found
        is_read[piece] = True
    return opens


def in_one_sentence(segment: Segment, firsts: Ints, sizes: Ints) -> Flags:
    """For each stretch of tokens."""
    is_inside, longer = np.ones(len(firsts), np.bool_), np.flatnonzero(sizes > 1)
    opens = openers(segment, firsts[longer], (firsts + sizes)[longer])
    step = 1
    while len(longer):
        is_inside[longer] = ~opens[firsts[longer] + step]
        step += 1
        longer = longer[is_inside[longer] & (sizes[longer] > step)]
    return is_inside
