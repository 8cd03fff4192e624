"""Exact runs of words that a query shares with stored documents, whatever their language."""

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np

from ...indexer.analysis import Analysis
from ...indexer.analysis.hashing import hash_grams
from ...indexer.building.sieve import sift
from ...indexer.kernel import Ints
from ...warehouse.schema import SIEVE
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
    """Those of each segment that may have any."""
    sifted = [(part, sift(part.segment.mapped(SIEVE, "bits"), query.terms, n)) for part in scope]
    if not any(len(left) for _, left in sifted):
        return
    _, ids, repeats = np.unique(hash_grams(query.terms, n), return_inverse=True, return_counts=True)
    by_gram, firsts = stable_order(ids), repeats.cumsum() - repeats
    found = []
    for part, left in sifted:
        if len(left := left[by_gram[firsts[ids[left]]] == left]):  # each n-gram once
            index = SuffixIndex.of_terms(part.segment, query.terms)
            grams, slots, _, positions = index.postings(left, n, part.searched)
            found.append((part, ids[left[grams]], slots, positions))
    holders = sum(np.bincount(grams, minlength=len(firsts)) for _, grams, _, _ in found)
    repeats = np.minimum(repeats, np.maximum(1, _FAN_OUT // np.maximum(1, holders)))
    for part, grams, slots, positions in found:
        rows = np.repeat(np.arange(len(grams)), repeats[grams])
        nth = np.arange(len(rows)) - np.searchsorted(rows, rows)
        yield Runs(part, slots[rows], by_gram[firsts[grams[rows]] + nth], positions[rows])
