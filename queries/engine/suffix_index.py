"""Look n-grams up in a segment's suffix arrays: that of its words, or that of their lengths."""

from dataclasses import dataclass
from typing import Literal

import numpy as np

from ...core.kernel import Flags, Hashes, Ints, checked_kernel
from ...core.packed import Packed, prefetch_bit
from ...core.searching import look_up, slot_at
from ...warehouse.schema import SUFFIXES, TOKENS, VOCABULARY, WORDLEN
from ...warehouse.segment import Segment

Unit = Literal["word", "wordlen"]
UNKNOWN = -1
# A probe mostly waits for memory. So this many take each step together, and their waits overlap.
_BATCH = 128


@dataclass(frozen=True, eq=False)
class SuffixIndex:
    """A suffix array, with a query spelled in its symbols."""

    segment: Segment
    order: Packed
    symbol_of: Ints  # by row of the vocabulary
    query: Ints

    @classmethod
    def of_terms(cls, segment: Segment, terms: Hashes) -> "SuffixIndex":
        ranks = segment.mapped(VOCABULARY, "term_rank")
        found, rows = look_up(segment.mapped(VOCABULARY, "term_hash"), terms)
        query = np.full(len(terms), UNKNOWN)
        query[found] = ranks[rows]
        return cls(segment, segment.packed(SUFFIXES), ranks, query)

    @classmethod
    def of(cls, segment: Segment, symbols: Ints, unit: Unit) -> "SuffixIndex":
        """Of a query's terms, or of its words' lengths."""
        if unit == "word":
            return cls.of_terms(segment, symbols.view(np.uint64))
        lengths = segment.array(VOCABULARY, "length")
        return cls(segment, segment.packed(WORDLEN), lengths, symbols.astype(np.int64))

    def ranges(self, places: Ints, n: int) -> tuple[Ints, Ints]:
        """The ranks of the suffixes that start with the query's n-gram at each place."""
        tokens = self.segment.packed(TOKENS)
        firsts, ends = np.zeros(len(places), np.int64), np.full(len(places), len(self.order))
        narrow(tokens, self.symbol_of, self.order, self.query, places, n, firsts, ends)
        return firsts, ends

    def postings(self, places: Ints, n: int, searched: Flags) -> tuple[Ints, Ints, Ints, Ints]:
        """A row per n-gram and document: index into `places`, slot, occurrences, first word."""
        firsts, ends = self.ranges(places, n)
        return postings_between(self.order, firsts, ends, self.segment.starts, searched)


@checked_kernel
def narrow(
    tokens: Packed,
    symbol_of: Ints,
    order: Packed,
    query: Ints,
    places: Ints,
    n: int,
    firsts: Ints,
    ends: Ints,
) -> None:
    """Of each range of suffixes, keep those that start with the n-gram at its place."""
    # Per search of a batch: its bounds, a suffix known to be greater, and the one that it looks at.
    lows, highs, greater, starts, heads, going, matched = np.empty((7, _BATCH), np.int64)
    for batch in range(0, len(places), _BATCH):
        matches = 0
        for i in range(min(_BATCH, len(places) - batch)):
            known = 0
            while known < n and query[places[batch + i] + known] != UNKNOWN:
                known += 1
            lows[i], greater[i], matched[matches] = firsts[batch + i], ends[batch + i], i
            ends[batch + i] = lows[i]
            matches += known == n
        # The first search also learns how far the second needs to go.
        for past in range(2):
            left = 0
            for j in range(matches):
                i = going[left] = matched[j]
                highs[i] = greater[i]
                left += lows[i] < highs[i]
            matches = 0
            while left:
                for j in range(left):
                    starts[j] = order[(lows[going[j]] + highs[going[j]]) >> 1]
                    prefetch_bit(tokens.address, starts[j] * tokens.width)
                for j in range(left):
                    heads[j] = symbol_of[tokens[starts[j]]]
                looking, left = left, 0
                for j in range(looking):
                    i = going[j]
                    place, middle = places[batch + i], (lows[i] + highs[i]) >> 1
                    step, difference = 1, heads[j] - query[place]
                    # A separator is less than any word, so no comparison leaves its document.
                    while difference == 0 and step < n:
                        symbol = np.int64(symbol_of[tokens[starts[j] + step]])
                        step, difference = step + 1, symbol - query[place + step]
                    if difference == 0 and not past and greater[i] == highs[i]:
                        matched[matches], matches = i, matches + 1
                    below = difference < past
                    lows[i] += below * (middle + 1 - lows[i])
                    highs[i] = middle + below * (highs[i] - middle)
                    greater[i] = middle + (difference <= 0) * (greater[i] - middle)
                    ends[batch + i] = lows[i]
                    firsts[batch + i] = firsts[batch + i] if past else lows[i]
                    prefetch_bit(order.address, ((lows[i] + highs[i]) >> 1) * order.width)
                    going[left] = i
                    left += lows[i] < highs[i]


@checked_kernel
def postings_between(
    order: Packed, firsts: Ints, ends: Ints, starts: Ints, searched: Flags
) -> tuple[Ints, Ints, Ints, Ints]:
    most = 0
    for gram in range(len(firsts)):
        most += min(ends[gram] - firsts[gram], len(searched))
    grams, slots = np.empty(most, np.int32), np.empty(most, np.int32)
    counts, words = np.empty(most, np.int32), np.empty(most, np.int32)
    row_of, rows = np.full(len(searched), -1, np.int64), 0
    for gram in range(len(firsts)):
        first_row = rows
        for rank in range(firsts[gram], ends[gram]):
            position = order[rank]
            slot = slot_at(starts, position)
            if searched[slot]:
                word = position - starts[slot]
                if row_of[slot] < first_row:
                    grams[rows], slots[rows], counts[rows], words[rows] = gram, slot, 0, word
                    row_of[slot], rows = rows, rows + 1
                counts[row_of[slot]] += 1
                words[row_of[slot]] = min(words[row_of[slot]], word)
    return grams[:rows], slots[:rows], counts[:rows], words[:rows]
