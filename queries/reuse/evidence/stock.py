"""Tell stock wording from a work, where many documents hold the same words of a query.

Stock wording is a small part of documents that have little else in common, and none of them quotes
it. An article that is stored many times, or a reading that many quote, is a work and counts.
"""

from collections.abc import Iterator
from itertools import islice, pairwise
from statistics import median
from typing import NamedTuple

import numpy as np

from ....core.intervals import Span, covered, flags_of, ranges, union
from ....core.kernel import Flags, Ints
from ...engine.documents import Source, StoredDocument
from ...engine.searcher import Searcher
from ..alignment.bitext import in_shared_runs
from ..retrieval.crowds import Crowd, document_counts, words_of
from ..retrieval.runs import Runs
from ..retrieval.seeds import Seed
from .frequencies import Background
from .settings import SETTINGS


class WidelyHeld(NamedTuple):
    stock: Flags  # by word of the query
    works: Flags
    shown: dict[int, list[Seed]]  # by `doc_id`, a document that has each piece of the stock
    crowds: list[Crowd]  # how many have each

    @classmethod
    def nothing(cls, size: int) -> "WidelyHeld":
        return cls(np.zeros(size, np.bool_), np.zeros(size, np.bool_), {}, [])


class _Holder(NamedTuple):
    document: StoredDocument
    word: int  # at which it has the run


def widely_held(query: Source, runs: Runs, background: Background) -> WidelyHeld:
    n, size, needed = runs.n, len(query), SETTINGS.few + (query.doc_id is not None)
    if not (suspects := runs.occurrences() >= needed).any():
        return WidelyHeld.nothing(size)
    counts = document_counts(runs.only(suspects), SETTINGS.many[1] + 1)
    starts = np.flatnonzero(counts >= needed)
    spans = union(ranges(covered(size, starts, starts + n)), across=n // 2)
    stock, works, shown = list[Crowd](), list[Span](), dict[int, list[Seed]]()
    for span in spans:
        some = starts[slice(*starts.searchsorted(span))]
        commonest = int(some[counts[some].argmax()])
        rows = _rows_at(runs, commonest)
        if not _is_stock(query, span, slice(commonest, commonest + n), rows, background):
            works.append(span)
        elif span[1] - span[0] >= SETTINGS.shortest_stock:
            stock.append(Crowd(*span, len(rows), is_reprint=False))
            for place in {*some[:: SETTINGS.stride].tolist(), int(some[-1])}:
                document, word = next(_holders(query, runs.searcher, _rows_at(runs, place)))
                seed = Seed(place, place + n, word, word + n, is_slight=True)
                shown.setdefault(document.doc_id, []).append(seed)
    return WidelyHeld(words_of(size, stock), flags_of(size, works), shown, stock)


def is_small_part(words: float, whole: int, is_of_nearly_all: bool) -> bool:
    """Of one document. What some were not given is seldom a long template."""
    is_long = words > max(SETTINGS.long_words, SETTINGS.long_part * whole)
    return words <= SETTINGS.small_part * whole and (is_of_nearly_all or not is_long)


def _is_stock(query: Source, span: Span, run: slice, rows: Ints, background: Background) -> bool:
    """`rows` are of the documents that have a `run` in it."""
    searcher = background.scope
    # What students share with the library is from their reading, unless it is stock there too.
    in_library = rows[background.members[rows[:, 0]]]
    among = background.documents if len(in_library) else searcher.documents - background.documents
    rows = in_library if len(in_library) else rows
    holders = list(islice(_independent(_holders(query, searcher, rows)), SETTINGS.few))
    if len(holders) < SETTINGS.few:
        return False
    sample = holders[: SETTINGS.sampled]
    shared = median(_shared_words(*both) for both in pairwise(sample))
    parts = (span[1] - span[0], len(query)), (shared, median(len(one.document) for one in sample))
    least, enough = SETTINGS.many
    if len(rows) >= min(max(least, among // 2 + 1), enough):
        is_of_nearly_all = len(rows) >= SETTINGS.nearly_all * among
        is_small = all(
            is_small_part(words, int(whole), is_of_nearly_all)
            or words <= min(SETTINGS.brief_words, SETTINGS.filling * whole)
            for words, whole in parts
        )
    else:
        is_small = len(in_library) > 0 and all(
            words <= min(SETTINGS.tiny_words, SETTINGS.tiny_part * whole) for words, whole in parts
        )
    places, n = ((query, run.start), *sample), run.stop - run.start
    return is_small and not any(text.credit.quoted(at, at + n) for text, at in places)


def _rows_at(runs: Runs, place: int) -> Ints:
    """The number of each document that has a run, and its word, in the order of their `doc_id`s."""
    rows = runs.only(np.arange(len(runs.terms)) == place).firsts()[:, ::2]
    return rows[runs.searcher.doc_ids[rows[:, 0]].argsort()]


def _holders(query: Source, searcher: Searcher, rows: Ints) -> Iterator[_Holder]:
    for number, word in rows[: SETTINGS.most_documents].tolist():
        if (doc_id := int(searcher.doc_ids[number])) != query.doc_id:
            yield _Holder(searcher.document(doc_id), word)


def _independent(holders: Iterator[_Holder]) -> Iterator[_Holder]:
    """Of those that share an author, the first."""
    met: set[str] = set()
    for holder in holders:
        if met.isdisjoint(authors := holder.document.byline.authors):
            yield holder
        met.update(authors)


def _shared_words(*both: _Holder) -> int:
    ours, theirs = (
        document.terms[max(0, word - SETTINGS.around) : word + SETTINGS.around]
        for document, word in both
    )
    return int(np.count_nonzero(in_shared_runs(ours, theirs, SETTINGS.likeness_run)))
