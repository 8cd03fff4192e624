"""Where several sources hold the same passage, name the best and list the others with it."""

from collections.abc import Iterable
from dataclasses import dataclass, field

import numpy as np

from ..alignment import Alignment
from ..engine.documents import Source

_UNCLAIMED = -1

# The ends of edited passages are inexact, so a little more of the same text is not a new passage.
_LEAST_NEW_SHARE = 0.2
# Two essays that quote one book share its citation too, which must not make them sources.
_PEER_WEIGHT = 0.7


@dataclass(frozen=True, eq=False)
class Passage:
    source: Source
    match: Alignment
    also_in: list["Passage"] = field(default_factory=list)  # best first


def best_first(found: Iterable[Passage]) -> list[Passage]:
    def rank(passage: Passage) -> tuple[float, str, int]:
        weight = _PEER_WEIGHT if passage.source.is_peer else 1
        return -weight * passage.match.score, passage.source.name, passage.match.query_start

    return sorted(found, key=rank)


def choose(found: Iterable[Passage], query_words: int, min_words: int) -> list[Passage]:
    """The passages to report, best first. They may overlap, if each has enough of its own."""
    chosen: list[Passage] = []
    owners = np.full(query_words, _UNCLAIMED)
    listed: set[tuple[int, str]] = set()
    for passage in best_first(found):
        claims = owners[passage.match.query_start : passage.match.query_end]
        free = claims == _UNCLAIMED
        share = 0 if passage.match.kind == "verbatim" else _LEAST_NEW_SHARE
        if free.all() or free.sum() >= max(min_words, share * len(claims)):
            claims[free] = len(chosen)
            chosen.append(passage)
            continue
        # It is listed with each passage that it mostly holds, and with the one holding most of it.
        rivals, shared = np.unique(claims[~free], return_counts=True)
        for rival, words in zip(rivals.tolist(), shared.tolist(), strict=True):
            match = chosen[rival].match
            is_alike = words == shared.max() or 2 * words >= match.query_end - match.query_start
            if is_alike and (rival, passage.source.name) not in listed:
                listed.add((rival, passage.source.name))
                chosen[rival].also_in.append(passage)
    return chosen
