"""Reduce a word to what matters for matching, in one alphabet. No step depends on the language."""

import re
from itertools import compress, count
from operator import not_

from ...core.unicode import normalise
from .han import FIRST_HAN, simplified

LATIN, CYRILLIC, GREEK = ALPHABETS = (1, 2, 4)  # bits, so that a word can belong to several

# Letters that no reader can tell from Latin ones, and those that only come close.
TWINS = "аеорсухіјѕԁԛԝһӏёїАВЕКМНОРСТУХІЈЅӀοϲϳΑΒΕΖΗΙΚΜΝΟΡΤΥΧϹ"
NEAR_TWINS = "вкмнтαβεζηικμνρτυχɑɡօսոհ"

_AS_LATIN = {
    CYRILLIC: dict(zip("авекмнорстухіјѕԁԛԝһӏ", "abekmhopctyxijsdqwhl", strict=True)),
    GREEK: dict(zip("αβεζηικμνορτυχ", "abezhikmvoptyx", strict=True)),
}
_TO_LATIN = _AS_LATIN[CYRILLIC] | _AS_LATIN[GREEK]
_RARE = "ԁԛԝһӏ"  # these pass for Latin, but no Latin letter is typed in their place
# Likenesses that folding would lose: the small form of a Greek N looks like a v.
_BESIDE_LATIN = str.maketrans("ΝϲϹϳӀɑɡօսոհ", "NcCjIagounh")
_ASCII_LETTER = re.compile("[a-zA-Z]")
_LETTERS = {
    LATIN: re.compile("[a-zß-ɏ]"),
    CYRILLIC: re.compile("[а-ԯ]"),
    GREEK: re.compile("[α-ϻ]"),
}


def _into(twins: dict[str, str]) -> dict[int, str]:
    own = {latin: letter for letter, latin in twins.items() if letter not in _RARE}
    others = {other: own[like] for other, like in _TO_LATIN.items() if like in own}
    return str.maketrans(own | {other: others[other] for other in others if other not in twins})


_INTO = {LATIN: str.maketrans(_TO_LATIN)} | {one: _into(_AS_LATIN[one]) for one in _AS_LATIN}


# Most Latin words have a letter like no other alphabet's, and this tells them quickly.
is_only_latin = re.compile("[abcehijkmopstvxyz]*[dfglnqruw][a-z]*").fullmatch


def decomposed(spelling: str) -> str:
    """In lower case, without ligatures or styled letters, and with its accents apart."""
    if spelling.isascii():
        return spelling.lower()
    if _ASCII_LETTER.search(spelling):
        spelling = spelling.translate(_BESIDE_LATIN)
    return normalise("NFKD", spelling).lower()


def alphabets_in(word: str) -> int:
    """The alphabets that a decomposed word has letters of."""
    if word.isascii():
        return LATIN if _LETTERS[LATIN].search(word) else 0
    return sum(alphabet for alphabet, letters in _LETTERS.items() if letters.search(word))


def could_be_in(word: str) -> int:
    """The alphabets in which a decomposed word can be written, and still look the same."""
    if is_only_latin(word):
        return LATIN
    return sum(one for one in ALPHABETS if alphabets_in(word.translate(_INTO[one])) == one)


def respelled(spelling: str, alphabet: int) -> str:
    beside_latin = spelling.translate(_BESIDE_LATIN) if alphabet == LATIN else spelling
    word = normalise("NFKD", beside_latin).lower()
    return normalise("NFC", word.translate(_INTO[alphabet]))


_ACCENTS = (
    *range(0x0300, 0x0370),  # Latin, Greek and Cyrillic diacritics
    *range(0x0591, 0x05C8),  # Hebrew points
    *range(0x064B, 0x0656),  # Arabic vowel signs, and the hamza on a letter
    0x0640,  # the Arabic stretching stroke
)
# Serbian is written in both alphabets, letter for letter.
_CYRILLIC = "абвгдђежзијклљмнњопрстћуфхцчџш"
_LATIN = "a b v g d đ e ž z i j k l lj m n nj o p r s t ć u f h c č dž š".split()
SERBIAN_LATIN = str.maketrans(
    dict(zip(_CYRILLIC + _CYRILLIC.upper(), [*_LATIN, *map(str.capitalize, _LATIN)], strict=True))
)
# Accents go, also from the letters that Unicode does not take apart.
_BARE = str.maketrans(
    dict.fromkeys(map(chr, _ACCENTS))
    | {"đ": "dj", "ł": "l", "ø": "o", "ı": "i", "æ": "ae", "œ": "oe", "і": "i", "ѕ": "s"}
)
# Arabic, Persian and Urdu keyboards have different forms of these letters, and of the digits.
_ARABIC_FORMS = {"ي": "یىے", "ك": "کڪ", "ه": "ةەہھۃ", "ا": "ٱ", ".": "٫", ",": "٬"} | {
    str(digit): chr(0x0660 + digit) + chr(0x06F0 + digit) for digit in range(10)
}
_FOLDS = (
    _BARE
    | {
        ord(cyrillic): normalise("NFD", latin).translate(_BARE)
        for cyrillic, latin in zip(_CYRILLIC, _LATIN, strict=True)
    }
    | {ord(form): letter for letter, forms in _ARABIC_FORMS.items() for form in forms}
)
_THOUSANDS = re.compile(r"(?<!^0)[.,](?=\d{3}(?!\d))")


def beyond_ascii(words: list[str]) -> list[int]:
    """The places of the words that these steps could change. Most are then spared the calls."""
    if "".join(words).isascii():
        return []
    return list(compress(count(), map(not_, map(str.isascii, words))))


def foldable(words: list[str]) -> list[int]:
    """The same, with the numbers that have a point or a comma."""
    joined = "".join(words)
    if "." not in joined and "," not in joined:
        return beyond_ascii(words)
    return sorted({*beyond_ascii(words), *compress(count(), map(not_, map(str.isalnum, words)))})


def lower(spelling: str) -> str:
    """The word as SQL shows it."""
    return spelling if spelling.isascii() else normalise("NFC", spelling.lower())


def undisguise(spelling: str) -> str:
    """Spell a word in lower case, without ligatures or styled letters, and in one alphabet."""
    if spelling.isascii():
        return spelling
    word = decomposed(spelling)
    if alphabets_in(word).bit_count() > 1 and (possible := could_be_in(word)):
        return respelled(spelling, next(one for one in ALPHABETS if one & possible))
    return normalise("NFC", word)


def fold(word: str) -> str:
    """The term of an undisguised word: no case, no accents, and one form of each letter."""
    if not word.isascii():
        bare = normalise("NFD", word).translate(_FOLDS).casefold()
        word = normalise("NFC", bare) or word
        if word >= FIRST_HAN:
            word = simplified(word[0]) + word[1:]
    # Countries differ in which mark parts the thousands, and which the decimals.
    return _THOUSANDS.sub("", word).replace(",", ".") if "." in word or "," in word else word


def unligated(word: str) -> str:
    """The word whose characters the word-length code counts."""
    return normalise("NFKC", word)
