"""One text as flat arrays, with an entry per word."""

from functools import cached_property
from typing import Protocol

from ...core.hashing import hash_words
from ...core.kernel import Hashes, Ints
from .characters import Utf8
from .lexicon import Lexicon, Stems, stems_in
from .tokenizer import split_words


class Analysis:
    def __init__(self, text: str) -> None:
        self.text, self._words = text, split_words(Utf8.of([text]))
        self.spellings, self.ids = self._words.spellings, self._words.ids
        self._stems: dict[str, Stems] = {}

    def __len__(self) -> int:
        return len(self.ids)

    @cached_property
    def lexicon(self) -> Lexicon:
        return Lexicon(self.spellings)

    @cached_property
    def starts(self) -> Ints:
        return self._words.offsets[0]

    @cached_property
    def ends(self) -> Ints:
        return self._words.offsets[1]

    def offsets(self, words: slice | Ints) -> tuple[Ints, Ints]:
        return self.starts[words], self.ends[words]

    @cached_property
    def terms(self) -> Hashes:
        return hash_words(self.lexicon.terms).take(self.ids)

    @cached_property
    def lengths(self) -> Ints:
        return self.lexicon.lengths()[self.ids]

    def stems(self, language: str) -> Stems:
        if language not in self._stems:
            columns = stems_in(self.spellings, (language,))
            self._stems[language] = Stems(*(column[0].take(self.ids) for column in columns))
        return self._stems[language]


class Analysed(Protocol):
    """What matching needs of a text. A stored document reads its text and offsets only if asked."""

    def __len__(self) -> int: ...
    @property
    def text(self) -> str: ...
    @property
    def starts(self) -> Ints: ...
    def offsets(self, words: slice | Ints) -> tuple[Ints, Ints]: ...
    @property
    def terms(self) -> Hashes: ...
    def stems(self, language: str) -> Stems: ...
