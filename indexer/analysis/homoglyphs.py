"""Words that are all look-alikes, as Cyrillic `сор` is of `cop`, take their neighbours' alphabet.

Only the nearest telling word on each side counts, so a copy reads the same in any surroundings.
"""

import re
from functools import lru_cache

import numpy as np

from ...core.kernel import Ints
from .normalisation import (
    CYRILLIC,
    GREEK,
    LATIN,
    NEAR_TWINS,
    TWINS,
    beyond_ascii,
    fold,
    respelled,
    undisguise,
)

_LATIN, _CYRILLIC, _GREEK, _ACCENTS = "a-zÀ-ɏ", "Ѐ-ԯ", "Ά-Ͽἀ-ῼ", "\u0300-\u036f"
_FOREIGN = re.compile(f"[{_CYRILLIC}{_GREEK}]")
# Words of an alphabet's letters, and of those that could stand for them. A to Z are in lower case.
_COULD_BE = {
    LATIN: f"[{_LATIN}{TWINS}{_ACCENTS}]+|(?=.*[a-z])[{_LATIN}{TWINS}{NEAR_TWINS}{_ACCENTS}]+",
    CYRILLIC: f"[{_CYRILLIC}abcehjkmoptxyοΑΒΕΗΚΜΟΡΤΧ{_ACCENTS}]+",
    # Of the small Latin letters only o looks Greek.
    GREEK: f"(?![a-np-z]+$)[{_GREEK}abehikmoptvxyzаеорхАВЕКМНОРТХ{_ACCENTS}]+",
}
_PATTERNS = [(alphabet, re.compile(pattern)) for alphabet, pattern in _COULD_BE.items()]
# Roman numerals and the variables of formulas stand in texts of every alphabet.
_SYMBOL = re.compile("[ivx]+|[bhkmtz]")


def respell(spellings: list[str], ids: Ints, bounds: Ints) -> tuple[list[str], Ints]:
    """The distinct spellings, and each word's place among them, as `Words` has them."""
    foreign = [at for at in beyond_ascii(spellings) if _FOREIGN.search(spellings[at])]
    if not foreign:
        return spellings, ids
    could_be = np.full(len(spellings), -1, np.int8)  # worked out only where it is needed
    places, ids = {spelling: at for at, spelling in enumerate(spellings)}, ids.copy()
    is_foreign = np.zeros(len(spellings), np.bool_)
    is_foreign[foreign] = True
    for text in np.unique(np.searchsorted(bounds, np.flatnonzero(is_foreign[ids]), "right")):
        words = ids[bounds[text - 1] : bounds[text]]
        new = np.unique(words[could_be[words] < 0])
        could_be[new] = [_could_be(spellings[at]) for at in new.tolist()]
        doubtful, alphabets = _between_neighbours(could_be[words])
        cases = zip(words[doubtful].tolist(), alphabets.tolist(), strict=True)
        chosen = (_spelled(spellings[at], alphabet) for at, alphabet in cases)
        words[doubtful] = [places.setdefault(spelling, len(places)) for spelling in chosen]
    return list(places), ids


def _could_be(spelling: str) -> int:
    if _SYMBOL.fullmatch(spelling):
        return 0
    return sum(alphabet for alphabet, pattern in _PATTERNS if pattern.fullmatch(spelling))


def _between_neighbours(could_be: Ints) -> tuple[Ints, Ints]:
    """The words in doubt whose neighbours agree on an alphabet that they could be in, and that."""
    choices = np.bitwise_count(could_be)
    telling, doubtful = np.flatnonzero(choices == 1), np.flatnonzero(choices > 1)
    if not len(telling):
        return telling, telling
    following = np.searchsorted(telling, doubtful)
    before, after = (telling.take(at, mode="clip") for at in (following - 1, following))
    agreed = could_be[before] & could_be[after] & could_be[doubtful]
    return doubtful[agreed > 0], agreed[agreed > 0]


@lru_cache(maxsize=1 << 16)
def _spelled(spelling: str, alphabet: int) -> str:
    """A word stays as it was written, unless that changes its term."""
    other = respelled(spelling, alphabet)
    return spelling if fold(other) == fold(undisguise(spelling)) else other
