"""Look stems and runs up in the suffix arrays, in all the segments of a machine at once."""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from ....core.kernel import Flags, Hashes, Ints, checked_kernel
from ....core.packed import array_at, packed_at
from ....core.searching import interpolated, with_room
from ....indexer.building.forms import LANGUAGE_SHIFT, LOW
from ....warehouse.schema import POSITION_BITS, SUFFIXES, TOKENS, VOCABULARY
from ...engine.reader import SegmentReader
from ...engine.searcher import Searcher
from ...engine.share import LocalReaders, Row
from ...engine.suffix_index import UNKNOWN, narrow
from ..retrieval.probes import slots_of
from .forms import forms_of, lesser_part, places_among
from .seeds import Seeds, StretchBatch

# A row of ranges has a reader, a seed, and the ranks of the suffixes that open with it. If only
# some of them do, it also has the row of the vocabulary by which those are known.
_READER, _SEED, _FIRST, _END, _ROW = range(5)
_ANY_ROW = -1


class Found(NamedTuple):
    """Where the stems and the runs are."""

    counts: Ints  # by seed, in the searched documents. One may stop once it is too many to be used
    ranges: Ints


def look_up(searcher: Searcher, batch: StretchBatch, seeds: Seeds) -> Found:
    lengths = np.concatenate([np.full(len(words), n) for n, words in seeds.runs])
    runs = lengths, np.concatenate([words for _, words in seeds.runs])
    given = batch.languages, seeds.stems, batch.terms, *runs, seeds.postings
    counts, ranges = zip(*searcher.together(_found_in, *given), strict=True)
    return Found(np.sum(counts, 0), np.concatenate(ranges))


def hits_of(searcher: Searcher, found: Found, is_used: Flags) -> list[Ints]:
    """Rows of a seed, a number and a word, for all the places of some seeds."""
    ranges = found.ranges[is_used[found.ranges[:, _SEED]]]
    size = int(found.counts[is_used[: len(found.counts)]].sum())
    return searcher.together(_hits_in, ranges, np.array(searcher.bases), size)


def _found_in(
    share: LocalReaders,
    languages: tuple[str, ...],
    stems: Hashes,
    terms: Hashes,
    lengths: Ints,
    words: Ints,
    most: int,
) -> Found:
    counts = np.zeros(stems.shape[1] + len(lengths), np.int64)
    of_stems = _stems(share.table(_vocabularies, languages), stems, most, counts)
    of_runs = _runs(share.table(_texts), terms, lengths, words, most, counts)
    return Found(counts, np.concatenate([of_stems, of_runs]))


def _hits_in(share: LocalReaders, ranges: Ints, bases: Ints, size: int) -> Ints:
    rows = np.full(len(bases), -1)
    rows[list(share.readers)] = np.arange(len(share.readers))
    return _hits(share.table(_texts), rows, ranges, bases, size)


# The two tables of a share open alike: a reader's place, its forms, their number and their hashes.
_SUFFIXES, _FORMS, _HASHES = range(1, 4)
_LANGUAGE, _BY_STEM, _SIZE, _SIGN, _TALLY = range(4, 9)
_RANKS, _TOKENS, _ORDER, _DOCUMENTS, _SEARCHED, _IS_WHOLE = 4, 5, 8, 11, 12, 13
_STARTS, _BLOCKS, _BLOCK_BITS = range(14, 17)


def _vocabularies(reader: SegmentReader, languages: tuple[str, ...]) -> Iterator[Row]:
    """A row for each language. A stored word is held against its own language's stems."""
    forms, places = forms_of(reader.segment), reader.kept(places_among, languages)
    cuts = _languages(forms.by_stem, len(places)).tolist()
    are_searched, tally = (False, 0) if reader.is_whole else reader.kept(lesser_part)
    opening = forms.suffixes, len(forms.suffixes), reader.segment.mapped(VOCABULARY, "stem_hash")
    for place, first, stop in zip(places.tolist(), cuts, cuts[1:], strict=False):
        if place >= 0 and first < stop:
            yield *opening, place, forms.by_stem[first:stop], stop - first, are_searched, tally


