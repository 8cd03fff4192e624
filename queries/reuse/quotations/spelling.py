"""Whether two wordings differ in more than their typography, their spelling, or a slip."""

import re
from enum import IntEnum, auto
from os.path import commonprefix

from ....indexer.analysis import Analysis
from ....indexer.analysis.normalisation import fold, undisguise
from .settings import SETTINGS

_NO_LETTER = re.compile(r"[\W_⁰¹²³⁴-⁹]+")  # a raised figure marks a note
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
    SPELLING = auto()
    SAME = auto()


def likeness(ours: str, theirs: str, language: str) -> Likeness:
    a, b = _letters(ours), _letters(theirs)
    if a == b:
        return (
            Likeness.NONE if a.isdigit() and _figures(ours) != _figures(theirs) else Likeness.SAME
        )
    if not a:  # the source may have the number of a page, a verse or a note in its text
        return Likeness.SLIP if b.isdigit() else Likeness.NONE
    if not b or abs(len(a) - len(b)) > 2 + len(a) // 8 or (a.isdigit() and b.isdigit()):
        return Likeness.NONE
    if _usual(a) == _usual(b):
        return Likeness.SPELLING
    # "He" and "be" are both words, so neither is a misreading.
    if _shape(a) == _shape(b) and not _are_stop_words(f"{ours} {theirs}", language):
        return Likeness.SPELLING
    is_slip = len(a) >= SETTINGS.slip_letters and _are_one_apart(a, b)
    return Likeness.SLIP if is_slip or a == b.rstrip("0123456789") else Likeness.NONE


def _are_stop_words(text: str, language: str) -> bool:
    return not Analysis(text).stems(language).is_content.any()


def _letters(text: str) -> str:
    for sign, word in _SIGNS.items():
        text = text.replace(sign, word)
    return fold(undisguise(_NO_LETTER.sub("", text).lower()))


def _figures(number: str) -> str:
    """1,000 is 1000, and 1.5 is not 15."""
    return re.sub(r"\D(?=\d{3}(?!\d))|^\D+|\D+$", "", number).replace(",", ".")


def _usual(letters: str) -> str:
    return _VARIANTS.sub(lambda found: _USUAL.get(found[0], ""), letters)


def _shape(letters: str) -> str:
    return _MISREADING.sub(lambda found: _MISREAD[found[0]], letters)


def _are_one_apart(a: str, b: str) -> bool:
    """In their middle. A letter at either end makes another word: amoral, keepers."""
    head = len(commonprefix([a, b]))
    tail = len(commonprefix([a[head:][::-1], b[head:][::-1]]))
    return bool(head and tail) and max(len(a), len(b)) - head - tail == 1
