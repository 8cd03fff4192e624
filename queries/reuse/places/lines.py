"""Cut a query into the sentences or lines that `parallels` looks for."""

import re
from collections.abc import Iterator
from itertools import pairwise

import numpy as np

from ....core.errors import one_of
from ....core.kernel import Ints
from ....indexer.analysis.text import sentence_starts
from ...engine.documents import GivenDocument
from .settings import SETTINGS

UNITS = ("auto", "sentence", "line")

_LINE_END = re.compile(r"[\n\r]")
_PAUSE = re.compile(r"[,;:.!?·،؛，、；：。]")
# A line that ends in a mark is a verse. One that does not may be a hard wrap.
_VERSE_END = re.compile(_PAUSE.pattern + r"""[ \t"'’”»)\]]{0,8}[\n\r]""")


def cut(query: GivenDocument, unit: str) -> Ints:
    """A row for each: its first word, and the one past its last."""
    one_of("unit", unit, UNITS)
    opens = np.zeros(len(query) + 1, np.bool_)
    opens[[0, -1]] = True
    if unit != "line":
        opens[sentence_starts(query, query.language)] = True
    if unit != "sentence":
        opens[_words_after(query, _LINE_END if unit == "line" else _VERSE_END)] = True
    breaks = np.zeros(len(opens), np.int64)
    breaks[_words_after(query, _LINE_END)] = 1
    breaks[_words_after(query, _PAUSE)] = 2
    units = pairwise(np.flatnonzero(opens).tolist())
    parts = [part for first, stop in units for part in _shortened(first, stop, breaks)]
    return np.array(parts, np.int64).reshape(-1, 2)


def _words_after(query: GivenDocument, mark: re.Pattern[str]) -> Ints:
    ends = np.array([found.end() for found in mark.finditer(query.text)], query.starts.dtype)
    return query.starts.searchsorted(ends)


def _shortened(first: int, stop: int, breaks: Ints) -> Iterator[tuple[int, int]]:
    """One that is too long is cut at its best breaks."""
    while stop - first > SETTINGS.longest_line:
        least = SETTINGS.longest_line // 4
        last = min(first + SETTINGS.longest_line, stop - least)
        at = last - int(breaks[last : first + least : -1].argmax())
        yield first, at
        first = at
    yield first, stop