def _texts(reader: SegmentReader) -> Iterator[Row]:
    segment, suffixes = reader.segment, forms_of(reader.segment).suffixes
    terms = (segment.mapped(VOCABULARY, name) for name in ("term_hash", "term_rank"))
    text = segment.packed(TOKENS), segment.packed(SUFFIXES)
    seen = len(reader.searched), reader.searched, reader.is_whole
    yield suffixes, len(suffixes), *terms, *text, *seen, *slots_of(segment)


@checked_kernel
def _languages(by_stem: Hashes, count: int) -> Ints:
    """Where each one's entries start, and then the end."""
    cuts = np.zeros(count + 1, np.int64)
    for language in range(1, count + 1):
        low, high = 0, len(by_stem)
        while low < high:
            middle = (low + high) >> 1
            if np.int64(by_stem[middle]) >> LANGUAGE_SHIFT < language:
                low = middle + 1
            else:
                high = middle
        cuts[language] = low
    return cuts


@checked_kernel
def _term(suffixes: Hashes, row: int) -> tuple[int, int]:
    """The suffixes that open with a row's term. Rows that share a term stand together."""
    first = end = np.int64(suffixes[row]) >> POSITION_BITS & LOW
    while row and np.int64(suffixes[row - 1]) >> POSITION_BITS & LOW == first:
        row -= 1
    while row < len(suffixes) and np.int64(suffixes[row]) >> POSITION_BITS & LOW == first:
        end, row = end + (np.int64(suffixes[row]) & LOW), row + 1
    return int(first), int(end)


@checked_kernel
def _stems(vocabularies: Ints, stems: Hashes, most: int, counts: Ints) -> Ints:
    ranges, size = np.empty((16, 5), np.int64), 0
    guesses, high = np.empty(stems.shape[1], np.int64), np.uint64(64 - POSITION_BITS)
    for one in vocabularies:
        suffixes = array_at(one[_SUFFIXES], one[_FORMS], np.uint64)
        hashes = array_at(one[_HASHES], one[_FORMS], np.uint64)
        by_stem, wanted = array_at(one[_BY_STEM], one[_SIZE], np.uint64), stems[one[_LANGUAGE]]
        interpolated(by_stem, 64 - LANGUAGE_SHIFT, wanted, guesses)
        for seed, stem in enumerate(wanted):
            for at in range(guesses[seed], len(by_stem)):
                if np.int64(by_stem[at]) >> POSITION_BITS & LOW != np.int64(stem >> high):
                    break
                row = np.int64(by_stem[at]) & LOW
                if hashes[row] == stem:
                    count = stored = np.int64(suffixes[row]) & LOW
                    if one[_TALLY]:
                        part = array_at(one[_TALLY], one[_FORMS], np.int32)[row]
                        count = part if one[_SIGN] else stored - part
                    counts[seed] += count
                    if count and counts[seed] <= most:
                        first, end = _term(suffixes, row)
                        ranges = with_room(ranges, size + 1)
                        ranges[size, _READER], ranges[size, _SEED] = one[_READER], seed
                        ranges[size, _FIRST], ranges[size, _END] = first, end
                        ranges[size, _ROW] = row if stored < end - first else _ANY_ROW
                        size += 1
    return ranges[:size]


