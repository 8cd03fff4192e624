"""Reduce a word to what matters for matching. No step depends on the language."""

import unicodedata
from itertools import compress, count
from operator import not_

from .alphabets import ALPHABETS, alphabets_in, could_be_in, decomposed, respelled

_ACCENTS = (
    *range(0x0300, 0x0370),  # Latin, Greek and Cyrillic diacritics
    *range(0x0591, 0x05C8),  # Hebrew points
    *range(0x064B, 0x0653),  # Arabic vowel signs
    0x0640,  # the Arabic stretching stroke
)
_FOLDS = str.maketrans(
    {
        **dict.fromkeys(map(chr, _ACCENTS)),
        # Serbian is written in both alphabets, so its Cyrillic letters fold to its Latin ones.
        **dict(zip("абвгдежзијклмнопрстћуфхцчшіѕ", "abvgdezzijklmnoprstcufhccsis", strict=True)),
        **{"ђ": "dj", "љ": "lj", "њ": "nj", "џ": "dz"},
        # Letters that Unicode does not take apart.
        **{"đ": "dj", "ł": "l", "ø": "o", "ı": "i", "æ": "ae", "œ": "oe"},
    }
)


def beyond_ascii(words: list[str]) -> list[int]:
    """The places of the words that these steps could change. Most are then spared the calls."""
    if "".join(words).isascii():
        return []
    return list(compress(count(), map(not_, map(str.isascii, words))))


def lower(spelling: str) -> str:
    """The word as SQL shows it."""
    return spelling if spelling.isascii() else unicodedata.normalize("NFC", spelling.lower())


def undisguise(spelling: str) -> str:
    """Spell a word in lower case, without ligatures or styled letters, and in one alphabet."""
    if spelling.isascii():
        return spelling
    word = decomposed(spelling)
    if alphabets_in(word).bit_count() > 1 and (possible := could_be_in(word)):
        return respelled(spelling, next(one for one in ALPHABETS if one & possible))
    return unicodedata.normalize("NFC", word)


def fold(word: str) -> str:
    """The term of an undisguised word: no case, no accents."""
    if word.isascii():
        return word
    bare = unicodedata.normalize("NFD", word).translate(_FOLDS).casefold()
    return unicodedata.normalize("NFC", bare) or word


def unligated(word: str) -> str:
    """The word whose characters the word-length code counts."""
    return unicodedata.normalize("NFKC", word)
