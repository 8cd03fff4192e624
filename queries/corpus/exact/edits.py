"""The edits that turn one text into another, word by word.

As in a patience diff, what each text has once anchors the rest, so that books cost no square.
"""

from bisect import bisect_left
from collections.abc import Iterator
from difflib import SequenceMatcher
from typing import Literal, NamedTuple

import numpy as np

from ....core.hashing import postings
from ....core.kernel import Hashes
from ....core.ngrams import ngram_hashes
from ....indexer.analysis import Analysis

_SMALL = 40_000  # pairs of words, up to which difflib is quick
_ANCHORS = (3, 1, 8, 32)  # words; the longer ones are for texts with few distinct words
_DEEPEST = 30

Run = tuple[int, int, int]  # its first word in a and in b, and its words


class Edit(NamedTuple):
    op: Literal["equal", "replace", "delete", "insert"]
    a_text: str
    b_text: str
    a_start: int
    a_end: int
    b_start: int
    b_end: int


def edits(a: Analysis, b: Analysis) -> Iterator[Edit]:
    runs: list[Run] = []
    for here, there, size in _equal_runs(a.terms, b.terms, 0, 0, _DEEPEST):
        if runs and here - runs[-1][0] == there - runs[-1][1] == runs[-1][2]:
            here, there, before = runs.pop()
            size += before
        if size:
            runs.append((here, there, size))
    i = j = 0
    for here, there, size in [*runs, (len(a), len(b), 0)]:
        if (i, j) != (here, there):
            op = "insert" if i == here else "delete" if j == there else "replace"
            yield _edit(op, _cut(a, i, here), _cut(b, j, there))
        i, j = here + size, there + size
        if size:
            yield _edit("equal", _cut(a, here, i), _cut(b, there, j))


def _equal_runs(a: Hashes, b: Hashes, i: int, j: int, depth: int) -> Iterator[Run]:
    """`i` and `j` are where these stretches start."""
    shorter = min(len(a), len(b))
    head = int(np.append(a[:shorter] != b[:shorter], True).argmax())
    yield i, j, head
    a, b, i, j = a[head:], b[head:], i + head, j + head
    tail = int(np.append(a[::-1][: shorter - head] != b[::-1][: shorter - head], True).argmax())
    a, b = a[: len(a) - tail], b[: len(b) - tail]
    if len(a) * len(b) <= _SMALL:
        blocks = SequenceMatcher(None, a.tolist(), b.tolist(), False).get_matching_blocks()
        yield from ((i + here, j + there, size) for here, there, size in blocks)
    elif depth and (anchors := next(filter(None, (_anchors(a, b, n) for n in _ANCHORS)), None)):
        x = y = 0
        for here, there in [*anchors, (len(a), len(b))]:
            if x < here and y < there:
                yield from _equal_runs(a[x:here], b[y:there], i + x, j + y, depth - 1)
            yield i + here, j + there, int(here < len(a))
            x, y = here + 1, there + 1
    yield i + len(a), j + len(b), tail


def _anchors(a: Hashes, b: Hashes, n: int) -> list[tuple[int, int]]:
    """The longest rising sequence of the n-grams that each has once."""
    found = postings(ngram_hashes(a, n), ngram_hashes(b, n))
    words = np.flatnonzero((found.in_query == 1) & (found.in_source == 1))
    places = found.places[found.first[words]].tolist()
    tops, lasts, before = list[int](), list[int](), []
    for at, place in enumerate(places):
        pile = bisect_left(tops, place)
        before.append(lasts[pile - 1] if pile else -1)
        tops[pile : pile + 1], lasts[pile : pile + 1] = [place], [at]
    rising, at = [], lasts[-1] if lasts else -1
    while at >= 0:
        rising.append((int(words[at]), places[at]))
        at = before[at]
    return rising[::-1]


def _cut(text: Analysis, first: int, stop: int) -> tuple[str, int, int]:
    end = int(text.ends[stop - 1]) if stop else 0
    start = int(text.starts[first]) if first < stop else end
    return text.text[start:end], start, end


def _edit(op: str, a: tuple[str, int, int], b: tuple[str, int, int]) -> Edit:
    return Edit._make((op, a[0], b[0], *a[1:], *b[1:]))
