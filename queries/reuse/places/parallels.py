"""For each sentence or line of a text, the places that come closest."""

from typing import NamedTuple

import numpy as np

from ....core.kernel import Ints
from ...engine.documents import GivenDocument, GivenText, StoredDocument
from ...engine.searcher import Searcher
from .lines import cut
from .results import Parallel
from .search import find_places

_CONTEXT = 8  # words on each side of a place


def find_parallels(
    name: str, text: str, searcher: Searcher, k: int, unit: str = "auto"
) -> list[Parallel]:
    """In the order of the text, and for each sentence the best first."""
    query = GivenDocument(GivenText(text))
    lines = cut(query, unit)
    places = find_places(query, lines, searcher, k, any_order=True)
    spans = zip(
        query.starts[lines[:, 0]].tolist(), query.ends[lines[:, 1] - 1].tolist(), strict=True
    )
    ours = [(start, end, text[start:end]) for start, end in spans]

    theirs: dict[int, _Shown] = {}
    order = places.numbers.argsort(kind="stable")
    numbers, firsts = np.unique(places.numbers[order], return_index=True)
    for number, rows in zip(numbers.tolist(), np.split(order, firsts[1:]), strict=False):
        source = searcher.numbered(number)
        source = searcher.stored(source.segment, source.slot)  # which keeps its text
        shown = _shown(source, places.source_firsts[rows], places.source_stops[rows])
        theirs.update(zip(rows.tolist(), shown, strict=True))

    ranks = 1 + np.arange(len(order)) - places.stretches.searchsorted(places.stretches)
    columns = places.stretches, ranks, places.scores, places.expects, places.coverages
    found = []
    for row, figures in enumerate(zip(*(column.tolist() for column in columns), strict=True)):
        line, rank, score, expect, coverage = figures
        (start, end, sentence), there = ours[line], theirs[row]
        found.append(
            Parallel(
                query=name,
                query_start=start,
                query_end=end,
                rank=rank,
                source=there.source,
                source_start=there.start,
                source_end=there.end,
                score=score,
                expect=expect,
                query_text=sentence,
                source_text=there.text,
                coverage=coverage,
                doc_id=there.doc_id,
                before=there.before,
                after=there.after,
            )
        )
    return found


class _Shown(NamedTuple):
    source: str
    doc_id: int
    start: int
    end: int
    before: str
    text: str
    after: str


def _shown(source: StoredDocument, firsts: Ints, stops: Ints) -> list[_Shown]:
    """Some places of one document, whose offsets are looked up together."""
    edges = firsts - _CONTEXT, firsts, stops - 1, stops - 1 + _CONTEXT
    starts, ends = source.offsets(np.concatenate(edges).clip(0, len(source) - 1))
    points = *starts.reshape(4, -1)[:2].tolist(), *ends.reshape(4, -1)[2:].tolist()
    name, doc_id, text = source.name, source.doc_id, source.text
    return [
        _Shown(name, doc_id, start, end, text[left:start], text[start:end], text[end:right])
        for left, start, end, right in zip(*points, strict=True)
    ]
