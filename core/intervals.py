"""Ranges of places, each with its end exclusive."""

from bisect import bisect_right
from collections.abc import Iterable, Sequence

import numpy as np

from .kernel import Flags, Ints, kernel

Span = tuple[int, int]


def covered(size: int, starts: Ints, ends: Ints) -> Flags:
    """Which places lie in any of some ranges."""
    steps = np.bincount(starts, minlength=size + 1) - np.bincount(ends, minlength=size + 1)
    return steps.cumsum()[:size] > 0


def flags_of(size: int, spans: Iterable[Span] | Ints) -> Flags:
    """The same, from a pair of places for each."""
    return covered(size, *np.array([*spans], np.int64).reshape(-1, 2).T)


def meets(spans: Sequence[Span], start: int, end: int) -> bool:
    """Whether a range overlaps any of some spans, which are in order and apart."""
    at = bisect_right(spans, start, key=lambda span: span[1])
    return at < len(spans) and spans[at][0] < end


def ranges(flags: Flags, first: int = 0) -> list[Span]:
    """The ranges over which flags are set, if the first flag is that of the place `first`."""
    edges = _edges(flags, first).tolist()
    return list(zip(edges[::2], edges[1::2], strict=True))


@kernel
def _edges(flags: Flags, first: int) -> Ints:
    edges, count = np.empty(len(flags) + 2, np.int64), 0
    for at in range(len(flags)):
        edges[count] = first + at
        count += flags[at] != count % 2
    edges[count] = first + len(flags)
    return edges[: count + count % 2]


def share_of(flags: Flags) -> float:
    """Of those that are set. On few flags, `mean` takes ten times as long."""
    return int(np.count_nonzero(flags)) / len(flags)


def union(spans: Iterable[Span], across: int = 0) -> list[Span]:
    """In order, joined where they meet or have no more than `across` places between them."""
    joined: list[Span] = []
    for start, end in sorted(spans):
        if joined and start <= joined[-1][1] + across:
            joined[-1] = joined[-1][0], max(joined[-1][1], end)
        else:
            joined.append((start, end))
    return joined


def spread(firsts: Ints, sizes: Ints) -> Ints:
    """The numbers of some ranges, end to end."""
    return np.asarray((firsts - sizes.cumsum() + sizes).repeat(sizes) + np.arange(sizes.sum()))
