"""Tell stock wording from a work, by the documents that hold it.

Stock wording is a small part of documents that have little else in common, and none of them quotes
it. An article that is stored many times, or a reading that many quote, is a work.
"""

from collections.abc import Iterable, Iterator
from functools import cache
from itertools import islice, pairwise
from statistics import median
from typing import NamedTuple

import numpy as np

from ....core.intervals import union
from ....core.kernel import Ints
from ...engine.documents import Source, StoredDocument
from ..alignment.bitext import in_shared_runs
from .frequencies import Background
from .settings import SETTINGS


class Holder(NamedTuple):
    document: StoredDocument
    word: int  # at which it has a run


def is_small_part(words: float, whole: float, is_of_nearly_all: bool) -> bool:
    """Of one document. What some were not given is seldom a long template."""
    is_long = words > max(SETTINGS.long_words, SETTINGS.long_part * whole)
    return words <= SETTINGS.small_part * whole and (is_of_nearly_all or not is_long)


def is_from_a_reading(text: str, passages: Iterable[tuple[Source, int, str]]) -> bool:
    """Whether it is a small part of a stored work. A whole class may paste one paragraph.

    Each of its passages is a source, a count of words, and the text's own side.
    """
    return any(
        not source.is_submission and is_small_part(words, len(source), is_of_nearly_all=True)
        for source, words, shared in passages
        if 2 * len(shared) > len(text)
    )


def is_statement(document: Source, words: slice) -> bool:
    """What markup calls a licence, thanks or a declaration is stock wording, however few hold it.

    So is a reference list, whose entries a statement of data repeats.
    """
    marked = union((s.start, s.end) for s in document.marked_sections if s.kind)
    if not marked:
        return False
    start, end = document.span(words.start, words.stop)
    within = sum(max(0, min(end, b) - max(start, a)) for a, b in marked)
    return within >= SETTINGS.statement * (end - start)


class StockJudge:
    """Its methods take the rows of one run: a document's number and word, in order of `doc_id`."""

    def __init__(self, query: Source, background: Background, n: int) -> None:
        self._query, self._background, self._n = query, background, n
        self._scope, self._shared = background.scope, cache(_shared_words)
        self._lengths, self._pace = query.ruler.scaled(SETTINGS), query.ruler.pace

    def could_be_stock(self, words: int) -> bool:
        return self._is_slight(words, len(self._query), is_of_nearly_all=True)

    def hold_stock(self, rows: Ints, words: int) -> bool:
        """The run stands in so many `words` of the query that many documents hold."""
        background, scope = self._background, self._scope
        # What students share with the library is from their reading, unless it is stock there too.
        in_library = rows[background.members[rows[:, 0]]]
        among = background.documents if len(in_library) else scope.documents - background.documents
        rows = in_library if len(in_library) else rows
        sample = list(islice(_independent(self.of(rows)), SETTINGS.few))
        if len(sample) < SETTINGS.few or self._fills_one(rows, sample):
            return False
        shared = median(self._between(*both) for both in pairwise(sample))
        size, (least, enough) = median(len(one.document) for one in sample), SETTINGS.many
        is_tiny = len(in_library) > 0 and shared <= min(
            self._lengths.tiny_words, SETTINGS.tiny_part * size
        )
        if len(rows) >= max(least, among // 2 + 1) or len(in_library) >= enough:
            is_of_nearly_all = len(rows) >= SETTINGS.nearly_all * among
            is_frame = self._is_slight(shared, size, is_of_nearly_all) and self._at_an_end(
                rows, shared
            )
            is_stock = (is_tiny or is_frame) and self._is_slight(
                words, len(self._query), is_of_nearly_all
            )
        else:
            most = min(self._lengths.words_each * len(rows), SETTINGS.tiny_part * len(self._query))
            is_stock = is_tiny and words <= most
        return bool(is_stock) and not any(d.credit.quoted(at, at + self._n) for d, at in sample)

    def of(self, rows: Ints) -> Iterator[Holder]:
        for number, word in rows[: SETTINGS.most_documents].tolist():
            if (doc_id := int(self._scope.doc_ids[number])) != self._query.doc_id:
                yield Holder(self._scope.document(doc_id), word)

    def _is_slight(self, words: float, whole: float, is_of_nearly_all: bool) -> bool:
        is_brief = words <= min(self._lengths.brief_words, SETTINGS.filling * whole)
        return is_brief or is_small_part(words / self._pace, whole / self._pace, is_of_nearly_all)

    def _fills_one(self, rows: Ints, sample: list[Holder]) -> bool:
        """Whether the shortest of them is little else, and so is the work itself."""
        shortest = next(self.of(rows[self._scope.sizes[rows[:, 0]].argsort(kind="stable")]))
        other = next(one for one in sample if one.document.doc_id != shortest.document.doc_id)
        shared = self._between(shortest, other)
        is_brief = shared <= self._lengths.brief_words
        return shared >= len(shortest.document) * (SETTINGS.filling if is_brief else SETTINGS.most)

    def _at_an_end(self, rows: Ints, shared: float) -> bool:
        """A cover sheet opens its documents, and a notice ends them. A paste stands anywhere."""
        before, reach = rows[:, 1], shared + self._lengths.end_words
        after = self._scope.sizes[rows[:, 0]] - before
        return bool(max(np.mean(before <= reach), np.mean(after <= reach)) >= SETTINGS.at_end)

    def _between(self, one: Holder, other: Holder) -> int:
        """Neighbouring runs mostly ask about the same stretches."""
        step = SETTINGS.around
        return self._shared(one.document, one.word // step, other.document, other.word // step)


def _independent(holders: Iterator[Holder]) -> Iterator[Holder]:
    """Of those that share an author, the first."""
    met: set[str] = set()
    for holder in holders:
        if met.isdisjoint(authors := holder.document.byline.authors):
            yield holder
        met.update(authors)


def _shared_words(one: StoredDocument, here: int, other: StoredDocument, there: int) -> int:
    """Within a step of the given one, in each."""
    ours, theirs = (
        document.terms[max(0, step - 1) * SETTINGS.around : (step + 2) * SETTINGS.around]
        for document, step in ((one, here), (other, there))
    )
    return int(
        np.count_nonzero(in_shared_runs(ours, theirs, one.ruler.scaled(SETTINGS).likeness_run))
    )
