"""Reduce a word to what matters for matching. No step depends on the language."""

import re
import unicodedata

# Cyrillic and Greek letters that pass for Latin ones, in either case.
_CYRILLIC_TWINS, _THEIR_LATIN = "авекмнорстухіјѕԁԛԝһ", "abekmhopctyxijsdqwh"
_GREEK_TWINS, _THEIR_LATIN_TOO = "αβεζηικμνορτυχϲ", "abezhikmvoptyxc"
_TO_LATIN = str.maketrans(_CYRILLIC_TWINS + _GREEK_TWINS, _THEIR_LATIN + _THEIR_LATIN_TOO)
_TO_CYRILLIC = str.maketrans(_THEIR_LATIN[:14], _CYRILLIC_TWINS[:14])
_TO_GREEK = str.maketrans(_THEIR_LATIN_TOO[:14], _GREEK_TWINS[:14])
_LATIN, _CYRILLIC, _GREEK = re.compile("[a-z]"), re.compile("[а-ԯ]"), re.compile("[ά-ϲἀ-ῷ]")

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


def lower(spelling: str) -> str:
    """The word as SQL shows it."""
    return spelling if spelling.isascii() else unicodedata.normalize("NFC", spelling.lower())


def undisguise(word: str) -> str:
    """Spell a lower-case word without ligatures or styled letters, and in one alphabet."""
    if word.isascii():
        return word
    word = unicodedata.normalize("NFKC", word).lower()
    if not _LATIN.search(word):
        return word
    in_latin = word.translate(_TO_LATIN)
    if _CYRILLIC.search(in_latin):
        return word.translate(_TO_CYRILLIC)
    if _GREEK.search(in_latin):
        return word.translate(_TO_GREEK)
    return in_latin


def fold(word: str) -> str:
    """The term of an undisguised word: no case, no accents."""
    if word.isascii():
        return word
    bare = unicodedata.normalize("NFD", word).translate(_FOLDS).casefold()
    return unicodedata.normalize("NFC", bare) or word


def length(word: str) -> int:
    """A word's digit in the word-length code: its characters, at most 9."""
    return min(9, len(word if word.isascii() else unicodedata.normalize("NFKC", word)))
