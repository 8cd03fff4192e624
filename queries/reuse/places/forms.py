"""A segment's forms: the rows of its vocabulary, by their stems and with their counts."""

from typing import NamedTuple

import numpy as np

from ....core.kernel import Hashes, Ints, checked_kernel
from ....core.packed import Packed
from ....indexer.building.forms import LANGUAGE_SHIFT
from ....warehouse.schema import FORMS, TOKENS
from ....warehouse.segment import Segment
from ...engine.reader import SegmentReader


class Forms(NamedTuple):
    """The columns of that table."""

    by_stem: Hashes
    suffixes: Hashes


def forms_of(segment: Segment) -> Forms:
    return Forms(*(segment.mapped(FORMS, name) for name in Forms._fields))


def places_among(reader: SegmentReader, languages: tuple[str, ...]) -> Ints:
    """For each language of the segment, its place among some, or -1."""
    own = sorted(reader.segment.entry.buckets)
    return np.array([languages.index(one) if one in languages else -1 for one in own])


@checked_kernel
def language_of(suffixes: Hashes, row: int) -> int:
    return int(np.int64(suffixes[row]) >> LANGUAGE_SHIFT)


def lesser_part(reader: SegmentReader) -> tuple[bool, Ints]:
    """Whether the searched documents are shorter than the others, and those that are, by row."""
    segment = reader.segment
    are_searched = 2 * reader.words < segment.entry.tokens
    slots = np.flatnonzero(reader.searched == are_searched)
    tally = np.zeros(len(forms_of(segment).suffixes), np.int32)
    _tally(segment.packed(TOKENS), segment.starts, slots, tally)
    return are_searched, tally


@checked_kernel
def _tally(tokens: Packed, starts: Ints, slots: Ints, tally: Ints) -> None:
    for slot in slots:
        for position in range(starts[slot], starts[slot + 1]):
            tally[tokens[position]] += 1
