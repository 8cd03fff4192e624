"""Whether two wordings differ in more than their typography, their spelling, or a slip."""

import re
from enum import IntEnum, auto
from os.path import commonprefix

from ....indexer.analysis.normalisation import fold, undisguise
from .numbers import values
from .settings import SETTINGS

_NO_LETTER = re.compile(r"[\W_⁰¹²³⁴-⁹]+")  # a raised figure marks a note
_PLAIN_WORDS = re.compile(r"(?:[^\W\d_]|\s)+")
_FIGURE_IN_WORD = re.compile(r"\d[^\W\d]|[^\W\d]\d")
_SIGNS = {"&": "and", "%": "percent"}
# British and American spelling: colour, organise, centre, travelled, anaemia, defence.
_VARIANTS = re.compile(
    r"(?<=\w\w\wo)u(?=r)|(?<=\w\w[iy])z(?=[eia])|(?<=\w\w[bt])re(?=s?\Z)|(?<=\w\w\wl)l(?=[eio])"
    r"|(?<=\w)[ao](?=e\w\w)|(?<=[ft]en)c(?=es?\Z)"
)
_USUAL = {"z": "s", "re": "er", "c": "s"}
# What OCR takes for what. An f may be a long s.
_MISREAD = {"rn": "m", "cl": "d", "li": "h", "ii": "u", "vv": "w", "1": "l", "i": "l", "0": "o"}
_MISREAD |= {"b": "h", "c": "e", "f": "s", "5": "s", "n": "u", "v": "u", "j": "l"}
_MISREADING = re.compile("|".join(_MISREAD))


class Likeness(IntEnum):
    NONE = auto()
    SLIP = auto()  # one letter apart
    LOOKALIKE = auto()  # as OCR confuses them, though both may be words: fail, fall
    SPELLING = auto()
    SAME = auto()


def likeness(ours: str, theirs: str, language: str) -> Likeness:
    a, b = _letters(ours), _letters(theirs)
    if a == b:
        if values(ours, language) != values(theirs, language):
            return Likeness.NONE
        is_split = all(map(_PLAIN_WORDS.fullmatch, (ours, theirs)))
        is_split &= len(ours.split()) != len(theirs.split())
        return Likeness.SPELLING if is_split else Likeness.SAME
    if not a:  # the source may have the number of a page, a verse or a note in its text
        return Likeness.SLIP if b.isdigit() else Likeness.NONE
    if not b or abs(len(a) - len(b)) > 2 + len(a) // 8 or (a.isdigit() and b.isdigit()):
        return Likeness.NONE
    if _usual(a) == _usual(b):
        return Likeness.SPELLING
    if _shape(a) == _shape(b):
        is_no_word = bool(_FIGURE_IN_WORD.search(theirs)) and a.isalpha()
        return Likeness.SPELLING if is_no_word else Likeness.LOOKALIKE
    is_slip = len(a) >= SETTINGS.slip_letters and _are_one_apart(a, b)
    return Likeness.SLIP if is_slip or a == b.rstrip("0123456789") else Likeness.NONE


def _letters(text: str) -> str:
    for sign, word in _SIGNS.items():
        text = text.replace(sign, word)
    return fold(undisguise(_NO_LETTER.sub("", text).lower()))


def _usual(letters: str) -> str:
    return _VARIANTS.sub(lambda found: _USUAL.get(found[0], ""), letters)


def _shape(letters: str) -> str:
    return _MISREADING.sub(lambda found: _MISREAD[found[0]], letters)


def _are_one_apart(a: str, b: str) -> bool:
    """In their middle. A letter at either end makes another word: amoral, keepers."""
    head = len(commonprefix([a, b]))
    tail = len(commonprefix([a[head:][::-1], b[head:][::-1]]))
    return bool(head and tail) and max(len(a), len(b)) - head - tail == 1
