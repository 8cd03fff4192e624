"""Look stems up in a segment: their forms in its vocabulary, and those in its suffix array."""

from typing import NamedTuple
from weakref import WeakKeyDictionary

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from cachetools import cached

from ....core.kernel import Flags, Hashes, Ints, checked_kernel
from ....core.packed import Packed
from ....warehouse.schema import SUFFIXES, TOKENS, VOCABULARY
from ....warehouse.segment import Segment
from ...engine.searcher import SegmentReader
from ...engine.suffix_index import SuffixIndex

_UNCOUNTED = -1


class Forms(NamedTuple):
    """The words of a segment that have some stems."""

    stems: Ints  # which of those that were asked for
    rows: Ints  # of the vocabulary
    firsts: Ints  # the suffixes that open with its term
    ends: Ints
    shares_term: Flags  # whether some of those are another row's
    counts: Ints  # in the documents that are searched


class _Vocabulary:
    def __init__(self, segment: Segment) -> None:
        stems = np.array(segment.mapped(VOCABULARY, "stem_hash"))
        self.by_stem = stems.argsort()
        self.stems = stems[self.by_stem]
        self.ranks = np.array(segment.mapped(VOCABULARY, "term_rank"))
        self.shares_term = np.bincount(self.ranks)[self.ranks] > 1
        self.counts = np.full(len(stems), _UNCOUNTED, np.int32)  # filled as they are asked for


@cached(WeakKeyDictionary(), key=lambda segment: segment)
def _vocabulary(segment: Segment) -> _Vocabulary:
    return _Vocabulary(segment)


def languages_by_row(reader: SegmentReader, languages: tuple[str, ...]) -> Ints:
    """Each word's place among some languages, or -1."""
    known = _LANGUAGES.setdefault(reader.segment, {})
    if (places := known.get(languages)) is None:
        column = reader.segment.column(VOCABULARY, "language")
        found = pc.index_in(column, pa.array(languages, pa.string())).fill_null(-1)
        places = known[languages] = np.array(found, np.int16)
    return places


_LANGUAGES = WeakKeyDictionary[Segment, dict[tuple[str, ...], Ints]]()


def forms_in(reader: SegmentReader, languages: tuple[str, ...], stems: Hashes) -> Forms:
    """`stems` has a row for each language. A stored word is held against its own language's."""
    segment, vocabulary = reader.segment, _vocabulary(reader.segment)
    lows = vocabulary.stems.searchsorted(stems.ravel())
    sizes = vocabulary.stems.searchsorted(stems.ravel(), "right") - lows
    rows = vocabulary.by_stem[spread(lows, sizes)]
    language, which = np.divmod(np.arange(stems.size).repeat(sizes), stems.shape[1])
    is_own = languages_by_row(reader, languages)[rows] == language
    rows, which = rows[is_own], which[is_own]

    order, tokens = segment.packed(SUFFIXES), segment.packed(TOKENS)
    ranks = segment.mapped(VOCABULARY, "term_rank")
    index = SuffixIndex(segment, order, ranks, vocabulary.ranks[rows].astype(np.int64))
    firsts, ends = index.ranges(np.arange(len(rows)), 1)
    counts = _counts(order, tokens, rows, firsts, ends, vocabulary.shares_term, vocabulary.counts)
    if not reader.is_whole:
        are_searched, tally = reader.kept(_lesser_part)
        counts = tally[rows] if are_searched else counts - tally[rows]
    return Forms(which, rows, firsts, ends, vocabulary.shares_term[rows], counts)


def spread(firsts: Ints, sizes: Ints) -> Ints:
    """The numbers of some ranges, end to end."""
    return np.asarray((firsts - sizes.cumsum() + sizes).repeat(sizes) + np.arange(sizes.sum()))


def _lesser_part(reader: SegmentReader) -> tuple[bool, Ints]:
    """Whether the searched documents are shorter than the others, and those that are, by row."""
    segment = reader.segment
    are_searched = 2 * reader.words < segment.entry.tokens
    slots = np.flatnonzero(reader.searched == are_searched)
    tally = np.zeros(len(_vocabulary(segment).stems), np.int32)
    _tally(segment.packed(TOKENS), segment.starts, slots, tally)
    return are_searched, tally


@checked_kernel
def _tally(tokens: Packed, starts: Ints, slots: Ints, tally: Ints) -> None:
    for slot in slots:
        for position in range(starts[slot], starts[slot + 1]):
            tally[tokens[position]] += 1


@checked_kernel
def _counts(
    order: Packed,
    tokens: Packed,
    rows: Ints,
    firsts: Ints,
    ends: Ints,
    shares_term: Flags,
    known: Ints,
) -> Ints:
    counts = np.empty(len(rows), np.int64)
    for at, row in enumerate(rows):
        if shares_term[row] and known[row] == _UNCOUNTED:
            count = 0
            for rank in range(firsts[at], ends[at]):
                count += tokens[order[rank]] == row
            known[row] = count
        counts[at] = known[row] if shares_term[row] else ends[at] - firsts[at]
    return counts
