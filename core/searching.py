"""Sorting, searching and gathering over flat arrays."""

from typing import NamedTuple

import numpy as np

from .kernel import Hashes, Ints, checked_kernel, kernel, plain

_BLOCKS = 8  # for a document, at most, so that few blocks hold the end of one


def stable_order(values: Ints) -> Ints:
    """A stable argsort of values under 2**31. Packed with their places, they sort faster."""
    return np.sort(values.astype(np.int64) << 32 | np.arange(len(values))) & 0xFFFFFFFF


def look_up(ascending: Hashes, wanted: Hashes) -> tuple[Ints, Ints]:
    """Which of the wanted hashes are there, and at which rows. numpy would copy a mapped array."""
    rows = slots_at(ascending, plain(wanted))
    found = np.flatnonzero(ascending[rows] == wanted) if len(ascending) else np.empty(0, int)
    return found, rows[found]


@checked_kernel
def slot_at(starts: Ints, position: int | np.int64) -> int:
    """The document that holds a token. Past the last token, it is one that does not exist."""
    low, size = 0, len(starts)
    while size > 1:
        half = size >> 1
        low += half & -int(np.int64(starts[low + half] <= position))
        size -= half
    return low


class Slots(NamedTuple):
    """For very many look-ups: the document that holds the first token of each block."""

    starts: Ints
    firsts: Ints
    shift: int  # a block has 2**shift tokens

    @classmethod
    def of(cls, starts: Ints) -> "Slots":
        shift = (int(starts[-1]) // (_BLOCKS * len(starts))).bit_length()
        blocks = np.diff(-(-starts >> shift))  # that start in each document
        return cls(starts, np.repeat(np.arange(len(blocks), dtype=np.int32), blocks), shift)


@kernel
def slots_at(starts: Ints, positions: Ints) -> Ints:
    """The same for many, which take each step together, so that their waits for memory overlap."""
    slots, size = np.zeros(len(positions), np.uint32), len(starts)
    while size > 1:
        half = np.uint32(size >> 1)
        for at in range(len(positions)):
            slots[at] += half * np.uint32(starts[slots[at] + half] <= positions[at])
        size -= size >> 1
    return slots


@checked_kernel
def gather(column: Ints, rows: Ints, values: Ints) -> None:
    """numpy would first widen all the rows to 64 bits."""
    for at in range(len(rows)):
        values[at] = column[rows[at]]
