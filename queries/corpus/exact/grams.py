"""The n-grams of the whole warehouse, counted a block of the alphabet at a time.

Every suffix array is in alphabetical order, so a block is one slice of each, and holds all the
occurrences of its n-grams. Memory therefore follows the size of a block.
"""

from bisect import bisect_left
from collections.abc import Callable
from dataclasses import dataclass
from functools import partial, reduce
from itertools import chain, pairwise, takewhile
from typing import Any, NamedTuple

import numpy as np
import pyarrow as pa
from numpy.typing import NDArray

from ....core.kernel import Flags, Hashes, Ints, checked_kernel
from ....core.limits import refuse_large_result
from ....core.ngrams import extend_hash
from ....core.packed import Packed
from ....core.searching import slot_at
from ....warehouse.schema import SUFFIXES, TOKENS, VOCABULARY
from ....warehouse.segment import Segment
from ...engine.document_map import DocumentMap
from ...engine.reader import SegmentReader
from .forms import forms_in, spell
from .patterns import Pattern
from .sentences import in_one_sentence
from .strays import strays_in_order

Bound = list[str]  # the first terms of a suffix


@dataclass(frozen=True)
class BlockSettings:
    suffixes: int = 2**18  # in a block of short n-grams
    fewest: int = 2**15  # suffixes in a block of long ones, whose text takes more room
    opening: int = 8  # words that place an n-gram in its block, and rule out most long ones
    samples: int = 16  # suffixes that are looked at per block, to find even bounds


SETTINGS = BlockSettings()
_WORD_CHARS = 10  # about what a word of an n-gram takes while it is spelled


class NgramQuery(NamedTuple):
    n: int
    min_documents: int
    unit: str = "term"
    in_sentence: bool = False
    twice: bool = False  # only those that recur


@dataclass(frozen=True, eq=False)
class Grams:
    """An entry per occurrence."""

    ids: Ints  # of the n-gram, from 0 without gaps
    places: Ints  # the document's ordinal in the high 32 bits, and the word in the low


