"""Hold a query's units against all the units of one segment that share a stem with them."""

from dataclasses import dataclass

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from ....core.errors import UsageError
from ....core.kernel import Flags, Floats, Hashes, Ints, checked_kernel, kernel
from ....core.ngrams import ngram_hashes
from ....core.packed import Packed
from ....core.searching import look_up
from ....core.suffix_array import SEPARATOR
from ....warehouse.schema import SUFFIXES, TOKENS, VOCABULARY
from ....warehouse.segment import Segment
from ...engine.reader import SegmentReader
from ...engine.suffix_index import SuffixIndex
from .cutting import StoredUnits
from .query import QueryUnits, WordLists

# Sums over documents are whole multiples of this, so that their order cannot change them.
QUANTUM = 2.0**-36
_MEETINGS, _MEETINGS_EACH = 200_000_000, 2_000  # in one segment; and more for each word


@dataclass(frozen=True, eq=False)
class Similarities:
    # By distinct unit of the query.
    best: Floats
    ordinal: Ints  # of the document that has the best unit, or -1
    first: Ints  # that unit's words
    end: Ints
    total: Ints  # over all units, in quanta
    # By slot: the sum over the query's units of their best similarity in that document.
    by_slot: Floats


def similarities(
    reader: SegmentReader, ordinals: Ints, query: QueryUnits, counted: Ints
) -> Similarities:
    """`ordinals` has -1 for a slot to leave out; `counted`, how often a unit enters `by_slot`."""
    segment = reader.segment
    tokens = segment.packed(TOKENS)
    is_content = _content(segment, query.lists)
    stems = query.lists.merged(np.array(segment.mapped(VOCABULARY, "stem_hash")))
    symbol_of = _symbols(query, segment, stems, is_content)
    hits, symbols, follows = _hits(
        _positions(segment, symbol_of >= 0), tokens, symbol_of, is_content, segment.starts, ordinals
    )
    if query.measure.shortest > 1:
        # Nearly all hits are in no run that could be long enough.
        at = np.flatnonzero(follows)
        pairs, wanted = (ngram_hashes(one.astype(np.uint64), 2) for one in (symbols, query.symbols))
        follows[at] = np.asarray(pc.is_in(pa.array(pairs[at - 1]), pa.array(wanted)))
        runs = np.cumsum(~follows)
        kept = np.bincount(runs)[runs] >= query.measure.shortest
        hits, symbols, follows = hits[kept], symbols[kept], follows[kept]

    has_hits = np.diff(np.searchsorted(hits, segment.starts)) > 0
    starts = StoredUnits.starts(segment, query.measure.unit, has_hits)
    cuts = np.searchsorted(hits, starts)
    met = np.flatnonzero(np.diff(cuts))
    slots = np.searchsorted(segment.starts, starts[met], "right") - 1
    sizes: Ints = np.zeros(len(met), np.int64)
    if query.measure.weight == "dice":
        kind_of = np.where(is_content, np.unique(stems, return_inverse=True)[1], -1)
        sizes = _distinct_stems(tokens, kind_of, starts[met], starts[met + 1])
        follows[:] = False

    # Every two uses of a stem are compared, which is square in a text of one word.
    uses = np.diff(query.cuts)
    if uses[symbols].sum() > _MEETINGS + _MEETINGS_EACH * (len(symbols) + len(query.symbols)):
        raise UsageError(
            "The text and the warehouse both use the same few words too often, which is past the "
            "limit of unit scores. Score a part of the text at a time."
        )
    mine = query.places, query.cuts, query.owners, query.bounds, query.weights, query.wholes
    theirs = symbols, follows, np.append(cuts[met], len(hits)), sizes, slots, ordinals
    best, winner, total, by_slot = _compare(*mine, query.measure.shortest, counted, *theirs)
    ordinal, first, end = np.full((3, len(query)), -1)
    won = winner[best > 0]
    ordinal[best > 0] = ordinals[slots[won]]
    first[best > 0] = starts[met[won]] - segment.starts[slots[won]]
    end[best > 0] = starts[met[won] + 1] - segment.starts[slots[won]]
    return Similarities(best, ordinal, first, end, total, by_slot)


def count_units(reader: SegmentReader, unit: str, lists: WordLists) -> int:
    """The units that have a stem."""
    segment, searched = reader.segment, reader.searched
    starts = StoredUnits.starts(segment, unit, searched)[:-1]
    is_content = _content(segment, lists)[segment.packed(TOKENS)[:]]
    filled = starts[np.logical_or.reduceat(is_content, starts)]
    # A separator's unit runs on into the next document if that is not cut.
    filled = filled[~np.isin(filled + 1, segment.starts)]
    return int(searched[np.searchsorted(segment.starts, filled, "right") - 1].sum())


def _content(segment: Segment, lists: WordLists) -> Flags:
    terms = segment.mapped(VOCABULARY, "term_hash")
    return lists.content(terms, segment.array(VOCABULARY, "is_content"))


def _symbols(query: QueryUnits, segment: Segment, stems: Hashes, is_content: Flags) -> Ints:
    """By row of the vocabulary: the query's symbol for it, or -1."""
    rows, symbols = look_up(query.stems, stems)
    languages = segment.column(VOCABULARY, "language").take(rows)
    kept = (
        pc.equal(languages, query.lists.language).to_numpy(zero_copy_only=False) & is_content[rows]
    )
    symbol_of = np.full(len(stems), -1, np.int32)
    symbol_of[rows[kept]] = symbols[kept]
    return symbol_of


