"""What a query's n-gram dictionary has in common with each document's."""

from collections.abc import Iterator

import numpy as np

from ...core.errors import UsageError
from ...core.kernel import Ints
from ...core.ngrams import ngram_ids
from ...indexer.analysis import Analysis
from ...warehouse.schema import EXTENTS, LONGEST_NGRAM
from ...warehouse.segment import Segment
from ..engine.searcher import SegmentReader
from ..engine.suffix_index import SuffixIndex, Unit
from ..measures.functions import frequency_gaps


def ngram_overlap(
    query: Analysis, scope: list[SegmentReader], unit: Unit, n: int
) -> Iterator[dict[str, object]]:
    """Per document that shares an n-gram: the sizes of both dictionaries, and of their overlap."""
    if not 1 <= n <= LONGEST_NGRAM:
        raise UsageError(f"n must be from 1 to {LONGEST_NGRAM}, not {n}.")
    (ids,) = ngram_ids([query.terms if unit == "word" else query.lengths], n)
    _, places, in_query = np.unique(ids, return_index=True, return_counts=True)
    for reader in scope:
        index = SuffixIndex.of(reader.segment, query, unit)
        grams, owners, in_source, _ = index.postings(places, n, reader.searched)
        slots, which = np.unique(owners, return_inverse=True)
        totals = np.diff(reader.segment.starts)[slots] - n
        gaps = frequency_gaps(in_query[grams] / len(ids), in_source / totals[which])
        yield {
            **reader.identify(slots),
            "in_query": np.full(len(slots), len(places)),
            "in_source": totals - _repeats(reader.segment, unit, n, slots),
            "shared": np.bincount(which, minlength=len(slots)),
            "gaps": np.bincount(which, gaps, minlength=len(slots)),
        }


def _repeats(segment: Segment, unit: Unit, n: int, slots: Ints) -> Ints:
    lists = segment.column(EXTENTS, f"{unit}_repeats")
    offsets, repeats = lists.offsets.to_numpy(), np.zeros(len(slots), np.int64)
    at = offsets[slots] + n - 1
    listed = at < offsets[slots + 1]
    repeats[listed] = lists.values.to_numpy()[at[listed]]
    return repeats