@checked_kernel
def _runs(texts: Ints, terms: Hashes, lengths: Ints, words: Ints, most: int, counts: Ints) -> Ints:
    """The runs come by rising length, so each is sought among the suffixes of a shorter one."""
    ranges, size, seeds = np.empty((16, 5), np.int64), 0, len(counts) - len(lengths)
    query, lows, highs = np.empty((3, len(terms)), np.int64)
    firsts, ends = np.empty((2, len(words)), np.int64)
    for one in texts:
        suffixes = array_at(one[_SUFFIXES], one[_FORMS], np.uint64)
        hashes = array_at(one[_HASHES], one[_FORMS], np.uint64)
        ranks = array_at(one[_RANKS], one[_FORMS], np.uint32)
        tokens, order = packed_at(one, _TOKENS), packed_at(one, _ORDER)
        interpolated(hashes, 0, terms, query)
        for word, term in enumerate(terms):
            row, query[word], lows[word], highs[word] = query[word], UNKNOWN, 0, 0
            while row < len(hashes) and hashes[row] < term:
                row += 1
            if row < len(hashes) and hashes[row] == term:
                query[word] = ranks[row]
                lows[word], highs[word] = _term(suffixes, row)
        start = 0
        while start < len(words):
            stop, n = start, lengths[start]
            while stop < len(words) and lengths[stop] == n:
                firsts[stop], ends[stop] = lows[words[stop]], highs[words[stop]]
                stop += 1
            if n > 1:
                bounds = firsts[start:stop], ends[start:stop]
                narrow(tokens, ranks, order, query, words[start:stop], n, *bounds)
            for run in range(start, stop):
                lows[words[run]], highs[words[run]] = firsts[run], ends[run]
            start = stop
        searched = array_at(one[_SEARCHED], one[_DOCUMENTS], np.bool_)
        for run in range(len(words)):
            seed, first, end = seeds + run, firsts[run], ends[run]
            if one[_IS_WHOLE]:
                counts[seed] += end - first
            while not one[_IS_WHOLE] and first < end and counts[seed] <= most:
                counts[seed] += searched[_slot(one, order[first])]
                first += 1
            if firsts[run] < end and counts[seed] <= most:
                ranges = with_room(ranges, size + 1)
                ranges[size, _READER], ranges[size, _SEED] = one[_READER], seed
                ranges[size, _FIRST], ranges[size, _END] = firsts[run], end
                ranges[size, _ROW] = _ANY_ROW
                size += 1
    return ranges[:size]


@checked_kernel
def _slot(one: Ints, position: int) -> int:
    starts = array_at(one[_STARTS], one[_DOCUMENTS] + 1, np.int64)
    blocks = array_at(one[_BLOCKS], (one[_TOKENS + 2] - 1 >> one[_BLOCK_BITS]) + 1, np.int32)
    slot = np.int64(blocks[position >> one[_BLOCK_BITS]])
    while starts[slot + 1] <= position:
        slot += 1
    return int(slot)


@checked_kernel
def _hits(texts: Ints, rows: Ints, ranges: Ints, bases: Ints, size: int) -> Ints:
    """`rows` has each reader's row of `texts`, or -1 if it lies on another machine."""
    hits, count = np.empty((size, 3), np.int32), 0
    for reader, seed, first, end, row in ranges:
        if rows[reader] < 0:
            continue
        one = texts[rows[reader]]
        tokens, order = packed_at(one, _TOKENS), packed_at(one, _ORDER)
        starts = array_at(one[_STARTS], one[_DOCUMENTS] + 1, np.int64)
        blocks = array_at(one[_BLOCKS], (len(tokens) - 1 >> one[_BLOCK_BITS]) + 1, np.int32)
        searched, shift = array_at(one[_SEARCHED], one[_DOCUMENTS], np.bool_), one[_BLOCK_BITS]
        for rank in range(first, end):
            position = order[rank]
            if row == _ANY_ROW or tokens[position] == row:
                slot = np.int64(blocks[position >> shift])
                while starts[slot + 1] <= position:
                    slot += 1
                if searched[slot]:
                    hits[count, 0], hits[count, 1] = seed, bases[reader] + slot
                    hits[count, 2] = position - starts[slot]
                    count += 1
    return hits[:count]
