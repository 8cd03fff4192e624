"""Which words of a passage were kept from its source, for showing them."""

import re
from collections import Counter
from collections.abc import Iterator
from itertools import pairwise
from typing import Literal

import numpy as np

from ....core.intervals import Span, covered, ranges
from ....core.kernel import Flags, Hashes
from ....core.ngrams import ngram_hashes
from ....indexer.analysis import Analysis
from ..alignment import Box

Edit = tuple[int, int, Literal["changed", "added"]]

# A shorter word counts only beside another kept one: alone, it is on both sides by chance.
_TELLING_LENGTH = 5
_ROW_WORDS = 40  # the fewest words of the query in a row
_ROW_SLACK = 4  # a row of the source is at most so many times as long as the query's
_LEAST_ANCHOR = 6  # words of a shared run within which a row may start
_CLAUSE_END = re.compile(r"[.!?;。]")


class WordDiff:
    """A passage and its source, cut into rows that begin alike. Each pair is (query, source).

    A long passage has most words somewhere, so outside the shared runs a word counts as kept only
    if the other side has it in the same row.
    """

    def __init__(self, query_text: str, source_text: str) -> None:
        query, source = self.texts = Analysis(query_text), Analysis(source_text)
        self.runs = list(_shared_runs(query, source))
        self.row_starts = _row_starts(query, self.runs)
        boxes = np.array(self.runs, np.int64).reshape(-1, 2, 2)
        self._kept = [covered(len(text), *boxes[:, n].T) for n, text in enumerate(self.texts)]
        for starts, ends in pairwise([(0, 0), *self.row_starts, (len(query), len(source))]):
            here, there = map(slice, starts, ends)
            self._kept[0][here] |= _kept(query, here, source.terms[there])
            self._kept[1][there] |= _kept(source, there, query.terms[here])

    def kept(self, side: int) -> list[Span]:
        """In characters."""
        return [characters(self.texts[side], *words) for words in ranges(self._kept[side])]

    def edits(self, side: int) -> list[Edit]:
        """The rest. A stretch is `added` if its neighbours are adjacent on the other side."""
        text = self.texts[side]
        here, there = (_framed(self.texts[n].terms).tolist() for n in (side, 1 - side))
        adjacent = set(pairwise(there))
        return [
            (*characters(text, a, b), "added" if (here[a], here[b + 1]) in adjacent else "changed")
            for a, b in ranges(~self._kept[side])
        ]


def characters(text: Analysis, start: int, end: int) -> tuple[int, int]:
    return int(text.starts[start]), int(text.ends[end - 1])


def _kept(text: Analysis, row: slice, other: Hashes) -> Flags:
    terms = text.terms[row]
    paired = np.isin(ngram_hashes(_framed(terms), 2), ngram_hashes(_framed(other), 2))
    telling = np.isin(terms, other) & (text.lengths[row] >= _TELLING_LENGTH)
    return np.asarray(paired[:-1] | paired[1:] | telling)


def _shared_runs(query: Analysis, source: Analysis) -> Iterator[Box]:
    """Runs of words that both have, in the query's order, made of triples that each has once."""
    here, there = (ngram_hashes(t.terms, 3).tolist() for t in (query, source))
    uses = Counter(here + there)
    places = {triple: at for at, triple in enumerate(there) if uses[triple] == 2}
    run = None
    for at, triple in enumerate(here):
        if (place := places.get(triple)) is None:
            continue
        if run and at <= run.query_end and place - at == run.source_start - run.query_start:
            run = run._replace(query_end=at + 3, source_end=place + 3)
            continue
        if run:
            yield run
        run = Box(at, at + 3, place, place + 3)
    if run:
        yield run


def _row_starts(query: Analysis, runs: list[Box]) -> list[tuple[int, int]]:
    """Words, after the first, at which both texts begin the same clause."""
    rows = [(0, 0)]
    for start, end, source_start, _ in runs:
        for word in range(start, end) if end - start >= _LEAST_ANCHOR else ():
            place = source_start + word - start
            ahead, ahead_there = word - rows[-1][0], place - rows[-1][1]
            # A sentence that was moved far would put all the rows after it out of step.
            is_level = ahead >= _ROW_WORDS and 0 < ahead_there < _ROW_SLACK * ahead
            if is_level and _CLAUSE_END.search(
                query.text, query.ends[word - 1], query.starts[word]
            ):
                rows.append((word, place))
    return rows[1:]


def _framed(terms: Hashes) -> Hashes:
    """With a zero for the start and the end, which are then neighbours like any word."""
    return np.pad(terms, 1)
