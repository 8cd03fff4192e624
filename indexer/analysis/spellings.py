"""Number the distinct words of a text, where they stand in its bytes."""

import numpy as np

from ...core.hashing import FREE, HALF, MIXER
from ...core.kernel import AHEAD, Bytes, Hashes, Ints, kernel, prefetch
from ...core.searching import gather
from .characters import LETTER, MARK, PADDING, code_point, is_number_mark

_MASKS = np.array([256**size - 1 for size in range(9)], np.uint64)
_FULL = -1


def number_words(utf8: Bytes, spans: Ints, classes: Bytes) -> tuple[list[str], Ints]:
    """The spellings in the order of first use, and each word's place among them.

    Each distinct form is tidied once, and those that then come out alike share their place.
    """
    forms, ids = _distinct(utf8, spans)
    tidy, tidy_spans = _tidied(utf8, forms, classes)
    tidy.flags.writeable = False  # as the text is, so that the kernels compile once
    spellings, place_of = _distinct(tidy, tidy_spans)
    joined, ends = _tidied(tidy, spellings, classes)
    listed = joined[: ends[-1, 1]].tobytes().decode().split("\0") if len(ends) else []
    gather(place_of, ids, ids)
    return listed, ids


def _distinct(utf8: Bytes, spans: Ints) -> tuple[Ints, Ints]:
    """The span of each word that is new, and every word's place among those."""
    eights = np.ndarray(len(utf8) - 7, "<u8", utf8, strides=(1,))  # the 8 bytes from each byte on
    ids = np.empty(len(spans), np.int32)
    # Few words of a long text are new. If more are, the next try has room for them all.
    for room in (min(len(ids), 200_000 + len(ids) // 100), len(ids)):
        table = np.full(2 << room.bit_length(), FREE, np.int32)
        firsts = np.empty((room, 2), np.uint32)
        count = _number(eights, spans, table, np.empty((room, 2), np.uint64), firsts, ids)
        if count != _FULL:
            break
    return firsts[:count], ids


@kernel
def _number(
    eights: Hashes, spans: Ints, table: Ints, heads: Hashes, firsts: Ints, ids: Ints
) -> int:
    """A hash table of the words. `heads` has the first 16 bytes of each, which mostly settle it."""
    count, last_slot, last_word = 0, len(table) - 1, len(ids) - 1
    for word in range(len(ids)):
        start, size = spans[word, 0], int(np.int64(spans[word, 1] - spans[word, 0]))
        key = eights[start] & _MASKS[min(size, 8)]
        key = key * MIXER + (eights[start + np.uint32(8)] & _MASKS[min(max(size - 8, 0), 8)])
        for at in range(16, size, 8):
            key = (key ^ key >> HALF) * MIXER + (eights[start + at] & _MASKS[min(size - at, 8)])
        ids[word] = np.int64((key ^ key >> HALF) * MIXER >> HALF) & last_slot
    for word in range(len(ids)):
        prefetch(table, ids[min(word + AHEAD, last_word)])
        prefetch(heads, 2 * table[ids[min(word + AHEAD // 2, last_word)]])
        start, size = spans[word, 0], int(np.int64(spans[word, 1] - spans[word, 0]))
        low = eights[start] & _MASKS[min(size, 8)]
        high = eights[start + np.uint32(8)] & _MASKS[min(max(size - 8, 0), 8)]
        slot = np.int64(ids[word])
        while table[slot] != FREE:
            known = np.uint32(table[slot])
            if (heads[known, 0] == low) & (heads[known, 1] == high):
                if size < 16:
                    break
                first, at = np.int64(firsts[known, 0]), 16
                while (
                    at < size
                    and not (eights[first + at] ^ eights[start + at]) & _MASKS[min(size - at, 8)]
                ):
                    at += 8
                if at >= size and firsts[known, 1] == first + size:
                    break
            slot = (slot + 1) & last_slot
        if table[slot] == FREE:
            if count == len(firsts):
                return _FULL
            table[slot], heads[count, 0], heads[count, 1] = count, low, high
            firsts[count, 0], firsts[count, 1] = start, start + size
            count += 1
        ids[word] = table[slot]
    return count


@kernel
def _tidied(utf8: Bytes, spans: Ints, classes: Bytes) -> tuple[Bytes, Ints]:
    """Words with a NUL after each, A to Z in lower case, and nothing that was stepped over."""
    room = len(spans) + PADDING
    for word in range(len(spans)):
        room += spans[word, 1] - spans[word, 0]
    tidy, tidy_spans, written = np.zeros(room, np.uint8), np.empty_like(spans), 0
    for word in range(len(spans)):
        tidy_spans[word, 0], at = written, int(np.int64(spans[word, 0]))
        while at < spans[word, 1]:
            point, size = code_point(utf8, at)
            if LETTER <= classes[point] <= MARK or is_number_mark(point):
                for byte in range(size):
                    tidy[written + byte] = utf8[at + byte] | 32 * (size == 1)
                written += size
            at += size
        tidy_spans[word, 1] = written
        written += 1
    return tidy, tidy_spans
