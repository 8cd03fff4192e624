"""Document frequencies: how many independent documents hold each phrase of a text."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view

from ....core.kernel import Flags, Hashes, Ints
from ....indexer.building.phrases import PHRASE_LENGTH, POSITION_MASK, write_phrases
from ...engine.documents import Source, StoredDocument
from ...engine.searcher import Searcher
from ..retrieval.crowds import document_counts
from ..retrieval.probes import count_documents
from ..retrieval.runs import Runs
from .settings import SETTINGS


class PassagePhrases(NamedTuple):
    """The distinct phrases of a stretch of a text, in the order of their keys."""

    keys: Hashes
    firsts: Ints  # the first word of each, counted from the start of the stretch
    lasts: Ints

    @classmethod
    def read(cls, text: Source, language: str, words: slice) -> "PassagePhrases":
        read = text.stems(language)
        stems, is_content = read.hashes[words].copy(), read.is_content[words].copy()
        size, room = len(stems), np.empty(len(stems), np.uint64)
        tokens, (starts, stops) = np.arange(size, dtype=np.uint32), np.array([[0], [size]])
        lengths = text.ruler.parts(words)
        entries = write_phrases(tokens, starts, stops, stems, is_content, lengths, room)
        keys, once = np.unique(entries & ~POSITION_MASK, return_index=True)
        content = np.flatnonzero(is_content)
        if not len(lengths):
            return cls(keys, content[once], content[once + 1])
        before = np.append(0, lengths[content].cumsum(dtype=float))
        lasts = before.searchsorted(before[once] + PHRASE_LENGTH) - 1
        return cls(keys, content[once], content[lasts])


class Background:
    """The documents that show what anyone might write. Students may have it from each other."""

    def __init__(self, scope: Searcher) -> None:
        self.scope, self._searcher = scope, scope.readings_and_submissions[0]
        self.documents, self.words = self._searcher.documents, self._searcher.words

    @property
    def members(self) -> Flags:
        """By number in the scope."""
        return self.scope.kept(_members)

    def holds(self, text: Source) -> bool:
        return isinstance(text, StoredDocument) and any(
            one.segment is text.segment and one.searched[text.slot]
            for one in self._searcher.readers
        )

    def of_phrases(self, language: str, keys: Sequence[Hashes]) -> list[Ints]:
        """For each of some lists of phrases, how many documents have each."""
        every, most = np.concatenate(keys), SETTINGS.most_documents
        return _parted(count_documents(self._searcher, language, every, most), keys)

    def of_runs(self, terms: Sequence[Hashes], n: int) -> list[Ints]:
        """For each word of some stretches, the most documents that have a whole run around it."""
        runs = Runs.of(self._searcher, np.concatenate(terms), n)
        by_start = np.pad(document_counts(runs, SETTINGS.few + 1), (runs.n - 1, 0))
        return _parted(sliding_window_view(by_start, runs.n).max(axis=1), terms)


def _members(scope: Searcher) -> Flags:
    ours = {one.segment: one.searched for one in scope.readings_and_submissions[0].readers}
    each = (ours.get(r.segment, np.zeros_like(r.searched)) for r in scope.readers)
    return np.concatenate([np.empty(0, np.bool_), *each])


def _parted(values: Ints, lists: Sequence[Hashes]) -> list[Ints]:
    return np.split(values, np.cumsum([len(one) for one in lists[:-1]], dtype=np.int64))
