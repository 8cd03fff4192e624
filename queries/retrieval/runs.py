"""Exact runs of words that a query shares with stored documents, whatever their language."""

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np

from ...indexer.analysis import Analysis
from ...indexer.kernel import Ints
from ...indexer.ngrams import ngram_ids
from ..corpus import Part
from .search import stable_order
from .suffixes import SuffixIndex

# Rows that one n-gram may give, for a query that keeps repeating it.
_FAN_OUT = 100_000


@dataclass(frozen=True, eq=False)
class Runs:
    """Each n-gram of the query in each document of one segment, at its first place there."""

    part: Part
    slots: Ints
    places: Ints  # in the query
    positions: Ints  # in the document


def exact_runs(query: Analysis, scope: list[Part], n: int) -> Iterator[Runs]:
    """Those of each segment that has any."""
    (ids,) = ngram_ids([query.terms], n)
    by_gram = stable_order(ids)
    _, firsts, repeats = np.unique(ids[by_gram], return_index=True, return_counts=True)
    places = by_gram[firsts]
    # Each n-gram holds a shorter one that starts on a stride. Few of those occur, so they sift.
    short = (n + 2) // 2
    stride = n - short + 1
    needed, sieve = np.unique(-(-places // stride) * stride, return_inverse=True)
    found = []
    for part in scope:
        index = SuffixIndex.of_terms(part.segment, query.terms)
        left = np.flatnonzero(np.less(*index.ranges(needed, short))[sieve])
        if len(left):
            grams, slots, _, positions = index.postings(places[left], n, part.searched)
            if len(grams):
                found.append((part, left[grams], slots, positions))
    holders = sum(np.bincount(grams, minlength=len(places)) for _, grams, _, _ in found)
    repeats = np.minimum(repeats, np.maximum(1, _FAN_OUT // np.maximum(1, holders)))
    for part, grams, slots, positions in found:
        rows = np.repeat(np.arange(len(grams)), repeats[grams])
        nth = np.arange(len(rows)) - np.searchsorted(rows, rows)
        yield Runs(part, slots[rows], by_gram[firsts[grams[rows]] + nth], positions[rows])
