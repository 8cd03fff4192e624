"""Exact runs of words that a query shares with stored documents, whatever their language."""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from ...core.kernel import Ints
from ...core.ngrams import ngram_ids
from ...core.searching import stable_order
from ...indexer.analysis import Analysis
from ...indexer.building.bloom import may_contain
from ...warehouse.schema import BLOOM
from ..engine.searcher import Searcher
from ..engine.suffix_index import SuffixIndex

# Rows that one n-gram may give, for a query that keeps repeating it.
_FAN_OUT = 100_000


class Runs(NamedTuple):
    """Each n-gram of the query in each document of one segment, at its first place there."""

    numbers: Ints  # of the documents
    places: Ints  # in the query
    positions: Ints  # in the document


def exact_runs(query: Analysis, searcher: Searcher, n: int) -> Iterator[Runs]:
    """Those of each segment that may have any."""
    possible = [
        may_contain(reader.segment.mapped(BLOOM, "bits"), query.terms, n)
        for reader in searcher.readers
    ]
    if not any(map(len, possible)):
        return
    (grams,) = ngram_ids([query.terms], n)
    _, ids, repeats = np.unique(grams, return_inverse=True, return_counts=True)
    by_gram, firsts = stable_order(ids), repeats.cumsum() - repeats
    found = []
    for reader, base, left in zip(searcher.readers, searcher.bases, possible, strict=False):
        if len(left := left[by_gram[firsts[ids[left]]] == left]):  # each n-gram once
            index = SuffixIndex.of_terms(reader.segment, query.terms)
            grams, slots, _, positions = index.postings(left, n, reader.searched)
            found.append((ids[left[grams]], base + slots, positions))
    holders = sum(np.bincount(grams, minlength=len(firsts)) for grams, _, _ in found)
    repeats = np.minimum(repeats, np.maximum(1, _FAN_OUT // np.maximum(1, holders)))
    for grams, numbers, positions in found:
        rows = np.repeat(np.arange(len(grams)), repeats[grams])
        nth = np.arange(len(rows)) - np.searchsorted(rows, rows)
        yield Runs(numbers[rows], by_gram[firsts[grams[rows]] + nth], positions[rows])
