"""Which stored documents are worth aligning with a query, and where in them to look."""

from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass

from ...indexer.analysis import Analysis
from ...indexer.kernel import Flags
from ..alignment import Box
from ..corpus import Part
from ..documents import StoredDocument
from ..retrieval.phrases import phrase_chains
from ..retrieval.runs import exact_runs


@dataclass(frozen=True)
class CandidateSettings:
    least_weight: float = 10  # of a chain, beyond chance


SETTINGS = CandidateSettings()


def candidates(
    query: Analysis, scope: list[Part], skipped: Flags, min_words: int
) -> Iterator[tuple[StoredDocument, list[Box]]]:
    hints: dict[tuple[Part, int], list[Box]] = defaultdict(list)
    for chains in phrase_chains(query, scope, skipped):
        heavy = chains.weights >= SETTINGS.least_weight
        for slot, box in zip(
            chains.slots[heavy].tolist(), chains.boxes[heavy].tolist(), strict=True
        ):
            hints[chains.part, slot].append(Box(*box))
    for runs in exact_runs(query, scope, min_words):
        for slot, place, position in zip(
            runs.slots.tolist(), runs.places.tolist(), runs.positions.tolist(), strict=True
        ):
            hints[runs.part, slot].append(
                Box(place, place + min_words, position, position + min_words)
            )
    for (part, slot), boxes in hints.items():
        yield StoredDocument(part.segment, slot), boxes
