"""Count the n-grams of each group of documents, by their 64-bit hashes.

Each segment counts its own, and those counts are merged. A large warehouse is read several times,
for one part of the hashes each time, so that memory follows the size of a part.
"""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from ....core.hashing import FREE, HALF, MIXER
from ....core.kernel import AHEAD, Flags, Hashes, Ints, checked_kernel, kernel, prefetch
from ....core.ngrams import extend_hash
from ....core.packed import Packed
from ...engine.reader import SegmentReader
from ...engine.searcher import Searcher
from ..exact.forms import forms_in, spell
from ..exact.sentences import openers
from .groups import Groups

PART_WORDS = 2**23  # about 600 MB of memory
_SORTED_WORDS = 6  # of an n-gram. Few are alike for longer


class Ngrams(NamedTuple):
    n: int
    unit: str
    in_sentence: bool


class Tally(NamedTuple):
    """A row for each n-gram and group that has it."""

    hashes: Hashes
    groups: Ints
    places: Ints  # of one occurrence: the reader in the high 32 bits, and the position in the low
    occurrences: Ints
    documents: Ints

    def take(self, rows: Ints) -> "Tally":
        return Tally._make(column[rows] for column in self)


def parts_of(groups: Groups, n: int) -> int:
    """There are few distinct words, however many there are in all."""
    is_small = n == 1 and len(groups.labels) <= 2
    return 1 if is_small else int(groups.words.sum()) // PART_WORDS + 1


def tally(groups: Groups, ngrams: Ngrams, part: int, parts: int) -> Tally:
    own = ((at, *members) for at, members in enumerate(groups.members))
    found = groups.searcher.each(_tally_in, ngrams, part, parts, own=own)
    if len(found) == 1:
        return found[0]
    every = Tally._make(map(np.concatenate, zip(*found, strict=True)))
    ids, firsts = numbered(every.hashes, every.groups)
    sums = (np.bincount(ids, column).astype(np.int64) for column in every[3:])
    return Tally(every.hashes[firsts], every.groups[firsts], every.places[firsts], *sums)


def spelled(searcher: Searcher, places: Ints, ngrams: Ngrams) -> Iterator[tuple[slice, pa.Array]]:
    """The n-grams of each reader, whose places stand together."""
    rows = _by_reader(searcher, places)
    own = ((places[some] & 0xFFFFFFFF,) for some in rows)
    return zip(rows, searcher.each(_spelled, ngrams, own=own), strict=True)


def presorted(searcher: Searcher, found: Tally, ngrams: Ngrams) -> Tally:
    """Each reader's rows, in about the order that SQL gives them.

    Sorting them as numbers here takes a fraction of the time that it saves there.
    """
    rows = _by_reader(searcher, found.places)
    own = ((found.places[r] & 0xFFFFFFFF, found.occurrences[r], found.groups[r]) for r in rows)
    orders = searcher.each(_order_in, ngrams, own=own)
    return found.take(np.concatenate([o + r.start for o, r in zip(orders, rows, strict=True)]))


def _by_reader(searcher: Searcher, places: Ints) -> list[slice]:
    cuts = (places >> 32).searchsorted(np.arange(len(searcher.readers) + 1)).tolist()
    return list(map(slice, cuts, cuts[1:]))


def _order_in(
    reader: SegmentReader, positions: Ints, occurrences: Ints, groups: Ints, ngrams: Ngrams
) -> Ints:
    tokens, forms = forms_in(reader.segment, ngrams.unit)
    if len(positions) < len(forms.spellings):  # ranking the words would cost more
        return np.arange(len(positions))
    ranks = pc.rank(forms.spellings, tiebreaker="dense").to_numpy().astype(np.int32)
    words = (ranks[tokens[positions + step]] for step in range(min(ngrams.n, _SORTED_WORDS)))
    keys: Ints = occurrences.max() - occurrences
    for digits in (*words, groups):
        base = int(digits.max()) + 1
        if (int(keys.max()) + 1) * base >= 2**63:
            keys = np.unique(keys, return_inverse=True)[1]
        keys = keys * base + digits
    return keys.argsort()


