"""Windows in lists by their nearest centre (an IVF index), so that a search can skip most lists."""

from collections.abc import Callable
from contextlib import suppress
from pathlib import Path
from uuid import uuid4
from zipfile import BadZipFile

import numpy as np

from ...core.kernel import Flags, Hashes, Ints, bit_count, kernel

LIST_BITS = 11
LISTS = 2**LIST_BITS
PIECES = 20 * LISTS  # the model's commonest, which are sorted to find the centres
_ROUNDS = 4


def centres_of(signs: Hashes, is_telling: Flags) -> Hashes:
    """By k-means on the signs of a model's pieces, so that no centre depends on a warehouse.

    Each starts at a fixed piece. Another machine's rounding can then only move it a little.
    """
    centres: Hashes = signs[np.arange(LISTS) * len(signs) // LISTS]
    points = signs[is_telling]
    votes = 2 * np.unpackbits(points.view(np.uint8), axis=1).astype(np.int16) - 1
    for _ in range(_ROUNDS):
        lists = lists_of(points, centres)
        filled, starts = np.unique(np.sort(lists), return_index=True)
        sums = np.add.reduceat(2 * votes[lists.argsort()], starts)
        sums += np.unpackbits(centres[filled].view(np.uint8), axis=1)  # which settles ties
        centres[filled] = np.packbits(sums > 0, axis=1).view(np.uint64)
    return centres


def kept(file: Path, make: Callable[[], Hashes]) -> Hashes:
    """In a ZIP file, whose checksum tells if they must be made again."""
    with suppress(OSError, ValueError, EOFError, KeyError, BadZipFile), file.open("rb") as stream:
        return np.array(np.load(stream)["centres"])
    centres = make()
    with suppress(OSError):
        np.savez(draft := file.with_name(f"{uuid4().hex}.npz"), centres=centres)
        draft.replace(file)
    return centres


def lists_of(signs: Hashes, centres: Hashes) -> Ints:
    return _lists(signs, np.ascontiguousarray(centres.T))


def probed(signs: Hashes, strong: Hashes, centres: Hashes, count: int) -> Flags:
    """By list and window, whether it is among the nearest. Strong coordinates count thrice."""
    apart = np.zeros((len(signs), LISTS), np.int16)
    for part in range(signs.shape[1]):
        differing = signs[:, part, None] ^ centres[:, part]
        apart += np.bitwise_count(differing)
        apart += 2 * np.bitwise_count(differing & strong[:, part, None])
    flags = np.zeros((LISTS, len(signs)), np.bool_)
    flags[apart.argsort(kind="stable")[:, :count], np.arange(len(signs))[:, None]] = True
    return flags


@kernel
def _lists(signs: Hashes, columns: Hashes) -> Ints:
    lists, now = np.empty(len(signs), np.int64), np.empty(columns.shape[1], np.uint64)
    for window in range(len(signs)):
        for at in range(len(now)):
            now[at] = at
        for part in range(len(columns)):
            own, column = signs[window, part], columns[part]
            for at in range(len(now)):
                now[at] += bit_count(column[at] ^ own) << np.uint64(LIST_BITS)
        best = np.uint32(2**31)
        for at in range(len(now)):
            best = min(best, np.uint32(now[at]))
        lists[window] = best & LISTS - 1
    return lists
