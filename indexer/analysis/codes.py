"""The two lossy codes of Basile's thesis: a digit per word, and a digit per character."""

import sys
import unicodedata
from functools import cache

import numpy as np

from ..kernel import Bytes, Ints
from .characters import code_points
from .normalisation import fold

_KEYS = {2: "abc", 3: "def", 4: "ghi", 5: "jkl", 6: "mno", 7: "pqrs", 8: "tuv", 9: "wxyz"}
_LAST_ALPHABET = 0x3001  # past the Latin, Greek and Cyrillic blocks and the last kind of space


def digits(code: Ints) -> str:
    """Write a code as text."""
    return (code.astype(np.uint8) + ord("0")).tobytes().decode("ascii")


def t9(text: str) -> Bytes:
    """The phone key of each character: 0 for a blank, 2 to 9 for a letter, 1 for the rest.

    A letter that normalises to one of a to z takes that letter's key.
    """
    points = code_points(text)
    return _keypad().take(points)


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
