"""The two lossy codes of Basile's thesis: a digit per word, and a digit per character."""

import sys
import unicodedata
from functools import cache

import numpy as np

from ...core.kernel import Bytes, Ints, kernel
from .characters import Utf8, code_point, code_points
from .normalisation import fold

_KEYS = {2: "abc", 3: "def", 4: "ghi", 5: "jkl", 6: "mno", 7: "pqrs", 8: "tuv", 9: "wxyz"}
DIGIT_BITS, _FILLER = 4, 0xF
_LAST_ALPHABET = 0x3001  # past the Latin, Greek and Cyrillic blocks and the last kind of space


def digits(code: Ints) -> str:
    """Write a code as text."""
    return (code.astype(np.uint8) + ord("0")).tobytes().decode("ascii")


def t9(text: str) -> Bytes:
    """The phone key of each character: 0 for a blank, 2 to 9 for a letter, 1 for the rest.

    A letter that normalises to one of a to z takes that letter's key.
    """
    return _keypad().take(code_points(text))


@kernel
def packed(code: Bytes, starts: Ints, stops: Ints) -> tuple[Bytes, Ints]:
    """Stretches of a code as they are stored, and the cuts between them.

    A byte holds two digits, which halves the work of compressing them. F fills an odd one up.
    """
    cuts = np.zeros(len(starts) + 1, np.int64)
    for i in range(len(starts)):
        cuts[i + 1] = cuts[i] + (stops[i] - starts[i] + 1) // 2
    pairs = np.empty(cuts[-1], np.uint8)
    for i in range(len(starts)):
        given, made = code[starts[i] : stops[i]], pairs[cuts[i] : cuts[i + 1]]
        for at in range(len(given) // 2):
            made[at] = given[2 * at] << 4 | given[2 * at + 1]
        if len(given) % 2:
            made[-1] = given[-1] << 4 | _FILLER
    return pairs, cuts


def packed_t9(texts: Utf8, chars: Ints) -> tuple[Bytes, Ints]:
    """The same for the T9 codes of some texts, which have so many characters each."""
    stops = chars.cumsum()
    code = np.empty(stops[-1] if len(stops) else 0, np.uint8)
    _keys(*texts, _keypad(), code)
    return packed(code, stops - chars, stops)


@kernel
def _keys(utf8: Bytes, starts: Ints, stops: Ints, keypad: Bytes, code: Bytes) -> None:
    written = 0
    for text in range(len(starts)):
        at, stop = int(starts[text]), int(stops[text])
        while at < stop and written < len(code):
            point, size = code_point(utf8, at)
            code[np.uint64(written)] = keypad[np.uint64(point)]
            at, written = at + size, written + 1


@cache
def _keypad() -> Bytes:
    key_of = {letter: key for key, letters in _KEYS.items() for letter in letters}
    keypad = np.ones(sys.maxunicode + 1, np.uint8)
    for point, character in enumerate(map(chr, range(_LAST_ALPHABET))):
        if character.isspace():
            keypad[point] = 0
        elif unicodedata.category(character) in ("Ll", "Lu"):
            keypad[point] = key_of.get(fold(character.lower())[0], 1)
    return keypad
