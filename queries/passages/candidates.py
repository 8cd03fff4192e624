"""Which stored documents are worth aligning with a query, and where in them to look."""

from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass
from math import log

import numpy as np

from ...core.kernel import Flags, Ints
from ...indexer.analysis import Analysis
from ..alignment import Box
from ..engine.documents import StoredDocument
from ..engine.searcher import SegmentReader, first_numbers, numbered
from ..retrieval.phrases import phrase_chains
from ..retrieval.runs import exact_runs


@dataclass(frozen=True)
class CandidateSettings:
    small_search: int = 50_000  # words on both sides of all pairs, up to which all are aligned
    # The more pairs of words a search has, the heavier the chains that chance makes.
    free_pairs: float = 1e6  # pairs of words, up to which every chain is followed
    growth: float = 1.0  # weight that a chain needs for each factor e beyond those
    grain: int = 128  # words; exact runs this close in both texts make one hint


SETTINGS = CandidateSettings()


def candidates(
    query: Analysis, scope: list[SegmentReader], skipped: Flags, min_words: int
) -> Iterator[tuple[StoredDocument, list[Box] | None]]:
    """Each source with its hints, or with None where the whole of it is to be compared."""
    if len(query) < min_words:
        return
    words = sum(reader.words for reader in scope)
    if words + len(query) * sum(reader.documents for reader in scope) <= SETTINGS.small_search:
        for reader in scope:
            for slot in np.flatnonzero(reader.searched).tolist():
                yield StoredDocument(reader.segment, slot), None
        return

    least_weight = SETTINGS.growth * log(max(1, len(query) * words / SETTINGS.free_pairs))
    chains = phrase_chains(query, scope, skipped)
    heavy = chains.weights >= least_weight
    found = [(chains.numbers[heavy], chains.boxes[heavy])]
    found += _run_hints(query, scope, skipped, min_words)
    hints: dict[int, list[Box]] = defaultdict(list)
    for numbers, boxes in found:
        for number, box in zip(numbers.tolist(), boxes.tolist(), strict=True):
            hints[number].append(Box(*box))
    yield from zip(numbered(scope, hints), hints.values(), strict=True)


def _run_hints(
    query: Analysis, scope: list[SegmentReader], skipped: Flags, words: int
) -> Iterator[tuple[Ints, Ints]]:
    """The numbers of documents, and a box for each."""
    firsts = dict(zip(scope, first_numbers(scope), strict=False))
    for runs in exact_runs(query, scope, words):
        rows = np.column_stack([runs.slots, runs.places, runs.positions])[~skipped[runs.places]]
        _, distinct = np.unique(
            rows // (1, SETTINGS.grain, SETTINGS.grain), return_index=True, axis=0
        )
        slots, places, positions = rows[distinct].T
        boxes = np.column_stack([places, places + words, positions, positions + words])
        yield firsts[runs.reader] + slots, boxes
