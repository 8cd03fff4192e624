"""The default retrieval: rare phrases that sit close together in both the query and a source."""

from collections.abc import Iterator
from dataclasses import dataclass
from math import log

import numpy as np

from ...indexer.analysis import Analysis
from ...indexer.kernel import Flags, Floats, Hashes, Ints, checked_kernel, kernel
from ...indexer.phrases import phrase_keys
from ...warehouse.schema import PHRASES, POSITION_BITS
from ..corpus import Part
from .search import hash_ranges, slot_at, stable_order

_POSITION_MASK = np.uint64(2**POSITION_BITS - 1)


@dataclass(frozen=True)
class PhraseSettings:
    worthless: float = 100  # occurrences at which a phrase weighs nothing
    commonest: float = 30  # occurrences past which a phrase is not looked at
    neighbours: int = 6  # phrases in a row that must all be frequent to count as one reprinted text
    reach: int = 160  # words between two hits of a chain, on either side, in either order
    chance: float = 5  # the weight that a chain reaches by chance
    pairings: int = 32  # hits of one phrase between the query and one document
    fan_out: int = 100_000  # hits of one phrase in all, for a query that keeps repeating it


SETTINGS = PhraseSettings()


@dataclass(frozen=True, eq=False)
class Chains:
    """The chains in one segment, by slot."""

    part: Part
    slots: Ints
    weights: Floats  # beyond chance
    boxes: Ints  # a row each: start and end in the query, then in the source, in words


def phrase_chains(query: Analysis, scope: list[Part], skipped: Flags | None = None) -> list[Chains]:
    """Every chain that weighs more than chance. No weight depends on the segments."""
    languages = sorted({language for part in scope for language in part.segment.entry.languages})
    chains: list[Chains] = []
    for language in languages:
        parts = [part for part in scope if language in part.segment.entry.languages]
        stems = query.stems(language)
        places = np.flatnonzero(
            stems.is_content if skipped is None else stems.is_content & ~skipped
        )
        chains += _chains(phrase_keys(stems.hashes[places], language), places[:-1], parts)
    return chains


