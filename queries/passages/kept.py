"""Which words of a passage were kept from its source, for showing them."""

from collections import Counter
from collections.abc import Iterator
from itertools import pairwise
from typing import Literal

import numpy as np

from ...indexer.analysis import Analysis
from ...indexer.analysis.hashing import hash_pairs
from ...indexer.kernel import Flags, Hashes
from ..alignment import Box
from .leave_out import covered, stretches

Stretches = list[tuple[int, int]]
Edit = tuple[int, int, Literal["changed", "added"]]

# A shorter word counts only beside another kept one: alone, it is on both sides by chance.
_TELLING_LENGTH = 5


def kept_stretches(query_text: str, source_text: str) -> tuple[Stretches, Stretches]:
    query, source = Analysis(query_text), Analysis(source_text)
    in_query, in_source = (
        [_characters(text, *words) for words in stretches(_kept(text, other))]
        for text, other in ((query, source), (source, query))
    )
    return in_query, in_source


def edits(text: Analysis, other: Analysis) -> list[Edit]:
    """The stretches of characters that were not kept.

    One is `added` if the other text has nothing in its place: its neighbours are adjacent there.
    """
    # Zero stands for the start and the end of a text.
    here, there = ([0, *side.terms.tolist(), 0] for side in (text, other))
    adjacent = set(pairwise(there))
    return [
        (*_characters(text, a, b), "added" if (here[a], here[b + 1]) in adjacent else "changed")
        for a, b in stretches(~_kept(text, other))
    ]


def shared_runs(query: Analysis, source: Analysis) -> Iterator[Box]:
    """Runs of words that both have, in the query's order, made of triples that each has once."""
    here, there = _triples(query), _triples(source)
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


def _kept(text: Analysis, other: Analysis) -> Flags:
    paired = np.flatnonzero(np.isin(_pairs(text), _pairs(other)))
    telling = np.isin(text.terms, other.terms) & (text.lengths >= _TELLING_LENGTH)
    return covered(len(text), paired, paired + 2) | telling


def _pairs(text: Analysis) -> Hashes:
    return hash_pairs(text.terms[:-1], text.terms[1:])


def _triples(text: Analysis) -> list[int]:
    return list(hash_pairs(_pairs(text)[:-1], text.terms[2:]).tolist())


def _characters(text: Analysis, start: int, end: int) -> tuple[int, int]:
    return int(text.starts[start]), int(text.ends[end - 1])