def _positions(segment: Segment, wanted: Flags) -> Ints:
    """Where the terms of some rows of the vocabulary stand, in order."""
    order, ranks = segment.packed(SUFFIXES), segment.mapped(VOCABULARY, "term_rank")
    terms = np.unique(ranks[wanted]).astype(np.int64)
    ranges = SuffixIndex(segment, order, ranks, terms).ranges(np.arange(len(terms)), 1)
    return np.sort(np.concatenate([order[:0], *(order[a:b] for a, b in zip(*ranges, strict=True))]))


@checked_kernel
def _hits(
    positions: Ints,
    tokens: Packed,
    symbol_of: Ints,
    is_content: Flags,
    starts: Ints,
    ordinals: Ints,
) -> tuple[Ints, Ints, Flags]:
    """The positions that count, their symbols, and whether only stop words lie since the last."""
    hits, symbols = np.empty(len(positions), np.int64), np.empty(len(positions), np.int32)
    follows, count, slot = np.empty(len(positions), np.bool_), 0, 0
    for position in positions:
        while starts[slot + 1] <= position:
            slot += 1
        if ordinals[slot] >= 0 and symbol_of[tokens[position]] >= 0:
            before = np.int64(position) - 1
            while before >= 0 and tokens[before] != SEPARATOR and not is_content[tokens[before]]:
                before -= 1
            hits[count], symbols[count] = position, symbol_of[tokens[position]]
            follows[count] = count > 0 and hits[count - 1] == before
            count += 1
    return hits[:count], symbols[:count], follows[:count]


@checked_kernel
def _distinct_stems(tokens: Packed, kind_of: Ints, firsts: Ints, ends: Ints) -> Ints:
    sizes, last_unit = np.zeros(len(firsts), np.int64), np.full(len(kind_of), -1, np.int64)
    for unit in range(len(firsts)):
        for position in range(firsts[unit], ends[unit]):
            kind = kind_of[tokens[position]]
            if kind >= 0 and last_unit[kind] != unit:
                last_unit[kind] = unit
                sizes[unit] += 1
    return sizes


@kernel
def _compare(
    places: Ints,
    cuts: Ints,
    owners: Ints,
    bounds: Ints,
    weights: Floats,
    wholes: Floats,
    shortest: int,
    counted: Ints,
    symbols: Ints,
    follows: Flags,
    hit_cuts: Ints,
    sizes: Ints,
    slots: Ints,
    ordinals: Ints,
) -> tuple[Floats, Ints, Ints, Floats]:
    """Stored unit t has the hits from hit_cuts[t] on. If it has a size, the measure is Dice's."""
    units = len(wholes)
    best, winner = np.zeros(units), np.zeros(units, np.int64)
    total, by_slot = np.zeros(units, np.int64), np.zeros(len(ordinals))
    # By place of the query: the last hit that met it, the match from there, and the unit's longest.
    last_hit = np.full(len(owners), -1, np.int32)
    run, longest = np.zeros(len(owners), np.int32), np.zeros(len(owners), np.int32)
    # By unit of the query: against the current stored unit, then against the current document.
    matched, has_run = np.zeros(units, np.int32), np.zeros(units, np.bool_)
    best_here, total_here = np.zeros(units), np.zeros(units)
    touched, touched_here, count_here = np.empty(units, np.int32), np.empty(units, np.int32), 0
    for theirs in range(len(slots)):
        first, end, slot, count = hit_cuts[theirs], hit_cuts[theirs + 1], slots[theirs], 0
        for hit in range(end - 1, first - 1, -1):
            goes_on = hit + 1 < end and follows[hit + 1]
            for at in range(cuts[symbols[hit]], cuts[symbols[hit] + 1]):
                place = places[at]
                mine, length = owners[place], 1
                if goes_on and last_hit[place + 1] == hit + 1:
                    length, has_run[mine] = run[place + 1] + 1, True
                if last_hit[place] < first:
                    if not matched[mine]:
                        touched[count] = mine
                        count += 1
                    matched[mine] += 1
                    longest[place] = 0
                last_hit[place], run[place] = hit, length
                longest[place] = max(longest[place], length)

        for mine in touched[:count]:
            start = bounds[mine]
            weight = matched[mine] * weights[start + 1]
            if has_run[mine]:
                weight, place = 0.0, start
                while place < bounds[mine + 1]:
                    length = longest[place] if last_hit[place] >= first else 0
                    weight += weights[start + length]
                    place += length if length >= shortest else 1
            matched[mine], has_run[mine] = 0, False
            if sizes[theirs]:
                score = 2 * weight / (wholes[mine] + sizes[theirs])
            else:
                score = min(1.0, weight / wholes[mine])
            total_here[mine] += score
            if score > best_here[mine]:
                if not best_here[mine]:
                    touched_here[count_here] = mine
                    count_here += 1
                best_here[mine] = score
                if score > best[mine] or (
                    score == best[mine] and ordinals[slot] < ordinals[slots[winner[mine]]]
                ):
                    best[mine], winner[mine] = score, theirs

        if theirs + 1 == len(slots) or slots[theirs + 1] != slot:
            for mine in touched_here[:count_here]:
                by_slot[slot] += counted[mine] * best_here[mine]
                total[mine] += round(total_here[mine] / QUANTUM)
                best_here[mine] = total_here[mine] = 0
            count_here = 0
    return best, winner, total, by_slot