def blocks(document_map: DocumentMap, n: int) -> list[tuple[Bound, Bound | None]]:
    """Ranges that together hold each n-gram once. The last has no end."""
    size = max(SETTINGS.fewest, SETTINGS.suffixes * SETTINGS.opening // max(n, SETTINGS.opening))
    stride = max(1, size // SETTINGS.samples)
    samples = sorted(chain.from_iterable(document_map.searcher.each(_samples, n, stride)))
    bounds: list[Bound] = [[], *samples[SETTINGS.samples :: SETTINGS.samples]]
    return [*((low, high) for low, high in pairwise(bounds) if low != high), (bounds[-1], None)]


def grams_between(
    document_map: DocumentMap, wanted: NgramQuery, low: Bound, high: Bound | None
) -> Grams:
    """The occurrences of the n-grams of a block that enough documents hold, or that recur."""
    own = zip(document_map.ordinals)
    found = document_map.searcher.each(_between, wanted, low, high, own=own)
    return _shared(document_map, np.concatenate([np.empty(0, np.int64), *found]), wanted)


def grams_around(
    document_map: DocumentMap, wanted: NgramQuery, starting: Pattern | None, holding: Pattern | None
) -> Grams:
    """Likewise for those that start with one pattern and hold another."""
    found, n = [], wanted.n
    for pattern, shifts in ((starting, 1), (holding, n)):
        if pattern:
            hits = pattern.hits(document_map.searcher)
            places = document_map.places(one.positions for one in hits)
            sizes = np.concatenate([np.empty(0, np.int64), *(one.sizes for one in hits)])
            refuse_large_result(len(places) * shifts * n, "Ask for rarer words.")
            room = np.minimum(places & 0xFFFFFFFF, n - sizes)[:, None]
            steps = np.arange(shifts if len(places) else 0)
            found.append(np.unique((places[:, None] - steps)[room >= steps]))
    places = reduce(np.intersect1d, found)
    is_whole = (places & 0xFFFFFFFF) + n <= document_map.sizes[places >> 32]
    return _shared(document_map, places[is_whole], wanted)


def _shared(document_map: DocumentMap, places: Ints, wanted: NgramQuery) -> Grams:
    if wanted.in_sentence:
        places = places[_by_place(document_map, places, np.bool_, _is_inside, wanted.n)]
    for width in sorted({min(wanted.n, SETTINGS.opening), wanted.n}):
        hashes = _by_place(document_map, places, np.uint64, _hashes_in, width, wanted.unit)
        ids = pa.array(hashes).dictionary_encode().indices.to_numpy().astype(np.int64)
        is_shared = holders(ids, places >> 32)[0] >= wanted.min_documents
        is_shared &= np.bincount(ids) > wanted.twice
        ids, places = (is_shared.cumsum() - 1)[ids[is_shared[ids]]], places[is_shared[ids]]
    return Grams(ids, places)


def _by_place(
    document_map: DocumentMap, places: Ints, kind: type, work: Callable[..., Any], *shared: object
) -> NDArray[Any]:
    """A value for each place, which the reader that has it works out from its position."""
    values: NDArray[Any] = np.empty(len(places), kind)
    located = list(document_map.locate(places))
    found = document_map.searcher.each(work, *shared, own=((one,) for _, _, one in located))
    for (_, rows, _), some in zip(located, found, strict=True):
        values[rows] = some
    return values


def _is_inside(reader: SegmentReader, positions: Ints, n: int) -> Flags:
    return in_one_sentence(reader.segment, positions, np.full(len(positions), n))


def holders(ids: Ints, ordinals: Ints) -> tuple[Ints, Ints]:
    """For each id, how many documents it comes with; and those documents, id after id."""
    pairs = np.sort(ids << 32 | ordinals)
    pairs = pairs[np.diff(pairs, prepend=-1) > 0]
    return np.bincount(pairs >> 32), pairs & 0xFFFFFFFF


def spell_ngrams(segment: Segment, positions: Ints, n: int, unit: str = "word") -> pa.Array:
    refuse_large_result(len(positions) * n * _WORD_CHARS, "Ask for a smaller n, or use `repeats`.")
    return spell(segment, positions, np.full(len(positions), n), unit)


def _samples(reader: SegmentReader, n: int, stride: int) -> list[Bound]:
    positions = reader.segment.packed(SUFFIXES)[stride::stride].tolist()
    return [_opening(reader.segment, n, position) for position in positions]


def _between(
    reader: SegmentReader, ordinals: Ints, wanted: NgramQuery, low: Bound, high: Bound | None
) -> Ints:
    segment, n = reader.segment, wanted.n
    order = segment.packed(SUFFIXES)
    inside = order[_block(order, low, high, partial(_opening, segment, n))]
    if wanted.unit != "term":
        openings, strays = strays_in_order(segment, min(n, SETTINGS.opening))
        if len(strays):
            own = strays[_block(openings, low, high, None)].astype(inside.dtype)
            inside = np.concatenate([inside[~np.isin(inside, strays)], own])
    return _places(inside, segment.starts, ordinals, n)


def _block(order: Any, low: Bound, high: Bound | None, key: Callable[[int], Bound] | None) -> slice:
    end = len(order) if high is None else bisect_left(order, high, key=key)
    return slice(bisect_left(order, low, key=key), end)


def _hashes_in(reader: SegmentReader, positions: Ints, n: int, unit: str) -> Hashes:
    tokens, forms = forms_in(reader.segment, unit)
    return _hashes(tokens, forms.hashes, positions, n)


def _opening(segment: Segment, n: int, position: int) -> Bound:
    entries = segment.packed(TOKENS)[position : position + min(n, SETTINGS.opening)]
    terms = segment.column(VOCABULARY, "term")
    # The separator is row 0.
    return [terms[entry].as_py() for entry in takewhile(bool, entries.tolist())]


@checked_kernel
def _places(positions: Ints, starts: Ints, ordinals: Ints, n: int) -> Ints:
    """Those of the suffixes that have n words, in a document that is searched."""
    places, count = np.empty(len(positions), np.int64), 0
    for position in positions:
        slot = slot_at(starts, np.int64(position))
        if ordinals[slot] >= 0 and starts[slot + 1] - position > n:
            places[count] = ordinals[slot] << 32 | position - starts[slot]
            count += 1
    return places[:count]


@checked_kernel
def _hashes(tokens: Packed, terms: Hashes, positions: Ints, n: int) -> Hashes:
    hashes = np.empty(len(positions), np.uint64)
    for i, position in enumerate(positions):
        state = terms[tokens[position]]
        for at in range(position + 1, position + n):
            state = extend_hash(state, terms[tokens[at]])
        hashes[i] = state
    return hashes