def _spelled(reader: SegmentReader, positions: Ints, ngrams: Ngrams) -> pa.Array:
    return spell(reader.segment, positions, np.full(len(positions), ngrams.n), ngrams.unit)


def _tally_in(
    reader: SegmentReader, at: int, slots: Ints, groups: Ints, ngrams: Ngrams, part: int, parts: int
) -> Tally:
    segment, opens = reader.segment, np.empty(0, np.bool_)
    tokens, forms = forms_in(segment, ngrams.unit)
    firsts, stops = segment.starts[slots], segment.starts[slots + 1] - 1
    if ngrams.in_sentence and ngrams.n > 1:
        opens = openers(segment, firsts, stops)
    hashes, positions, members = _hashed(
        tokens, forms.hashes, opens, firsts, stops, ngrams.n, part, parts
    )
    ids, new = numbered(hashes, groups[members])
    places = positions[new].astype(np.int64) | at << 32
    return Tally(hashes[new], groups[members[new]], places, *_counted(ids, members, len(new)))


@checked_kernel
def _hashed(
    tokens: Packed,
    forms: Hashes,
    opens: Flags,
    firsts: Ints,
    stops: Ints,
    n: int,
    part: int,
    parts: int,
) -> tuple[Hashes, Ints, Ints]:
    """Each n-gram of one part in some stretches: its hash, its position and its stretch."""
    room, count = sum(stops - firsts) + 1, 0
    hashes = np.empty(room, np.uint64)
    positions, members = np.empty(room, np.int32), np.empty(room, np.int32)
    for member, first in enumerate(firsts):
        words = np.empty(stops[member] - first, np.uint64)
        for word in range(len(words)):
            words[word] = forms[tokens[first + word]]
        for word in range(len(words) - n + 1):
            state, is_whole = words[word], True
            for at in range(word + 1, word + n):
                state = extend_hash(state, words[at])
                is_whole &= not (len(opens) and opens[first + at])
            hashes[count], positions[count], members[count] = state, first + word, member
            count += is_whole & (np.int64(state * MIXER >> HALF) * parts >> 32 == part)
    return hashes[:count], positions[:count], members[:count]


@kernel
def numbered(hashes: Hashes, groups: Ints) -> tuple[Ints, Ints]:
    """An id for each pair of a hash and a group, in order of first use; and those first rows."""
    table = np.full(2 * len(hashes) + 1, FREE, np.int32)
    ids, firsts, count = np.empty(len(hashes), np.int32), np.empty(len(hashes), np.int32), 0
    for row in range(len(ids)):
        mixed = extend_hash(hashes[row], np.uint64(groups[row])) * MIXER
        ids[row] = np.int64(mixed >> HALF) * len(table) >> 32
    for row in range(len(ids)):
        prefetch(table, ids[min(row + AHEAD, len(ids) - 1)])
        slot = np.int64(ids[row])
        while table[slot] != FREE:
            known = firsts[table[slot]]
            if hashes[known] == hashes[row] and groups[known] == groups[row]:
                break
            slot = slot + 1 if slot + 1 < len(table) else np.int64(0)
        if table[slot] == FREE:
            table[slot], firsts[count] = count, row
            count += 1
        ids[row] = table[slot]
    return ids, firsts[:count]


@kernel
def _counted(ids: Ints, members: Ints, distinct: int) -> tuple[Ints, Ints]:
    """By id, its rows and its documents. The rows of a document stand together."""
    occurrences, documents = np.zeros(distinct, np.int64), np.zeros(distinct, np.int64)
    last = np.full(distinct, -1, np.int32)
    for row, one in enumerate(ids):
        occurrences[one] += 1
        documents[one] += last[one] != members[row]
        last[one] = members[row]
    return occurrences, documents
