"""Tie each stretch of a document to a few other places of it, rather than to all."""

from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass
from math import log

import numpy as np

from ....core.intervals import covered, share_of
from ....core.kernel import Ints
from ...engine.documents import StoredDocument, Stretch
from ...reuse.alignment import Box, align
from ...reuse.alignment.detector import regions
from ...reuse.retrieval.phrases import Chains
from ...reuse.retrieval.self_join import LAST, Hints, SelfJoin
from .settings import SETTINGS


@dataclass(frozen=True, eq=False)
class Linker:
    join: SelfJoin
    min_words: int

    def links(self, doc_id: int) -> Ints:
        """A row each, with the `doc_id`, the first word and the end of its two sides in turn."""
        query, join = self.join.searcher.document(doc_id), self.join
        rank, none = join.rank(query), np.zeros(len(query), np.bool_)
        chains = [join.chains(query, rank, none, SETTINGS.holders)]
        if join.searcher.extras.noisy:
            chains.append(join.shingle_chains(query, rank, none))
        hints = join.hints(*(self._needed(some, len(query)) for some in chains))
        found = list(self._aligned(query, hints))
        # What is short or of common words makes no chain, and the other side may pass it over.
        linked = covered(len(query), *_rows(found)[:, 1:3].T)
        hints = join.hints(join.runs(query, LAST, linked, self.min_words, SETTINGS.links + 1))
        hints.pop(doc_id, None)
        return _rows(sorted({*found, *self._aligned(query, hints)}))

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

    def _aligned(self, query: StoredDocument, hints: Hints) -> Iterator[tuple[int, ...]]:
        """Only around the hints, and with no more evidence asked, since those were already rare."""
        searcher = self.join.searcher
        for doc_id, boxes in hints.items():
            source = searcher.document(doc_id)
            for region in regions(boxes, Box(0, len(query), 0, len(source))):
                texts = Stretch(query, *region[:2]), Stretch(source, *region[2:])
                for one in align(
                    *texts, source.language, min_words=self.min_words, noisy=searcher.extras.noisy
                ):
                    here, there = np.add(np.reshape(one.box, (2, 2)), [[region[0]], [region[2]]])
                    shorter, longer = sorted((here[1] - here[0], there[1] - there[0]))
                    if one.kind != "summary" and longer <= SETTINGS.unequal * shorter:
                        yield query.doc_id, *here.tolist(), doc_id, *there.tolist()


def _rows(links: list[tuple[int, ...]]) -> Ints:
    return np.array(links, np.int64).reshape(-1, 6)
