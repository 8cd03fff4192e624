"""What a query's n-gram dictionary has in common with each document's."""

import numpy as np

from ...core.errors import UsageError
from ...core.kernel import Ints
from ...core.ngrams import ngram_ids
from ...indexer.analysis import Analysis
from ...warehouse.schema import EXTENTS, LONGEST_NGRAM
from ...warehouse.segment import Segment
from ..engine.searcher import Searcher
from ..engine.suffix_index import SuffixIndex, Unit
from ..measures.overlap import Overlap, frequency_gaps


def ngram_overlap(query: Analysis, searcher: Searcher, unit: Unit, n: int) -> tuple[Ints, Overlap]:
    """The numbers of the documents that share an n-gram, and what each shares."""
    if not 1 <= n <= LONGEST_NGRAM:
        raise UsageError(f"n must be from 1 to {LONGEST_NGRAM}, not {n}.")
    (ids,) = ngram_ids([query.terms if unit == "word" else query.lengths], n)
    _, places, in_query = np.unique(ids, return_index=True, return_counts=True)
    found = [np.empty((5, 0))]
    for reader, base in zip(searcher.readers, searcher.bases, strict=False):
        index = SuffixIndex.of(reader.segment, query, unit)
        grams, owners, in_source, _ = index.postings(places, n, reader.searched)
        slots, which = np.unique(owners, return_inverse=True)
        totals = np.diff(reader.segment.starts)[slots] - n
        gaps = frequency_gaps(in_query[grams] / len(ids), in_source / totals[which])
        sizes = np.full(len(slots), len(places)), totals - _repeats(reader.segment, unit, n, slots)
        shared = (np.bincount(which, weights, len(slots)) for weights in (None, gaps))
        found.append(np.array([base + slots, *sizes, *shared]))
    numbers, *overlap = np.hstack(found)
    return numbers.astype(np.int64), Overlap(*overlap)


def _repeats(segment: Segment, unit: Unit, n: int, slots: Ints) -> Ints:
    lists = segment.column(EXTENTS, f"{unit}_repeats")
    offsets, repeats = lists.offsets.to_numpy(), np.zeros(len(slots), np.int64)
    at = offsets[slots] + n - 1
    listed = at < offsets[slots + 1]
    repeats[listed] = lists.values.to_numpy()[at[listed]]
    return repeats
