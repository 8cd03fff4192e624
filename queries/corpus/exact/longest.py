"""For each word of a query, the longest run from it that a stored document has too."""

from dataclasses import replace

import numpy as np

from ....core.errors import UsageError
from ....core.kernel import Hashes, Ints, checked_kernel
from ....core.packed import Packed
from ....core.searching import slot_at
from ....warehouse.schema import SUFFIXES, TOKENS
from ...engine.document_map import DocumentMap
from ...engine.reader import SegmentReader
from ...engine.share import LocalReaders
from ...engine.suffix_index import SuffixIndex

_WORTH_KEEPING = 16  # words of a match; shorter ones are compared again
# Comparisons of words in one segment. Only periodic text takes so many.
_STEPS, _STEPS_PER_WORD = 200_000_000, 500


def longest_matches(document_map: DocumentMap, terms: Hashes) -> tuple[Ints, Ints]:
    """The lengths, and for each the ordinal of the first document that has it, or -1."""
    best, holder = np.zeros(len(terms), np.int64), np.full(len(terms), -1)
    shares = document_map.searcher.together(_longest_in, document_map.ordinals, terms)
    for lengths, ordinals in shares:
        wins = (lengths > best) | ((lengths == best) & (ordinals < holder))
        best[wins], holder[wins] = lengths[wins], ordinals[wins]
    return best, holder


def _longest_in(share: LocalReaders, by_reader: list[Ints], terms: Hashes) -> tuple[Ints, Ints]:
    best, holder = np.zeros(len(terms), np.int64), np.full(len(terms), -1)
    _, places, which = np.unique(terms, return_index=True, return_inverse=True)
    for place, reader in share.readers.items():
        ordinals = by_reader[place]
        order, tokens = reader.kept(_searched_order), reader.segment.packed(TOKENS)
        index = replace(SuffixIndex.of_terms(reader.segment, terms), order=order)
        firsts, ends = (ranks[which] for ranks in index.ranges(places, 1))
        query = np.append(index.query, -1)
        # Matches that were found, by diagonal: which one it is, and where in the query it ends.
        known = np.full((1 << (2 * len(query)).bit_length(), 2), -1)
        steps = np.array([_STEPS + _STEPS_PER_WORD * len(terms)])
        lengths = _longest(tokens, index.symbol_of, order, query, best, firsts, ends, known, steps)
        if steps[0] < 0:
            raise UsageError(
                "The text and a stored one both repeat a few words thousands of times in a row, "
                "which is past the limit of match_lengths. Leave that part out."
            )
        rows = np.flatnonzero((lengths > 0) & (lengths >= best))
        rows = rows[np.argsort((ends - firsts)[rows])]
        cuts, edges = np.unique(np.append(firsts[rows], ends[rows]), return_inverse=True)
        least = _least_ordinals(order, reader.segment.starts, ordinals, cuts, edges.reshape(2, -1))
        wins = (lengths[rows] > best[rows]) | (least < holder[rows])
        best[rows], holder[rows[wins]] = lengths[rows], least[wins]
    return best, holder


def _searched_order(reader: SegmentReader) -> Packed:
    order = reader.segment.packed(SUFFIXES)
    if reader.is_whole:
        return order
    every, is_searched = order[:], np.repeat(reader.searched, np.diff(reader.segment.starts))
    return Packed.of(every[is_searched[every]], order.width)


@checked_kernel
def _longest(
    tokens: Packed,
    symbol_of: Ints,
    order: Packed,
    query: Ints,
    best: Ints,
    firsts: Ints,
    ends: Ints,
    known: Ints,
    steps: Ints,
) -> Ints:
    """The lengths, for a query that ends in -1.

    `firsts` and `ends` come with the ranks of each word, and leave with those of its match, unless
    that is shorter than the best so far.
    """
    lengths = np.zeros(len(best), np.int64)
    for at in range(len(best)):
        if steps[0] < 0:
            break
        low, high, with_low, with_high = firsts[at] - 1, ends[at], 1, 1
        while high - low > 1:
            middle = (low + high) // 2
            start, size = np.int64(order[middle]), min(with_low, with_high)
            if symbol_of[tokens[start + size]] == query[at + size]:
                size = _shared(tokens, symbol_of, query, at, start, size + 1, known, steps)
            if symbol_of[tokens[start + size]] < query[at + size]:
                low, with_low = middle, size
            else:
                high, with_high = middle, size
        lengths[at] = max(with_low, with_high) if firsts[at] < ends[at] else 0
        if lengths[at] < max(2, best[at]):
            continue
        # Outwards from there, by doubling steps and then by halving ones.
        for side in range(2):
            edge, step, grows = high, 1, True
            while step:
                rank = edge + step - 1 if side else edge - step
                reaches = firsts[at] <= rank < ends[at]
                if reaches:
                    start, size = np.int64(order[rank]), 1
                    size = _shared(tokens, symbol_of, query, at, start, size, known, steps)
                    reaches = size == lengths[at]
                edge, grows = rank + side if reaches else edge, grows and reaches
                step = step * 2 if grows else step // 2
            if side:
                ends[at] = edge
            else:
                firsts[at] = edge
    return lengths


@checked_kernel
def _shared(
    tokens: Packed,
    symbol_of: Ints,
    query: Ints,
    at: int,
    start: np.int64,
    size: int,
    known: Ints,
    steps: Ints,
) -> int:
    """Extend a match of some size. A copied book is compared once, not once from every word."""
    row = (start - at) & (len(known) - 1)
    if known[row, 0] == start - at and known[row, 1] >= at:
        return int(known[row, 1]) - at
    steps[0] += size
    while symbol_of[tokens[start + size]] == query[at + size]:
        size += 1
    steps[0] -= size
    if size >= _WORTH_KEEPING:
        known[row, 0], known[row, 1] = start - at, at + size
    return size


@checked_kernel
def _least_ordinals(order: Packed, starts: Ints, ordinals: Ints, cuts: Ints, edges: Ints) -> Ints:
    """Range i runs from cuts[edges[0, i]] to cuts[edges[1, i]].

    Ranges nest or are apart, and small ones come first, so each rank is read once at most.
    """
    floor = none = 2**62
    for ordinal in ordinals:
        floor = min(floor, ordinal if ordinal >= 0 else none)
    least = np.full(edges.shape[1], none)
    done_to, done_least = np.zeros(len(cuts), np.int64), np.zeros(len(cuts), np.int64)
    for i in range(len(least)):
        cut = edges[0, i]
        while cut < edges[1, i]:
            if done_to[cut]:
                least[i], cut = min(least[i], done_least[cut]), done_to[cut]
                continue
            for rank in range(cuts[cut], cuts[cut + 1]):
                if least[i] == floor:
                    break
                least[i] = min(least[i], ordinals[slot_at(starts, np.int64(order[rank]))])
            cut += 1
        done_to[edges[0, i]], done_least[edges[0, i]] = cut, least[i]
    return least
