"""Ranges of places, each with its end exclusive."""

from collections.abc import Iterable

import numpy as np

from .kernel import Flags, Ints

Span = tuple[int, int]


def covered(size: int, starts: Ints, ends: Ints) -> Flags:
    """Which places lie in any of some ranges."""
    steps = np.bincount(starts, minlength=size + 1) - np.bincount(ends, minlength=size + 1)
    return steps.cumsum()[:size] > 0


def ranges(flags: Flags, first: int = 0) -> list[Span]:
    """The ranges over which flags are set, if the first flag is that of the place `first`."""
    edges = (first + np.flatnonzero(np.diff(flags, prepend=False, append=False))).tolist()
    return list(zip(edges[::2], edges[1::2], strict=True))


def union(spans: Iterable[Span], across: int = 0) -> list[Span]:
    """In order, joined where they meet or have no more than `across` places between them."""
    joined: list[Span] = []
    for start, end in sorted(spans):
        if joined and start <= joined[-1][1] + across:
            joined[-1] = joined[-1][0], max(joined[-1][1], end)
        else:
            joined.append((start, end))
    return joined
