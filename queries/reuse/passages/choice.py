"""Where several sources hold the same passage, name the best and list the others with it."""

from collections.abc import Iterable
from dataclasses import dataclass, field

import numpy as np

from ....core.errors import UsageError
from ....warehouse.schema import POSITION_BITS
from ...engine.documents import Source
from ..alignment import Alignment
from .results import Kind

_UNCLAIMED = -1
# The ends of edited passages are inexact, so a little more of the same text is not a new passage.
_LEAST_NEW_SHARE = 0.2
# Two essays that quote one book share its citation too, which must not make them sources.
_PEER_WEIGHT = 0.7


@dataclass(frozen=True, eq=False)
class Match:
    """A row of the step `align`. Its places count words."""

    doc_id: int | None  # None for a source that is in no warehouse
    source: str
    kind: Kind
    score: float
    first_word: int
    words: int
    source_first_word: int
    source_words: int
    is_peer: bool
    is_own: bool  # the source is another submission by the query's author
    is_common: bool
    crowd: int | None  # how many documents hold it, if this source stands for them
    is_stock: bool = field(default=False, kw_only=True)  # its wording tells of no one source

    def __post_init__(self) -> None:
        for words in (self.in_query, self.in_source):
            if not 0 <= words.start < words.stop <= 2**POSITION_BITS:
                raise UsageError(f"No match runs from word {words.start} to word {words.stop}.")

    @classmethod
    def of(
        cls, found: Alignment, source: Source, is_peer: bool, is_own: bool, crowd: int | None
    ) -> "Match":
        here = found.query_start, found.query_end - found.query_start
        there = found.source_start, found.source_end - found.source_start
        named = source.doc_id, source.name
        return cls(*named, found.kind, found.score, *here, *there, is_peer, is_own, False, crowd)

    @property
    def alignment(self) -> Alignment:
        here, there = self.in_query, self.in_source
        return Alignment(here.start, here.stop, there.start, there.stop, self.kind, self.score)

    @property
    def in_query(self) -> slice:
        return slice(self.first_word, self.first_word + self.words)

    @property
    def in_source(self) -> slice:
        return slice(self.source_first_word, self.source_first_word + self.source_words)


@dataclass(frozen=True, eq=False)
class BestMatch(Match):
    also_in: list[Match]  # best first


def best_first(matches: Iterable[Match]) -> list[Match]:
    """What counts against nobody comes last, so that it hides no other source."""

    def rank(one: Match) -> tuple[bool, bool, bool, float, str, int]:
        score = one.score * (_PEER_WEIGHT if one.is_peer else 1)
        return one.is_stock, one.is_own, one.is_common, -score, one.source, one.first_word

    return sorted(matches, key=rank)


def new_words_needed(kind: Kind, words: int) -> float:
    """Of a match's words, those that no better one may have if it is to be a passage too."""
    return 0 if kind == "verbatim" else _LEAST_NEW_SHARE * words


def choose(matches: list[Match], min_words: int) -> list[BestMatch]:
    """The matches to report, best first. They may overlap, if each has enough of its own."""
    chosen: list[BestMatch] = []
    owners = np.full(max((match.in_query.stop for match in matches), default=0), _UNCLAIMED)
    listed: set[tuple[int, str]] = set()
    for match in best_first(matches):
        claims = owners[match.in_query]
        free = claims == _UNCLAIMED
        if free.all() or free.sum() >= max(min_words, new_words_needed(match.kind, match.words)):
            claims[free] = len(chosen)
            chosen.append(BestMatch(**vars(match), also_in=[]))
            continue
        # It is listed with each match that it mostly holds, and with the one holding most of it.
        rivals, shared = np.unique(claims[~free], return_counts=True)
        for rival, words in zip(rivals.tolist(), shared.tolist(), strict=True):
            is_alike = words == shared.max() or 2 * words >= chosen[rival].words
            if is_alike and (rival, match.source) not in listed:
                listed.add((rival, match.source))
                chosen[rival].also_in.append(match)
    return chosen
