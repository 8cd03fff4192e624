"""Stemming would be most of the work on a short text, but few of its words are new."""

from functools import lru_cache
from threading import Lock
from typing import NamedTuple

import numpy as np

from ..kernel import Flags, Hashes
from .hashing import hash_words
from .lexicon import Lexicon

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
