"""Letters that look alike in the Latin, Cyrillic and Greek alphabets."""

import re
import unicodedata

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


def decomposed(spelling: str) -> str:
    """In lower case, without ligatures or styled letters, and with its accents apart."""
    if _ASCII_LETTER.search(spelling):
        spelling = spelling.translate(_BESIDE_LATIN)
    return unicodedata.normalize("NFKD", spelling).lower()


def alphabets_in(word: str) -> int:
    """The alphabets that a decomposed word has letters of."""
    return sum(alphabet for alphabet, letters in _LETTERS.items() if letters.search(word))


def could_be_in(word: str) -> int:
    """The alphabets in which a decomposed word can be written, and still look the same."""
    return sum(one for one in ALPHABETS if alphabets_in(word.translate(_INTO[one])) == one)


def respelled(spelling: str, alphabet: int) -> str:
    beside_latin = spelling.translate(_BESIDE_LATIN) if alphabet == LATIN else spelling
    word = unicodedata.normalize("NFKD", beside_latin).lower()
    return unicodedata.normalize("NFC", word.translate(_INTO[alphabet]))
