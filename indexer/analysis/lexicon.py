"""Words to terms and stems. The work is done once per distinct word."""

from collections.abc import Callable
from functools import lru_cache
from threading import Lock
from typing import NamedTuple

import numpy as np

from ...core.hashing import hash_words
from ...core.kernel import Flags, Hashes, Ints
from .languages import stop_terms
from .normalisation import fold, foldable, lower, undisguise, unligated
from .stemmers import stem_words

_LONGEST_CODED = 9


class Lexicon:
    """Distinct spellings, each with the forms by which it is matched."""

    def __init__(self, spellings: list[str]) -> None:
        self._odd = foldable(spellings)
        self.words = _changed(spellings, self._odd, lower)
        self._plain = _changed(spellings, self._odd, undisguise)
        self.terms = _changed(self._plain, self._odd, fold)

    def lengths(self) -> Ints:
        """Each word's digit in the word-length code."""
        words = _changed(self.words, self._odd, unligated)
        lengths = np.fromiter(map(len, words), np.int64, len(words))
        return np.minimum(lengths, _LONGEST_CODED).astype(np.uint8)

    def stems(self, language: str) -> list[str]:
        stems = stem_words(self._plain, language)
        return _changed(stems, foldable(stems), fold)

    def is_content(self, language: str) -> Flags:
        return ~np.frombuffer(bytes(map(stop_terms(language).__contains__, self.terms)), np.bool_)


def _changed(words: list[str], places: list[int], change: Callable[[str], str]) -> list[str]:
    changed = words.copy() if places else words
    for at in places:
        changed[at] = change(words[at])
    return changed


_REMEMBERED = 2**17  # words at most, for each set of languages


class Stems(NamedTuple):
    hashes: Hashes
    is_content: Flags  # false for stop words


def stems_in(spellings: list[str], languages: tuple[str, ...]) -> Stems:
    """A row for each language, and a column for each spelling."""
    keys, (table, lock) = hash_words(spellings), _memory(languages)
    slots = keys.view(np.int64) & _REMEMBERED - 1
    with lock:
        rows = table.take(slots, 0)
    new = (rows[:, 0] != keys).nonzero()[0]
    if len(new):
        lexicon = Lexicon([spellings[at] for at in new.tolist()])
        stems = hash_words([stem for language in languages for stem in lexicon.stems(language)])
        flags = np.array(list(map(lexicon.is_content, languages)), np.uint64).ravel()
        rows[new] = learnt = np.concatenate([keys[new], stems, flags]).reshape(-1, len(new)).T
        with lock:
            table[slots[new]] = learnt
    columns, flags_from = rows.T.copy(), 1 + len(languages)
    return Stems(columns[1:flags_from], columns[flags_from:] > 0)


@lru_cache(maxsize=8)
def _memory(languages: tuple[str, ...]) -> tuple[Hashes, Lock]:
    """A word's hash picks its row: that hash, its stems, and whether each is content."""
    return np.zeros((_REMEMBERED, 1 + 2 * len(languages)), np.uint64), Lock()
