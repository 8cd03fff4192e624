"""Words to terms and stems. The work is done once per distinct word, then spread by index."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property
from typing import Protocol

import numpy as np

from ..kernel import Flags, Hashes, Ints
from .hashing import hash_words
from .languages import stem_words, stop_terms
from .normalisation import fold, length, lower, undisguise
from .words import split_words


class Lexicon:
    """Distinct spellings, each with the forms by which it is matched."""

    def __init__(self, spellings: list[str]) -> None:
        self.words = _beyond_ascii(lower, spellings)
        self._plain = _beyond_ascii(undisguise, spellings)
        self.terms = _beyond_ascii(fold, self._plain)

    def lengths(self) -> Ints:
        return np.fromiter(map(length, self.words), np.uint8, len(self.words))

    def stems(self, language: str) -> list[str]:
        return _beyond_ascii(fold, stem_words(self._plain, language))

    def is_content(self, language: str) -> Flags:
        stop = stop_terms(language)
        return ~np.fromiter(map(stop.__contains__, self.terms), np.bool_, len(self.terms))


def _beyond_ascii(normalise: Callable[[str], str], words: list[str]) -> list[str]:
    """Apply a step that leaves ASCII as it is. Most words are then spared the call."""
    if "".join(words).isascii():
        return words
    return [word if word.isascii() else normalise(word) for word in words]


@dataclass(frozen=True, eq=False)
class Stems:
    """A text's words as one language reads them."""

    hashes: Hashes
    is_content: Flags  # false for stop words


class Analysis:
    """One text, as flat arrays with an entry per word."""

    def __init__(self, text: str) -> None:
        words = split_words([text])
        self.text = text
        self.starts, self.ends = words.starts, words.ends
        self.lexicon = Lexicon(words.spellings)
        self.ids = words.ids  # into the lexicon
        self._stems: dict[str, Stems] = {}

    def __len__(self) -> int:
        return len(self.ids)

    @cached_property
    def terms(self) -> Hashes:
        return hash_words(self.lexicon.terms)[self.ids]

    @cached_property
    def lengths(self) -> Ints:
        return self.lexicon.lengths()[self.ids]

    def stems(self, language: str) -> Stems:
        if language not in self._stems:
            self._stems[language] = Stems(
                hash_words(self.lexicon.stems(language))[self.ids],
                self.lexicon.is_content(language)[self.ids],
            )
        return self._stems[language]


class Analysed(Protocol):
    """What matching needs of a text. A stored document reads its text and offsets only if asked."""

    def __len__(self) -> int: ...
    @property
    def text(self) -> str: ...
    @property
    def starts(self) -> Ints: ...
    @property
    def ends(self) -> Ints: ...
    @property
    def terms(self) -> Hashes: ...
    def stems(self, language: str) -> Stems: ...
