"""The readers that one machine holds, as tables by which a kernel reads them all in one call.

A call from Python for each segment would cost many times what the kernel does there.
"""

from collections.abc import Callable, Hashable, Iterable, Mapping
from typing import Any

import numpy as np
from numpy.typing import NDArray

from ...core.kernel import Ints
from ...core.packed import Packed
from .reader import SegmentReader

Row = tuple[int | NDArray[Any] | Packed, ...]
Rows = Callable[..., Iterable[Row]]


class LocalReaders:
    def __init__(self, readers: Mapping[int, SegmentReader]) -> None:
        """By their places in the searcher, in ascending order."""
        self.readers = readers
        self._tables: dict[Hashable, tuple[Ints, object]] = {}

    def table(self, rows: Rows, *arguments: Hashable) -> Ints:
        """`rows(reader, *arguments)` of each, after its place.

        An array stands as its address, and packed numbers as what `packed_at` takes.
        """
        if (key := (rows, *arguments)) not in self._tables:
            made = {at: one.kept(_addressed, *key) for at, one in self.readers.items()}
            table = [(at, *row) for at, (some, _) in made.items() for row in some]
            # The arrays are kept beside the table, so that its addresses stay good. Another
            # thread may be reading by one that it made meanwhile, which must not be replaced.
            self._tables.setdefault(key, (np.array(table or np.empty((0, 1)), np.int64), made))
        return self._tables[key][0]


def _addressed(
    reader: SegmentReader, rows: Rows, *arguments: Hashable
) -> tuple[list[list[int]], list[Row]]:
    given = list(rows(reader, *arguments))
    return [[number for value in row for number in _numbers(value)] for row in given], given


def _numbers(value: int | NDArray[Any] | Packed) -> tuple[int, ...]:
    if isinstance(value, Packed):
        return value.address, value.width, value.size
    if not isinstance(value, np.ndarray):
        return (value,)
    if not value.flags.c_contiguous:
        raise ValueError("a kernel cannot read this array by its address")
    return (value.ctypes.data,)
