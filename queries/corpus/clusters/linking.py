"""Tie each stretch of a document to a few other places of it, rather than to all."""

from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass
from math import log

import numpy as np

from ....core.intervals import covered, share_of
from ....core.kernel import Ints
from ...engine.documents import DocumentSlice, StoredDocument
from ...engine.reader import LAST
from ...reuse.alignment import Box, align
from ...reuse.alignment.regions import regions
from ...reuse.retrieval.join import SelfJoin
from ...reuse.retrieval.phrases import Chains
from ...reuse.retrieval.seeds import of_first_holders
from .settings import SETTINGS


@dataclass(frozen=True, eq=False)
class PassageLinker:
    join: SelfJoin
    min_words: int

    def links(self, doc_id: int) -> Ints:
        """A row each, with the `doc_id`, the first word and the end of its two sides in turn."""
        join, searcher = self.join, self.join.searcher
        query = searcher.document(doc_id)
        none = np.zeros(len(query), np.bool_)
        stride = SETTINGS.stride if len(query) > SETTINGS.long_words else 1
        chains = join.chains(query, none, searcher.extras.noisy, SETTINGS.holders, stride)
        found = list(self._aligned(query, *self._needed(chains, len(query))))
        # What is short or of common words makes no chain, and the other side may pass it over.
        linked = covered(len(query), *_rows(found)[:, 1:3].T)
        runs = join.runs(query, self.min_words, linked)
        rows = runs.starts(LAST)
        rows = rows[of_first_holders(rows[:, 1], searcher.doc_ids[rows[:, 0]], SETTINGS.links + 1)]
        rows = rows[searcher.doc_ids[rows[:, 0]] != doc_id]
        boxes = rows[:, [1, 1, 2, 2]] + (0, runs.n, 0, runs.n)
        return _rows(sorted({*found, *self._aligned(query, rows[:, 0], boxes)}))

    def _needed(self, chains: Chains, words: int) -> tuple[Ints, Ints]:
        """The heaviest for each stretch and size, so that whole copies hide no short quotation."""
        depths, kept = defaultdict[int, Ints](lambda: np.zeros(words, np.int32)), []
        order = np.lexsort((self.join.searcher.doc_ids[chains.numbers], -chains.weights.round(6)))
        for at, (start, end) in zip(order.tolist(), chains.boxes[order, :2].tolist(), strict=True):
            depth = depths[int(log(end - start, SETTINGS.size_step))][start:end]
            if share_of(depth < SETTINGS.links) >= SETTINGS.open_share:
                depth += 1
                kept.append(at)
        return chains.numbers[kept], chains.boxes[kept]

    def _aligned(
        self, query: StoredDocument, numbers: Ints, boxes: Ints
    ) -> Iterator[tuple[int, ...]]:
        """No more evidence is asked than of two texts alone, since the seeds were already rare."""
        searcher, seeds = self.join.searcher, defaultdict(list)
        for doc_id, box in zip(searcher.doc_ids[numbers].tolist(), boxes.tolist(), strict=True):
            seeds[doc_id].append(Box(*box))
        for doc_id, some in seeds.items():
            source = searcher.document(doc_id)
            for region in regions(some, Box(0, len(query), 0, len(source))):
                texts = DocumentSlice(query, *region[:2]), DocumentSlice(source, *region[2:])
                for one in align(
                    *texts, source.language, min_words=self.min_words, noisy=searcher.extras.noisy
                ):
                    here, there = np.add(np.reshape(one.box, (2, 2)), [[region[0]], [region[2]]])
                    shorter, longer = sorted((here[1] - here[0], there[1] - there[0]))
                    if one.kind != "summary" and longer <= SETTINGS.unequal * shorter:
                        yield query.doc_id, *here.tolist(), doc_id, *there.tolist()


def _rows(links: list[tuple[int, ...]]) -> Ints:
    return np.array(links, np.int64).reshape(-1, 6)
