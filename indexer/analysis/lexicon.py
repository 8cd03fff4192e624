"""Words to terms and stems. The work is done once per distinct word."""

from collections.abc import Callable

import numpy as np

from ..kernel import Flags, Ints
from .languages import stem_words, stop_terms
from .normalisation import beyond_ascii, fold, lower, undisguise, unligated

_LONGEST_CODED = 9


class Lexicon:
    """Distinct spellings, each with the forms by which it is matched."""

    def __init__(self, spellings: list[str]) -> None:
        self._odd = beyond_ascii(spellings)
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
        return _changed(stems, beyond_ascii(stems), fold)

    def is_content(self, language: str) -> Flags:
        return ~np.frombuffer(bytes(map(stop_terms(language).__contains__, self.terms)), np.bool_)


def _changed(words: list[str], places: list[int], change: Callable[[str], str]) -> list[str]:
    changed = words.copy() if places else words
    for at in places:
        changed[at] = change(words[at])
    return changed
