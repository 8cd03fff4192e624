"""Seeds for stored documents, each held against the others.

Each pair is left to one of its two documents, so documents can be taken in any order, anywhere.
"""

from collections.abc import Sequence
from dataclasses import replace
from functools import cached_property
from itertools import compress

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from ....core.kernel import Flags, Ints
from ...engine.documents import Source
from ...engine.reader import LAST, SegmentReader
from ...engine.searcher import Ids, Searcher
from .crowds import LedCrowd
from .repeats import Repeats
from .runs import Runs, clear_of
from .seeds import SETTINGS, Seeder

_FIRST = -1  # the rank of a document that leaves all its pairs to the others
_TIER_BITS = 8
# Twice that of a check, since the number of documents grows on both sides.
_GROWTH = 2 * SETTINGS.growth
_FILTERED = 0.1  # the share of the words in `among`, from which a pass over all of them pays


class SelfJoin(Seeder):
    """Of each document in `among` with each other one in `against`, by runs of `min_words`."""

    def __init__(
        self, searcher: Searcher, among: Ids, against: Ids, min_words: int, growth: float = _GROWTH
    ) -> None:
        self.among, self.against = searcher.narrowed(among), searcher.narrowed(against)
        searcher = searcher.of_either(among, against)
        counts = searcher.column("language").value_counts().to_pylist()
        counts.sort(key=lambda one: (-one["counts"], one["values"]))
        self._languages = [str(one["values"]) for one in counts]
        self._least = np.full(len(counts), LAST)  # by language, the least rank of a document in it
        ranked = (replace(one, ranks=self._ranks(one), made={}) for one in searcher.readers)
        super().__init__(searcher.with_readers(ranked))
        self.growth, self._repeats = growth, None
        if self.among.words >= _FILTERED * searcher.words:
            self._repeats = Repeats.of(searcher, min(min_words, SETTINGS.longest_run))

    def runs(self, query: Source, min_words: int, skipped: Flags) -> Runs:
        if not (repeats := self._repeats):
            return super().runs(query, min_words, skipped)
        possible = repeats.starts_in(query.terms) & clear_of(skipped, repeats.n)
        if (n := query.ruler.fewest(repeats.n)) > repeats.n:
            possible &= clear_of(skipped, n) & (np.arange(len(query)) + n <= len(query))
        return Runs.of(self.searcher, query.terms, n, possible)

    def rank(self, query: Source) -> int:
        return int(self._every_rank[self.searcher.number(query.doc_id)])

    def numbers_below(self, rank: int) -> Ints:
        return np.flatnonzero(self._every_rank < rank)

    def languages(self, query: Source) -> tuple[str, ...]:
        others = compress(self._languages, self._least < self.rank(query))
        return tuple(sorted({query.language, *others}))

    def own_work(self, query: Source) -> Sequence[int]:
        return ()

    def is_followed(self, led: LedCrowd) -> bool:
        """Each reprint is named. Of a licence's holders in one list, two stand for all."""
        is_one_list = self.among.documents == self.against.documents == self.searcher.documents
        return led.crowd.is_reprint or led.before == 1 or not is_one_list

    def is_mutual(self, one: Source, other: Source) -> bool:
        """Whether both are in both lists."""
        return all(_FIRST < self.rank(document) < LAST for document in (one, other))

    @cached_property
    def _every_rank(self) -> Ints:
        return np.concatenate([reader.ranked for reader in self.searcher.readers])

    def _ranks(self, reader: SegmentReader) -> Ints:
        """Rarer languages come later, so that most documents are read in their own alone."""
        tiers = np.zeros(len(reader.searched), np.int64)
        tiers[reader.searched] = pc.index_in(reader.column("language"), pa.array(self._languages))
        order = tiers << 64 - _TIER_BITS - 1 | reader.segment.doc_ids >> _TIER_BITS
        among, against = (
            next((r.searched for r in side.readers if r.segment is reader.segment), False)
            for side in (self.among, self.against)
        )
        ranks = np.where(against, np.where(among, order, _FIRST), LAST)
        np.minimum.at(self._least, tiers, ranks)
        return ranks
