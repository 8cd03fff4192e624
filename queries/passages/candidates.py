"""Which stored documents are worth aligning with a query, and where in them to look."""

from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass
from math import log

import numpy as np

from ...indexer.analysis import Analysis
from ...indexer.kernel import Flags, Ints
from ..alignment import Box
from ..corpus import Part
from ..documents import StoredDocument
from ..retrieval.phrases import phrase_chains
from ..retrieval.runs import exact_runs

Hints = tuple[Part, Ints, Ints]  # a segment, slots in it, and a box for each


@dataclass(frozen=True)
class CandidateSettings:
    small_search: int = 50_000  # words on both sides of all pairs, up to which all are aligned
    # The more pairs of words a search has, the heavier the chains that chance makes.
    free_pairs: float = 1e6  # pairs of words, up to which every chain is followed
    growth: float = 1.0  # weight that a chain needs for each factor e beyond those
    grain: int = 128  # words; exact runs this close in both texts make one hint


SETTINGS = CandidateSettings()


def candidates(
    query: Analysis, scope: list[Part], skipped: Flags, min_words: int
) -> Iterator[tuple[StoredDocument, list[Box] | None]]:
    """Each source with its hints, or with None where the whole of it is to be compared."""
    if len(query) < min_words:
        return
    words = sum(part.words for part in scope)
    if words + len(query) * sum(part.documents for part in scope) <= SETTINGS.small_search:
        for part in scope:
            for slot in np.flatnonzero(part.searched).tolist():
                yield StoredDocument(part.segment, slot), None
        return

    least_weight = SETTINGS.growth * log(max(1, len(query) * words / SETTINGS.free_pairs))
    hints: dict[tuple[Part, int], list[Box]] = defaultdict(list)
    for part, slots, boxes in (
        *_chain_hints(query, scope, skipped, least_weight),
        *_run_hints(query, scope, skipped, min_words),
    ):
        for slot, box in zip(slots.tolist(), boxes.tolist(), strict=True):
            hints[part, slot].append(Box(*box))
    for (part, slot), found in hints.items():
        yield StoredDocument(part.segment, slot), found


def _chain_hints(
    query: Analysis, scope: list[Part], skipped: Flags, least_weight: float
) -> Iterator[Hints]:
    for chains in phrase_chains(query, scope, skipped):
        heavy = chains.weights >= least_weight
        yield chains.part, chains.slots[heavy], chains.boxes[heavy]


def _run_hints(query: Analysis, scope: list[Part], skipped: Flags, words: int) -> Iterator[Hints]:
    for runs in exact_runs(query, scope, words):
        rows = np.column_stack([runs.slots, runs.places, runs.positions])[~skipped[runs.places]]
        _, firsts = np.unique(
            rows // (1, SETTINGS.grain, SETTINGS.grain), return_index=True, axis=0
        )
        slots, places, positions = rows[firsts].T
        boxes = np.column_stack([places, places + words, positions, positions + words])
        yield runs.part, slots, boxes
