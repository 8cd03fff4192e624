"""Join the index with itself: for a stored document, the others that may share a passage with it.

Each pair is left to one of its two documents, so documents can be taken in any order, anywhere.
"""

from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cache, cached_property
from itertools import compress
from math import log

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from ...core.kernel import Flags, Ints, checked_kernel
from ...core.searching import slot_at
from ...indexer.building.bloom import may_contain
from ...warehouse.schema import BLOOM, SUFFIXES, TOKENS
from ...warehouse.segment import Segment
from ..alignment import Box
from ..engine.documents import Source, StoredDocument
from ..engine.searcher import Ids, Searcher, SegmentReader
from ..engine.suffix_index import SuffixIndex
from .phrases import Chains, chained, query_phrases, telling_phrases
from .probes import PhraseIndex
from .shingles import shingle_chains

Hints = dict[int, list[Box]]  # by `doc_id`

_ALWAYS, _NEVER = -1, 2**63 - 1
LAST = _NEVER  # the rank of a document that takes all its pairs itself
_EVERY = 2**30
_TIER_BITS = 8


@dataclass(frozen=True)
class JoinSettings:
    free_pairs: float = 1e6  # of words, up to which every chain is followed
    # Weight that a chain needs for each factor e beyond those. It is twice that of a check,
    # since the number of documents grows on both sides.
    growth: float = 2.0
    grain: int = 256  # words of a long run for each hint
    fan_out: int = 100_000  # occurrences that are looked at, of an n-gram that the query repeats


SETTINGS = JoinSettings()


class SelfJoin:
    """Of each document in `among` with each other one in `against`."""

    def __init__(
        self, searcher: Searcher, among: Ids, against: Ids, growth: float = SETTINGS.growth
    ) -> None:
        self._given, self._growth = (searcher, among, against, growth), growth
        self.among, self.against = searcher.narrowed(among), searcher.narrowed(against)
        is_whole = searcher.documents in (self.among.documents, self.against.documents)
        self.searcher = searcher if is_whole else searcher.narrowed([*among, *against])
        counts = self.searcher.column("language").value_counts().to_pylist()
        counts.sort(key=lambda one: (-one["counts"], one["values"]))
        self._languages = [str(one["values"]) for one in counts]
        # By language, the least rank of a document in it.
        self._least = np.full(len(counts), _NEVER)
        self._ranks = [self._ranked(reader) for reader in self.searcher.readers]
        self._indexes = cache(self._indexes_in)
        self._repeated: dict[tuple[Segment, int], Flags] = {}

    def __reduce__(self) -> tuple[object, ...]:
        return SelfJoin, self._given

    def rank(self, document: StoredDocument) -> int:
        """It has the pairs with the documents of a lower rank."""
        at = [reader.segment for reader in self.searcher.readers].index(document.segment)
        return int(self._ranks[at][document.slot])

    def partners(self, rank: int) -> list[int]:
        return sorted(self.searcher.doc_ids[self._every_rank < rank].tolist())

    def is_mutual(self, one: StoredDocument, other: StoredDocument) -> bool:
        """Whether both are in both lists."""
        return all(_ALWAYS < self.rank(document) < _NEVER for document in (one, other))

    def chains(self, query: Source, rank: int, skipped: Flags, most: int = _EVERY) -> Chains:
        """A phrase leads to `most` documents, those with the least `doc_id`s."""
        searcher = self.searcher
        languages = tuple(sorted({query.language, *compress(self._languages, self._least < rank)}))
        own = languages.index(query.language) if query.doc_id is not None else None
        indexes = self._indexes(languages)
        weighed = telling_phrases(*query_phrases(query, languages, skipped), indexes, own)
        parts = [
            index.first_hits(weighed.phrases, weighed.quotas, first, ranks, rank, most)
            for index, first, ranks in zip(indexes, searcher.bases, self._ranks, strict=False)
        ]
        hits = np.concatenate(parts)
        if most < _EVERY and len(parts) > 1:
            hits = hits[_of_first_holders(hits[:, 0], searcher.doc_ids[hits[:, 1]], most)]
        return self._heavy(chained(weighed, hits), len(query))

    def shingle_chains(self, query: StoredDocument, rank: int, skipped: Flags) -> Chains:
        found = self._heavy(shingle_chains(query.analysis, self.searcher, skipped), len(query))
        return found.only(self._every_rank[found.numbers] < rank)

    def runs(
        self, query: Source, rank: int, skipped: Flags, n: int, most: int = _EVERY
    ) -> tuple[Ints, Ints]:
        """Where n words in a row are shared: the documents' numbers, and a box for each."""
        barriers = np.append(0, skipped.cumsum())
        found: list[Ints] = [np.empty((0, 3), np.int64)]
        for at, index, places in self.shared_places(query, n):
            is_open = barriers[places + n] == barriers[places]
            rows = _run_starts(
                index.segment.mapped(TOKENS, "token"),
                index.symbol_of,
                index.order,
                index.query,
                skipped,
                places[is_open],
                *index.ranges(places[is_open], n),
                index.segment.starts,
                self._ranks[at],
                rank,
                SETTINGS.grain,
                SETTINGS.fan_out,
            )
            rows[:, 0] += self.searcher.bases[at]
            found.append(rows)
        rows = np.concatenate(found)
        if most < _EVERY:
            rows = rows[_of_first_holders(rows[:, 1], self.searcher.doc_ids[rows[:, 0]], most)]
        return rows[:, 0], rows[:, [1, 1, 2, 2]] + (0, n, 0, n)

    def hints(self, *found: tuple[Ints, Ints]) -> Hints:
        hints: Hints = defaultdict(list)
        for numbers, boxes in found:
            for one, box in zip(
                self.searcher.doc_ids[numbers].tolist(), boxes.tolist(), strict=True
            ):
                hints[one].append(Box(*box))
        return dict(sorted(hints.items()))

    def shared_places(self, query: Source, n: int) -> Iterator[tuple[int, SuffixIndex, Ints]]:
        """By a reader's place, the query's n-grams that may stand elsewhere in its segment."""
        for at, reader in enumerate(self.searcher.readers):
            segment = reader.segment
            places: Ints
            if isinstance(query, StoredDocument) and query.segment is segment:
                places = self._repeats_in(segment, n)[query.first :][: len(query)].nonzero()[0]
            else:
                places = may_contain(segment.mapped(BLOOM, "bits"), query.terms, n)
            if len(places):
                yield at, SuffixIndex.of_terms(segment, query.terms), places

    def _heavy(self, found: Chains, words: int) -> Chains:
        pairs = max(1, words * self.searcher.words / SETTINGS.free_pairs)
        return found.only(found.weights >= self._growth * log(pairs))

    @cached_property
    def _every_rank(self) -> Ints:
        return np.concatenate(self._ranks)

    def _indexes_in(self, languages: tuple[str, ...]) -> list[PhraseIndex]:
        return [PhraseIndex(reader, languages) for reader in self.searcher.readers]

    def _repeats_in(self, segment: Segment, n: int) -> Flags:
        """By token, whether the segment has its n-gram twice. One pass over the LCP array tells."""
        if (segment, n) not in self._repeated:
            ranks = np.flatnonzero(np.array(segment.read(SUFFIXES, ["lcp"])["lcp"]) >= n)
            order, flags = segment.mapped(SUFFIXES, "position"), np.zeros(segment.starts[-1], bool)
            flags[order[ranks]] = flags[order[ranks - 1]] = True
            self._repeated[segment, n] = flags
        return self._repeated[segment, n]

    def _ranked(self, reader: SegmentReader) -> Ints:
        """Rarer languages come later, so that most documents are read in their own alone."""
        tiers = np.zeros(len(reader.searched), np.int64)
        tiers[reader.searched] = pc.index_in(reader.column("language"), pa.array(self._languages))
        order = tiers << 64 - _TIER_BITS - 1 | reader.segment.doc_ids >> _TIER_BITS
        among, against = (
            next((r.searched for r in side.readers if r.segment is reader.segment), False)
            for side in (self.among, self.against)
        )
        ranks = np.where(against, np.where(among, order, _ALWAYS), _NEVER)
        np.minimum.at(self._least, tiers, ranks)
        return ranks


