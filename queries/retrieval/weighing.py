"""How rare each phrase of a query is. Those of language i lie from cuts[i] to cuts[i + 1]."""

import numpy as np

from ...indexer.building.phrases import bucket_and_mark
from ...indexer.kernel import Floats, Hashes, Ints, kernel


@kernel
def repeats_of(keys: Hashes, cuts: Ints) -> tuple[Ints, Ints, Ints]:
    """Per phrase: where the query first has it, and how often before and in all."""
    firsts, earlier, repeats = np.zeros((3, len(keys)), np.int64)
    for language in range(len(cuts) - 1):
        start, stop = cuts[language], cuts[language + 1]
        slots = np.full(2 * (stop - start) + 1, -1)
        for at in range(start, stop):
            slot, _ = bucket_and_mark(keys[at], len(slots))
            while slots[slot] >= 0 and keys[slots[slot]] != keys[at]:
                slot = slot + 1 if slot + 1 < len(slots) else 0
            firsts[at] = slots[slot] = at if slots[slot] < 0 else slots[slot]
            earlier[at] = repeats[firsts[at]]
            repeats[firsts[at]] += 1
    for at in range(len(keys)):
        repeats[at] = repeats[firsts[at]]
    return firsts, earlier, repeats


@kernel
def rarity_of(counts: Ints, repeats: Ints, cuts: Ints, neighbours: int) -> Floats:
    """The phrases' counts, with reprints of one text counting little more than once.

    A common phrase stands among rare ones, whereas in a passage that 500 documents hold, every
    phrase occurs at least 500 times. So the least count among neighbours tells the reprints.
    """
    rarity, found = np.full(len(counts), np.inf), np.empty(len(counts), np.int64)
    uses = np.empty(len(counts), np.int64)
    for language in range(len(cuts) - 1):
        size = 0
        for at in range(cuts[language], cuts[language + 1]):
            # What the query itself keeps using is a habit or a name, however small the scope.
            found[size], uses[size] = at, counts[at] + repeats[at] - 1
            size += counts[at] > 0
        for i, copies in enumerate(_highest_floors(uses[:size], min(neighbours, size))):
            rarity[found[i]] = uses[i] / copies * (1 + np.log(copies))
    return rarity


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
