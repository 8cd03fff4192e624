"""Where several sources hold the same passage, name the best and list the others with it."""

from collections.abc import Iterable
from dataclasses import dataclass, field

import numpy as np

from ..alignment import Match
from ..documents import Source

_UNCLAIMED = -1


@dataclass(frozen=True, eq=False)
class Passage:
    source: Source
    match: Match
    also_in: list["Passage"] = field(default_factory=list)  # best first


def choose(found: Iterable[Passage], query_words: int, min_words: int) -> list[Passage]:
    """The passages to report, best first. They may overlap, if each has enough of its own."""
    chosen: list[Passage] = []
    owners = np.full(query_words, _UNCLAIMED)
    for passage in sorted(
        found, key=lambda p: (-p.match.score, p.source.name, p.match.query_start)
    ):
        claims = owners[passage.match.query_start : passage.match.query_end]
        free = claims == _UNCLAIMED
        if free.sum() >= min(len(claims), max(min_words, len(claims) / 5)):
            claims[free] = len(chosen)
            chosen.append(passage)
        else:
            chosen[int(np.bincount(claims[~free]).argmax())].also_in.append(passage)
    return chosen