def _chains(keys: Hashes, places: Ints, parts: list[Part]) -> Iterator[Chains]:
    distinct, which, repeats = np.unique(keys, return_inverse=True, return_counts=True)
    highest = distinct | _POSITION_MASK
    ranges = [hash_ranges(_entries(part), distinct, highest) for part in parts]
    occurrences = list(map(_occurrences, parts, ranges))
    counts = sum(occurrences, np.zeros(len(distinct), np.int64))[which]
    if not _may_chain(counts):
        return
    # A phrase that the query itself keeps using is a habit or a name, however small the scope.
    rarity = _in_distinct_texts(np.where(counts, counts + repeats[which] - 1, 0))
    used = np.flatnonzero(
        (counts > 0)
        & (rarity <= SETTINGS.commonest)
        & (_earlier(which, repeats) * counts <= SETTINGS.fan_out)
    )
    which, places, weights = which[used], places[used], np.log(SETTINGS.worthless / rarity[used])
    quotas = np.maximum(1, SETTINGS.pairings // repeats[which])
    for part, (firsts, ends), here in zip(parts, ranges, occurrences, strict=True):
        if not _may_chain(here[which]):
            continue
        phrase, slots, positions = _hits(
            _entries(part), firsts[which], ends[which], quotas, part.segment.starts, part.searched
        )
        order = stable_order(slots)
        phrase, slots, positions = phrase[order], slots[order], positions[order]
        slots, totals, boxes = _link(
            slots, places[phrase], positions, weights[phrase], SETTINGS.reach
        )
        if (kept := totals > SETTINGS.chance).any():
            yield Chains(part, slots[kept], totals[kept] - SETTINGS.chance, boxes[kept])


def _may_chain(counts: Ints) -> bool:
    """Whether enough phrases occur to outweigh chance. In a foreign language, few do."""
    return bool(np.count_nonzero(counts) * log(SETTINGS.worthless) > SETTINGS.chance)


def _entries(part: Part) -> Hashes:
    return part.segment.mapped(PHRASES, "entry")


def _occurrences(part: Part, ranges: tuple[Ints, Ints]) -> Ints:
    firsts, ends = ranges
    if part.is_whole:
        return ends - firsts
    return _count_searched(_entries(part), firsts, ends, part.segment.starts, part.searched)


def _in_distinct_texts(counts: Ints) -> Floats:
    """The phrases' counts, with reprints of one text counting little more than once.

    A common phrase stands among rare ones, whereas in a passage that 500 documents hold, every
    phrase occurs at least 500 times. So the least count among neighbours tells the reprints.
    """
    copies, found = np.ones_like(counts), np.flatnonzero(counts)
    copies[found] = _highest_floors(counts[found], min(SETTINGS.neighbours, len(found)))
    return np.asarray(counts / copies * (1 + np.log(copies)))


@kernel
def _highest_floors(counts: Ints, width: int) -> Ints:
    """Per count, the greatest minimum among the windows that hold it."""
    floors = np.zeros(len(counts), np.int64)
    for first in range(len(counts) - width + 1 if width else 0):
        floor = counts[first]
        for i in range(first, first + width):
            floor = min(floor, counts[i])
        for i in range(first, first + width):
            floors[i] = max(floors[i], floor)
    return floors


def _earlier(which: Ints, repeats: Ints) -> Ints:
    """How often each phrase has already stood in the query."""
    earlier = np.empty_like(which)
    firsts = np.repeat(repeats.cumsum() - repeats, repeats)
    earlier[stable_order(which)] = np.arange(len(which)) - firsts
    return earlier


@checked_kernel
def _count_searched(
    entries: Hashes, firsts: Ints, ends: Ints, starts: Ints, searched: Flags
) -> Ints:
    counts = np.zeros(len(firsts), np.int64)
    for i in range(len(firsts)):
        for row in range(firsts[i], ends[i]):
            counts[i] += searched[slot_at(starts, np.int64(entries[row] & _POSITION_MASK))]
    return counts


@checked_kernel
def _hits(
    entries: Hashes, firsts: Ints, ends: Ints, quotas: Ints, starts: Ints, searched: Flags
) -> tuple[Ints, Ints, Ints]:
    """Each phrase's first few places in each document: the phrase, the slot and the word."""
    most = 0
    for i in range(len(firsts)):
        most += ends[i] - firsts[i]
    phrases, slots = np.empty(most, np.int32), np.empty(most, np.int32)
    positions, hits = np.empty(most, np.int32), 0
    for i in range(len(firsts)):
        slot, taken = -1, 0
        for row in range(firsts[i], ends[i]):
            position = np.int64(entries[row] & _POSITION_MASK)
            if position >= starts[slot + 1]:
                slot, taken = slot_at(starts, position), 0
            if searched[slot] and taken < quotas[i]:
                phrases[hits], slots[hits], positions[hits] = i, slot, position - starts[slot]
                hits, taken = hits + 1, taken + 1
    return phrases[:hits], slots[:hits], positions[:hits]


@kernel
def _link(
    slots: Ints, places: Ints, positions: Ints, weights: Floats, reach: int
) -> tuple[Ints, Floats, Ints]:
    """Join each hit to the chain of the latest one near it. Hits come by slot, then by place."""
    chain_of, chains = np.empty(len(slots), np.int64), 0
    owners, totals = np.empty(len(slots), np.int64), np.zeros(len(slots))
    boxes = np.empty((len(slots), 4), np.int64)
    for hit in range(len(slots)):
        place, position, chain, is_news = places[hit], positions[hit], chains, True
        for other in range(hit - 1, -1, -1):
            ahead, along = place - places[other], position - positions[other]
            if slots[other] != slots[hit] or ahead > reach:
                break
            if chain == chains and abs(along) <= reach:
                chain = chain_of[other]
            # A word that is met twice, on either side, is evidence once: from the joined hit back.
            is_news &= chain_of[other] != chain or (ahead != 0 and along != 0)
        if chain == chains:
            owners[chain], boxes[chain, 0] = slots[hit], place
            boxes[chain, 2] = boxes[chain, 3] = position
            chains += 1
        chain_of[hit] = chain
        totals[chain] += weights[hit] * is_news
        boxes[chain, 1] = place + 1
        boxes[chain, 2] = min(boxes[chain, 2], position)
        boxes[chain, 3] = max(boxes[chain, 3], position + 1)
    return owners[:chains], totals[:chains], boxes[:chains]
