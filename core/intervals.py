"""Ranges of places, each with its end exclusive."""

import numpy as np

from .kernel import Flags, Ints


def covered(size: int, starts: Ints, ends: Ints) -> Flags:
    """Which places lie in any of some ranges."""
    steps = np.bincount(starts, minlength=size + 1) - np.bincount(ends, minlength=size + 1)
    return steps.cumsum()[:size] > 0


def ranges(flags: Flags) -> list[tuple[int, int]]:
    """The ranges over which flags are set."""
    edges = np.flatnonzero(np.diff(flags, prepend=False, append=False)).tolist()
    return list(zip(edges[::2], edges[1::2], strict=True))
