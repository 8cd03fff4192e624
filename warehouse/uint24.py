"""Positions in three bytes each, where the segment is small enough for that, as nearly all are."""

from typing import Any

import numpy as np
from numpy.typing import NDArray


def narrowed(positions: NDArray[Any], tokens: int) -> NDArray[np.uint32]:
    """The positions end to end, as a column to store."""
    width, given = _width(tokens), positions.astype("<u4", copy=False).view(np.uint8)
    column = np.zeros(len(positions) * width // 4 + 2, "<u4")  # the last is read as four bytes too
    for byte in range(width):
        column.view(np.uint8)[byte::width][: len(positions)] = given[byte::4]
    return column


def widened(column: NDArray[np.uint32], count: int, tokens: int) -> tuple[NDArray[np.uint32], int]:
    """The positions in place, each with the start of the next; and a mask to take that off."""
    width = _width(tokens)
    return np.ndarray(count, "<u4", column.data, strides=(width,)), 256**width - 1


def _width(tokens: int) -> int:
    return 3 if tokens <= 2**24 else 4
