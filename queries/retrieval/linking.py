"""Join the hits that lie close together, in both the query and a document, into chains."""

import numpy as np

from ...core.kernel import Floats, Ints, kernel
from ...core.searching import stable_order

_SCATTER = 0x9E3779B1


def link(hits: Ints, places: Ints, weights: Floats, reach: int) -> tuple[Ints, Floats, Ints]:
    """The chains' documents, weights and boxes. Those of one hit may be left out.

    A hit is a phrase, a document and a word in it. Each document's come in the order of the query.
    """
    hits = _in_company(hits, reach)
    phrases, numbers, positions = hits.take(stable_order(hits[:, 1]), 0).T.copy()
    return _link(numbers, places[phrases], positions, weights[phrases], reach)


@kernel
def _in_company(hits: Ints, reach: int) -> Ints:
    """Drop most of the hits that have no other in reach."""
    cells = np.empty(len(hits), np.int64)
    size = 4
    while size < 8 * len(hits):
        size *= 2
    seen = np.zeros(size, np.uint8)
    for hit in range(len(hits)):
        # Each document has a stretch of the cells, wherever its number leads. They may overlap.
        cells[hit] = (hits[hit, 1] * _SCATTER + hits[hit, 2] // reach) & size - 1
        seen[cells[hit]] = min(seen[cells[hit]] + 1, 2)
    kept, count = np.empty_like(hits), 0
    for hit, cell in enumerate(cells):
        kept[count, 0], kept[count, 1], kept[count, 2] = hits[hit, 0], hits[hit, 1], hits[hit, 2]
        count += seen[cell - 1] + seen[cell] + seen[cell + 1 - size] > 1
    return kept[:count]


@kernel
def _link(
    numbers: Ints, places: Ints, positions: Ints, weights: Floats, reach: int
) -> tuple[Ints, Floats, Ints]:
    """Join each hit to the chain of the latest one near it. Hits come by document and place."""
    chain_of, chains = np.empty(len(numbers), np.int64), 0
    owners, totals = np.empty(len(numbers), np.int64), np.zeros(len(numbers))
    boxes, oldest = np.empty((len(numbers), 4), np.int64), 0
    for hit in range(len(numbers)):
        place, position, chain, is_news = places[hit], positions[hit], chains, True
        while numbers[oldest] != numbers[hit] or place - places[oldest] > reach:
            oldest += 1
        for other in range(hit - 1, oldest - 1, -1):
            if abs(position - positions[other]) <= reach:
                chain = chain_of[other]
                break
        # A word that is met twice, on either side, is evidence once.
        for other in range(np.uint64(oldest), np.uint64(hit)):
            is_same = (places[other] == place) | (positions[other] == position)
            is_news &= not (is_same & (chain_of[other] == chain))
        if chain == chains:
            owners[chain], boxes[chain, 0] = numbers[hit], place
            boxes[chain, 2] = boxes[chain, 3] = position
            chains += 1
        chain_of[hit] = chain
        totals[chain] += weights[hit] * is_news
        boxes[chain, 1] = place + 1
        boxes[chain, 2] = min(boxes[chain, 2], position)
        boxes[chain, 3] = max(boxes[chain, 3], position + 1)
    return owners[:chains], totals[:chains], boxes[:chains]
