"""Sort hits by the words around them, as the index has those, so that no text is unpacked."""

import re

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from ....core.errors import UsageError
from ....core.kernel import Ints
from ...engine.reader import SegmentReader
from ...engine.searcher import Searcher
from ..exact.forms import spell
from ..exact.patterns import PatternHits

MATCH = 0  # the step that stands for the hit's own words
_LEVELS = 10
_LEVEL = re.compile(r"([1-9][0-9]{0,2})([lr])|match")


def steps_of(sort: str) -> list[int]:
    """`1R 2L match` is 1, -2 and 0."""
    levels = [_LEVEL.fullmatch(one) for one in sort.lower().replace(",", " ").split()]
    if not all(levels) or len(levels) > _LEVELS:
        raise UsageError(
            f"sort takes up to {_LEVELS} of match, 1R for the first word on the right, "
            f"2L for the second on the left, and so on, unlike {sort!r:.200}."
        )
    return [int(one[1] or MATCH) * (-1 if one[2] == "l" else 1) for one in levels if one]


def in_order(searcher: Searcher, found: list[PatternHits], places: Ints, steps: list[int]) -> Ints:
    """The hits of all readers by their words at each step, and then by place."""
    order = places.argsort(kind="stable")
    for step in reversed(steps if len(places) else []):
        words = pa.concat_arrays(searcher.each(_words_at, step, own=zip(found))).dictionary_encode()
        ranks = pc.rank(words.dictionary).to_numpy()
        # NumPy sorts 16 bits by radix.
        ranks = ranks.astype(np.min_scalar_type(len(ranks)))[words.indices.to_numpy()]
        order = order[ranks[order].argsort(kind="stable")]
    return order


def _words_at(reader: SegmentReader, hits: PatternHits, step: int) -> pa.Array:
    """Beyond the ends of a document, they are empty."""
    segment, (firsts, sizes) = reader.segment, hits
    if step != MATCH:
        slots = segment.starts.searchsorted(firsts, "right") - 1
        firsts = firsts + (step if step < 0 else sizes - 1 + step)
        is_inside = (segment.starts[slots] <= firsts) & (firsts < segment.starts[slots + 1] - 1)
        sizes = is_inside.astype(np.int64)
    return spell(segment, firsts, sizes)
