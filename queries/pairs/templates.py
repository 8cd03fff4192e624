"""Find the text that most documents hold, such as an assignment or a licence."""

from collections.abc import Iterable
from dataclasses import dataclass

import numpy as np

from ...core.intervals import covered
from ...core.kernel import Flags, Hashes
from ...core.ngrams import ngram_hashes
from ...core.searching import look_up
from ..engine.documents import StoredDocument


@dataclass(frozen=True)
class TemplateSettings:
    holders: int = 10  # the fewest documents; they must also be over half of all
    run: int = 10  # words in a row, or `min_words` if that is less
    # An essay that most of a class copied is common too, but it fills its holders.
    small_part: float = 1 / 3  # of a document, at most, is common text
    small_holders: float = 1 / 4  # of a template's holders, at least, are such documents
    nearly_all: tuple[float, ...] = (1, 0.9)  # shares of the documents
    # What fewer hold is no template if it is over both of:
    long_words: int = 100
    long_part: float = 1 / 8


SETTINGS = TemplateSettings()


class Templates:
    def __init__(self, documents: Iterable[StoredDocument], min_words: int) -> None:
        """It walks the documents three times, and holds the n-grams of two of them at a time."""
        self._n = min(min_words, SETTINGS.run)
        # What over half of them hold, two neighbours hold, or else the last one.
        grams, total = np.empty(0, np.uint64), 0
        waiting: list[Hashes] = []
        for document in documents:
            before, grams, total = grams, self._grams_of(document), total + 1
            if total % 2 == 0:
                waiting.append(np.intersect1d(before, grams, assume_unique=True))
        suspects = _distinct(np.concatenate([*waiting, grams]))
        holders = np.zeros(len(suspects), np.int64)
        if total >= SETTINGS.holders:
            for document in documents:
                holders[look_up(suspects, self._grams_of(document))[1]] += 1
        is_common = holders >= max(SETTINGS.holders, total // 2 + 1)
        suspects, holders = suspects[is_common], holders[is_common]
        # A cover sheet that all hold is judged apart from an essay that most of them copied.
        levels = np.array([holders >= share * total for share in (*SETTINGS.nearly_all, 0)])
        small = np.zeros(levels.shape, np.int64)
        for document in documents if len(suspects) else ():
            places, rows = look_up(suspects, ngram_hashes(document.terms, self._n))
            for level, is_in in enumerate(levels):
                starts = places[is_in[rows]]
                words = int(covered(len(document), starts, starts + self._n).sum())
                is_of_most = level == len(SETTINGS.nearly_all)
                small[level, rows[is_in[rows]]] += _is_small(words, len(document), is_of_most)
        self._grams = suspects[(small >= SETTINGS.small_holders * holders).any(axis=0)]

    def __bool__(self) -> bool:
        return len(self._grams) > 0

    def words_in(self, terms: Hashes) -> Flags:
        places, _ = look_up(self._grams, ngram_hashes(terms, self._n))
        return covered(len(terms), places, places + self._n)

    def _grams_of(self, document: StoredDocument) -> Hashes:
        return _distinct(ngram_hashes(document.terms, self._n))


def _is_small(words: int, whole: int, is_of_most: bool) -> bool:
    """What some were not given is seldom a long template."""
    is_long = is_of_most and words > max(SETTINGS.long_words, SETTINGS.long_part * whole)
    return words <= SETTINGS.small_part * whole and not is_long


def _distinct(hashes: Hashes) -> Hashes:
    """Sorting is several times faster than the hash table of `np.unique`."""
    hashes = np.sort(hashes)
    is_first: Flags = np.diff(hashes, prepend=~hashes[:1]) != 0
    return hashes[is_first]