def _of_first_holders(keys: Ints, doc_ids: Ints, most: int) -> Flags:
    """The rows whose document is among the `most` least of those with its key."""
    is_kept = np.bincount(keys)[keys] <= most
    rows = np.flatnonzero(~is_kept)
    rows = rows[np.lexsort((doc_ids[rows], keys[rows]))]
    holders = np.cumsum(np.diff(doc_ids[rows], prepend=-1) != 0)
    is_kept[rows] = holders - holders[keys[rows].searchsorted(keys[rows])] < most
    return is_kept


@checked_kernel
def _run_starts(
    tokens: Ints,
    symbol_of: Ints,
    order: Ints,
    query: Ints,
    skipped: Flags,
    places: Ints,
    firsts: Ints,
    ends: Ints,
    starts: Ints,
    ranks: Ints,
    rank: int,
    grain: int,
    fan_out: int,
) -> Ints:
    """Rows of a slot, a word of the query and a word there. What goes on with a run is left out."""
    found, spent = [(0, 0, 0)][:0], {0: 0}
    for i, place in enumerate(places):
        if ends[i] - firsts[i] > 16:
            before = spent.get(firsts[i], 0)
            spent[firsts[i]] = before + ends[i] - firsts[i]
            if before > fan_out:
                continue
        may_go_on = place % grain != 0 and not skipped[place - 1]
        for at in range(firsts[i], ends[i]):
            position = np.int64(order[at])
            # Before a document stands a separator, which is no word of the query.
            if may_go_on and symbol_of[tokens[position - 1]] == query[place - 1]:
                continue
            slot = slot_at(starts, position)
            if ranks[slot] < rank:
                found.append((slot, place, position - starts[slot]))
    rows = np.empty((len(found), 3), np.int64)
    for row, (slot, place, word) in enumerate(found):
        rows[row, 0], rows[row, 1], rows[row, 2] = slot, place, word
    return rows
