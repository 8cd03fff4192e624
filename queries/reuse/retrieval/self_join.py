"""Join the index with itself: for a stored document, the others that may share a passage with it.

Each pair is left to one of its two documents, so documents can be taken in any order, anywhere.
"""

from collections import defaultdict
from dataclasses import dataclass
from functools import cached_property
from itertools import compress
from math import log
from typing import NamedTuple

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from ....core.kernel import Flags, Hashes, Ints, checked_kernel
from ....core.packed import Packed
from ....core.searching import slot_at
from ....warehouse.schema import SUFFIXES, TOKENS
from ...engine.documents import Source, StoredDocument
from ...engine.searcher import Ids, Searcher, SegmentReader
from ...engine.suffix_index import SuffixIndex
from ..alignment import Box
from .phrases import Chains, chained, telling_phrases
from .probes import Ranks, first_hits_in, possible_runs
from .shingles import shingle_chains

Hints = dict[int, list[Box]]  # by `doc_id`

_ALWAYS, _NEVER = -1, 2**63 - 1
LAST = _NEVER  # the rank of a document that takes all its pairs itself
_EVERY = 2**30
_TIER_BITS = 8
_NO_ROWS = np.empty((0, 3), np.int64)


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
        ids = (reader.segment.entry.id for reader in self.searcher.readers)
        self._by_segment = Ranks(dict(zip(ids, self._ranks, strict=True)))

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
        weighed = telling_phrases(query, searcher, languages, skipped, own)
        given = weighed.quotas, self._by_segment, rank, most
        parts = searcher.each(first_hits_in, *given, own=weighed.own(searcher))
        hits = np.concatenate([np.empty((0, 3), np.int32), *parts])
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
        given = Asked.of(query), n, skipped, barriers, self._by_segment, rank
        found = self.searcher.each(_runs_in, *given, own=zip(self.searcher.bases))
        rows = np.concatenate([_NO_ROWS, *found])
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

    def _heavy(self, found: Chains, words: int) -> Chains:
        pairs = max(1, words * self.searcher.words / SETTINGS.free_pairs)
        return found.only(found.weights >= self._growth * log(pairs))

    @cached_property
    def _every_rank(self) -> Ints:
        return np.concatenate(self._ranks)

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


class Asked(NamedTuple):
    """A query, as another machine needs it."""

    terms: Hashes
    segment: str | None  # that holds it
    first: int  # its position there

    @classmethod
    def of(cls, query: Source) -> "Asked":
        if isinstance(query, StoredDocument):
            return cls(query.terms, query.segment.entry.id, query.first)
        return cls(query.terms, None, 0)


def shared_places(reader: SegmentReader, query: Asked, n: int) -> Ints:
    """The query's n-grams that may stand elsewhere in a segment."""
    if query.segment != reader.segment.entry.id:
        return possible_runs(reader, query.terms, n)
    return reader.kept(_repeated, n)[query.first :][: len(query.terms)].nonzero()[0]


def _repeated(reader: SegmentReader, n: int) -> Flags:
    """By token, whether the segment has its n-gram twice. One pass over the LCP array tells."""
    segment = reader.segment
    ranks = np.flatnonzero(np.array(segment.read(segment.lcp_table, ["lcp"])["lcp"]) >= n)
    order, flags = segment.packed(SUFFIXES), np.zeros(segment.starts[-1], bool)
    flags[order[ranks]] = flags[order[ranks - 1]] = True
    return flags


def _runs_in(
    reader: SegmentReader,
    base: int,
    query: Asked,
    n: int,
    skipped: Flags,
    barriers: Ints,
    ranks: Ranks,
    rank: int,
) -> Ints:
    if not len(places := shared_places(reader, query, n)):
        return _NO_ROWS
    index = SuffixIndex.of_terms(reader.segment, query.terms)
    places = places[barriers[places + n] == barriers[places]]
    suffixes = reader.segment.packed(TOKENS), index.symbol_of, index.order, index.query
    asked = skipped, places, *index.ranges(places, n)
    starts, own = reader.segment.starts, ranks.of(reader)
    rows = _run_starts(*suffixes, *asked, starts, own, rank, SETTINGS.grain, SETTINGS.fan_out)
    rows[:, 0] += base
    return rows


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
    tokens: Packed,
    symbol_of: Ints,
    order: Packed,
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
            if may_go_on and position and symbol_of[tokens[position - 1]] == query[place - 1]:
                continue
            slot = slot_at(starts, position)
            if ranks[slot] < rank:
                found.append((slot, place, position - starts[slot]))
    rows = np.empty((len(found), 3), np.int64)
    for row, (slot, place, word) in enumerate(found):
        rows[row, 0], rows[row, 1], rows[row, 2] = slot, place, word
    return rows
