"""Sorting, searching and gathering over flat arrays."""

from typing import Any, NamedTuple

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


@kernel
def interpolated(ascending: Hashes, skipped: int, wanted: Hashes, rows: Ints) -> None:
    """For each hash, the first row that is not less in 28 bits, after some that are `skipped`.

    Hashes are evenly spread, so a few guesses come close, and read far fewer pages than halving.
    """
    size, left, right = len(ascending), np.uint64(skipped), np.uint64(36)
    for at in range(len(wanted)):
        rows[at] = np.int64(wanted[at] >> right) * size >> 28
    for _ in range(2 if size else 0):
        for at in range(len(wanted)):
            short = np.int64(wanted[at] >> right) - np.int64(ascending[rows[at]] << left >> right)
            rows[at] = max(0, min(size - 1, rows[at] + (short * size >> 28)))
    for at in range(len(wanted)):
        row, key = rows[at], wanted[at] >> right
        while row and ascending[row - 1] << left >> right >= key:
            row -= 1
        while row < size and ascending[row] << left >> right < key:
            row += 1
        rows[at] = row


@kernel
def with_room(rows: Any, needed: int) -> Any:
    """These rows, or a longer copy of them."""
    if needed <= len(rows):
        return rows
    more = np.empty((4 * needed, rows.shape[1]), np.int64)
    for row in range(len(rows)):
        for column in range(rows.shape[1]):
            more[row, column] = rows[row, column]
    return more


@checked_kernel
def gather(column: Ints, rows: Ints, values: Ints) -> None:
    """numpy would first widen all the rows to 64 bits."""
    for at in range(len(rows)):
        values[at] = column[rows[at]]
