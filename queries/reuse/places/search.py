"""The best places of short stretches of a query. No result depends on the segments."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

import numpy as np

from ....core.errors import within
from ....core.kernel import Flags, Floats, Ints, kernel
from ....core.searching import stable_order
from ....indexer.analysis import Analysed
from ...engine.reader import SegmentReader
from ...engine.searcher import Searcher
from .alignment import MATCHED, QUERY_FIRST, QUERY_STOP, SOURCE_FIRST, SOURCE_STOP, Costs, align_in
from .postings import look_up
from .scoring import expected, weigh
from .seeds import Seeds, StretchBatch, look_up_phrases
from .settings import SETTINGS
from .voting import NUMBER, STRETCH, Ballots, leading_windows

_BATCH_WINDOWS = 50_000  # that are aligned at once, which bounds the memory


class Places(NamedTuple):
    """A row for each place: by stretch, and for each the best first. Offsets count words."""

    stretches: Ints  # which of those that were given
    numbers: Ints  # of the documents, for `Searcher.numbered`
    query_firsts: Ints  # the part of the stretch that matches, in the whole query
    query_stops: Ints
    source_firsts: Ints
    source_stops: Ints
    scores: Floats  # in nats
    coverages: Floats  # the share of the stretch's words that match
    expects: Floats  # how many as good chance would give for this stretch


_NOWHERE = Places(*np.empty((6, 0), np.int64), *np.empty((3, 0)))


def find_places(
    query: Analysed,
    stretches: Ints | Sequence[tuple[int, int]],
    searcher: Searcher,
    k: int = 10,
    *,
    any_order: bool = False,
    per_document: bool = False,
    postings: int = SETTINGS.postings,
) -> Places:
    """The k best places of each stretch, which is its first word and the one past its last.

    A stretch's places do not overlap, and with `per_document` each is in another document. Words
    match by their stems. With `any_order`, those that have changed places count too. A stretch's
    seeds may have so many `postings`, so one of nothing but commoner words has no place.
    """
    within("k", k, 0)
    given = np.asarray(stretches, np.int64).reshape(-1, 2)
    most = min(max(SETTINGS.windows, 3 * k), SETTINGS.postings)
    displaced = SETTINGS.displaced if any_order else np.inf
    costs = Costs(SETTINGS.query_gap, SETTINGS.source_gap, displaced)
    asked = np.flatnonzero(given[:, 0] < given[:, 1])
    found = [_NOWHERE]
    for some in _batches(asked, most) if k and searcher.words else ():
        how = most, costs, per_document, postings
        places = _search(query, given[some], searcher, min(k, most), *how)
        found.append(places._replace(stretches=some[places.stretches]))
    return found[1] if len(found) == 2 else Places(*map(np.concatenate, zip(*found, strict=True)))


def _batches(stretches: Ints, windows: int) -> Iterator[Ints]:
    size = max(1, _BATCH_WINDOWS // windows)
    return (stretches[at : at + size] for at in range(0, len(stretches), size))


def _languages(searcher: Searcher) -> tuple[str, ...]:
    """Those of the documents that are searched, and not of all that share their segments."""
    if len(searcher.languages) == 1:
        return searcher.languages
    return tuple(sorted({one for r in searcher.readers for one in r.kept(_own_languages)}))


def _own_languages(reader: SegmentReader) -> Sequence[str]:
    if reader.documents == reader.segment.entry.documents:
        return reader.segment.entry.languages
    return list(reader.column("language").unique().to_pylist())


def _search(
    query: Analysed,
    stretches: Ints,
    searcher: Searcher,
    k: int,
    most: int,
    costs: Costs,
    per_document: bool,
    postings: int,
) -> Places:
    batch = StretchBatch.of(query, stretches, searcher.kept(_languages))
    seeds, sizes = Seeds.of(batch, postings), np.diff(batch.cuts)
    found = look_up(searcher, batch, seeds)
    of_phrases, phrase_counts = look_up_phrases(searcher, batch, seeds)
    counts = np.append(found.counts, phrase_counts)
    gains, votes = weigh(batch, seeds, counts, searcher.words)

    ballots = Ballots.of(batch, seeds, counts, votes)
    windows = leading_windows(searcher, found, of_phrases, ballots, counts, most, per_document)
    if not len(windows):
        return _NOWHERE
    readers = np.searchsorted(searcher.bases, windows[:, NUMBER], "right") - 1
    order = stable_order(readers)
    windows, (places, firsts) = windows[order], np.unique(readers[order], return_index=True)
    both = zip(places.tolist(), np.split(windows, firsts[1:]), strict=True)
    own = {at: (searcher.bases[at], some) for at, some in both}
    aligned = searcher.each(align_in, batch, gains, costs, own=own)
    scores, boxes = map(np.concatenate, zip(*aligned, strict=True))
    which, numbers = windows[:, STRETCH].copy(), windows[:, NUMBER].copy()
    # Rounded, sums that differ only in their order are ties.
    scores = scores.round(6)
    order = np.lexsort((boxes[:, SOURCE_FIRST], searcher.doc_ids[numbers], -scores, which))
    order = order[_distinct(which[order], numbers[order], boxes[order], k)]
    which, boxes, scores = which[order], boxes[order], scores[order]
    return Places(
        which,
        numbers[order],
        stretches[which, 0] + boxes[:, QUERY_FIRST],
        stretches[which, 0] + boxes[:, QUERY_STOP],
        boxes[:, SOURCE_FIRST],
        boxes[:, SOURCE_STOP],
        scores,
        boxes[:, MATCHED] / sizes[which],
        expected(scores, sizes[which], searcher.words),
    )


@kernel
def _distinct(stretches: Ints, numbers: Ints, boxes: Ints, k: int) -> Flags:
    """Each stretch's first k that overlap no earlier one."""
    is_kept, kept, count = np.zeros(len(stretches), np.bool_), np.empty(k, np.int64), 0
    for row in range(len(stretches)):
        if row and stretches[row] != stretches[row - 1]:
            count = 0
        is_new = count < k and boxes[row, MATCHED] > 0
        for other in kept[: count if is_new else 0]:
            is_new &= not (
                numbers[other] == numbers[row]
                and boxes[other, SOURCE_FIRST] < boxes[row, SOURCE_STOP]
                and boxes[row, SOURCE_FIRST] < boxes[other, SOURCE_STOP]
            )
        if is_new:
            is_kept[row], kept[count] = True, row
            count += 1
    return is_kept
