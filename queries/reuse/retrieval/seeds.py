"""Seeds: the places at which a query and stored documents are worth aligning.

They are exact runs, chains of rare phrases, and the leaders of the crowds that hold a passage.
"""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from math import log
from typing import NamedTuple

import numpy as np

from ....core.kernel import Flags, Ints
from ...engine.documents import Source, StoredDocument
from ...engine.reader import LAST
from ...engine.searcher import Searcher
from .crowds import SETTINGS as CROWD
from .crowds import Crowd, LedCrowd, crowds_in, words_of
from .phrases import Chains, chained, telling_phrases
from .runs import Runs
from .shingles import shingle_chains


@dataclass(frozen=True)
class SeedSettings:
    small_search: int = 50_000  # words on both sides of all pairs, up to which all are aligned
    # The more pairs of words a search has, the heavier the chains that chance makes.
    free_pairs: float = 1e6  # pairs of words, up to which every chain is followed
    growth: float = 1.0  # weight that a chain needs for each factor e beyond those
    longest_run: int = 25  # words; a longer passage is seeded by its runs of this length
    leaders: int = 3  # documents to which a phrase leads, if a crowd has it


SETTINGS = SeedSettings()


class Seed(NamedTuple):
    """A stretch of the query and one of a source, in words."""

    query_start: int
    query_end: int
    source_start: int
    source_end: int
    crowd: int | None = None  # how many documents hold it, if this one stands for them
    is_slight: bool = False  # it shows a piece of a mosaic or stock wording, and leads no further


class CandidateSeeds(NamedTuple):
    by_number: dict[int, list[Seed] | None]  # None: the whole document is to be compared
    crowds: list[Crowd] | None = None


class Seeder:
    """For a query that is held against every document of a searcher."""

    growth = SETTINGS.growth

    def __init__(self, searcher: Searcher) -> None:
        self.searcher = searcher

    def seeds(
        self,
        query: Source,
        skipped: Flags,
        min_words: int,
        noisy: bool,
        has_crowds: bool = True,
    ) -> CandidateSeeds:
        searcher, rank = self.searcher, self.rank(query)
        if len(query) < min_words:
            return CandidateSeeds({})
        is_small = searcher.words + len(query) * searcher.documents <= SETTINGS.small_search
        if is_small and not (has_crowds and searcher.documents > CROWD.documents):
            return CandidateSeeds(dict.fromkeys(self.numbers_below(rank).tolist()))
        runs = self.runs(query, min_words, skipped)
        led = crowds_in(runs, skipped, rank, self.own_work(query)) if has_crowds else []
        if is_small and not led:
            return CandidateSeeds(dict.fromkeys(self.numbers_below(rank).tolist()))
        crowds = [one.crowd for one in led]
        crowded, found = words_of(len(query), crowds), defaultdict[int, list[Seed]](list)
        chains = self.chains(
            query, skipped | crowded, noisy, SETTINGS.leaders if has_crowds else LAST
        )
        for number, box in zip(chains.numbers.tolist(), chains.boxes.tolist(), strict=True):
            found[number].append(Seed(*box))
        for number, here, there in runs.outside(crowded).starts(rank).tolist():
            found[number].append(Seed(here, here + runs.n, there, there + runs.n))
        is_most = 2 * np.count_nonzero(crowded) >= np.count_nonzero(~skipped)
        for crowd, leaders, _ in led if is_most else filter(self.is_followed, led):
            for number, here, there in leaders.tolist():
                found[number].append(
                    Seed(here, here + runs.n, there, there + runs.n, crowd.documents)
                )
        return CandidateSeeds(dict(found), crowds)

    def runs(self, query: Source, min_words: int, skipped: Flags) -> Runs:
        n = query.ruler.fewest(min(min_words, SETTINGS.longest_run))
        return Runs.of(self.searcher, query.terms, n).outside(skipped)

    def chains(
        self, query: Source, skipped: Flags, noisy: bool, most: int, stride: int = 1
    ) -> Chains:
        """Those that are heavier than chance makes them in a search of this size.

        A phrase that a crowd has leads to `most` of them, those with the least `doc_id`s.
        """
        searcher, rank = self.searcher, self.rank(query)
        languages = self.languages(query)
        own = languages.index(query.language) if isinstance(query, StoredDocument) else None
        weighed = telling_phrases(query, searcher, languages, skipped, own, stride)
        is_crowded = weighed.counts > max(most, CROWD.documents)
        hits = weighed.hits(searcher, np.where(is_crowded, most, weighed.counts), rank)
        if len(searcher.readers) > 1 and is_crowded.any():
            is_kept = ~is_crowded[hits[:, 0]]
            phrases, numbers, _ = hits[~is_kept].T
            is_kept[~is_kept] = of_first_holders(phrases, searcher.doc_ids[numbers], most)
            hits = hits[is_kept]
        found = chained(weighed, hits)
        if noisy:
            text = query.analysis if isinstance(query, StoredDocument) else query
            shingles = shingle_chains(text, searcher, skipped)
            shingles = shingles.only(np.isin(shingles.numbers, self.numbers_below(rank)))
            found = Chains._make(np.concatenate(both) for both in zip(found, shingles, strict=True))
        pairs = max(1, len(query) * searcher.words / SETTINGS.free_pairs)
        return found.only(found.weights >= self.growth * log(pairs))

    def rank(self, query: Source) -> int:
        """It is held against the documents of a lower one."""
        return LAST

    def numbers_below(self, rank: int) -> Ints:
        return self.searcher.numbers

    def languages(self, query: Source) -> tuple[str, ...]:
        """Those in which it is read."""
        return self.searcher.languages

    def own_work(self, query: Source) -> Sequence[int]:
        """A stranger could tell whose a submission is by trying names, but not a peer's."""
        searcher = self.searcher
        may_tell = query.is_trusted or not searcher.sides[0].documents
        return searcher.ids_by(query.byline) if query.author and may_tell else ()

    def is_followed(self, led: LedCrowd) -> bool:
        return True


def of_first_holders(keys: Ints, doc_ids: Ints, most: int) -> Flags:
    """The rows whose document is among the `most` least of those with its key."""
    is_kept = np.bincount(keys)[keys] <= most
    rows = np.flatnonzero(~is_kept)
    rows = rows[np.lexsort((doc_ids[rows], keys[rows]))]
    holders = np.cumsum(np.diff(doc_ids[rows], prepend=-1) != 0)
    is_kept[rows] = holders - holders[keys[rows].searchsorted(keys[rows])] < most
    return is_kept
