"""The part that each Unicode character plays in a word."""

import unicodedata
from functools import cache

import numpy as np
from numpy.typing import NDArray

from ..kernel import Bytes

OTHER, LETTER, UNSPACED, MARK, INVISIBLE = range(5)

# Scripts written without spaces, where each letter stands as a word.
_UNSPACED_RANGES = (
    (0x0E00, 0x0EFF),  # Thai, Lao
    (0x1000, 0x109F),  # Myanmar
    (0x1780, 0x17FF),  # Khmer
    (0x3005, 0x30FF),  # iteration marks, hiragana, katakana
    (0x31F0, 0x9FFF),  # Han
    (0xF900, 0xFAFF),  # Han, compatibility forms
    (0xFF66, 0xFF9F),  # half-width katakana
)
UNSPACED_PATTERN = "".join(f"{chr(first)}-{chr(last)}" for first, last in _UNSPACED_RANGES)
_INVISIBLE_RANGES = (
    (0x034F, 0x034F),  # grapheme joiner
    (0xFE00, 0xFE0F),  # variation selectors
    (0xE0000, 0xE01EF),  # tags, further variation selectors
)
# The same for a regular expression, with those format characters that are in use.
INVISIBLE_PATTERN = (
    "\xad\u061c\u180e\u200b-\u200f\u202a-\u202e\u2060-\u206f\ufeff\ufff9-\ufffb"
    + "".join(f"{chr(first)}-{chr(last)}" for first, last in _INVISIBLE_RANGES)
)
_HAN_PLANES = slice(0x20000, 0x40000)
_ALPHABETS, _FIRST_BYTE_BEYOND = 0x3000, 0xE3


def code_points(text: str) -> NDArray[np.uint32]:
    """A text as a read-only array, with an entry for each of its offsets."""
    return np.frombuffer(text.encode("utf-32-le", "replace"), np.uint32)


def character_classes(utf8: Bytes) -> Bytes:
    """By code point, for those of some text. To look them all up takes ten times as long."""
    return _classes(_ALPHABETS if utf8.max() < _FIRST_BYTE_BEYOND else _HAN_PLANES.start)


@cache
def _classes(looked_up: int) -> Bytes:
    points = np.arange(looked_up, dtype="<u4").tobytes().decode("utf-32le", "surrogatepass")
    categories = np.frombuffer("".join(map(unicodedata.category, points)).encode(), "S2")
    groups = categories.astype("S1")
    classes = np.zeros(0x110000, np.uint8)
    classes[: len(points)] = np.select(
        [categories == b"Cf", groups == b"M", (groups == b"L") | (groups == b"N")],
        [INVISIBLE, MARK, LETTER],
        OTHER,
    )
    classes[_HAN_PLANES] = UNSPACED
    for first, last in _UNSPACED_RANGES:
        script = classes[first : last + 1]
        script[script == LETTER] = UNSPACED
    for first, last in _INVISIBLE_RANGES:
        classes[first : last + 1] = INVISIBLE
    classes[0xFF9E:0xFFA0] = MARK  # the voicing marks of half-width katakana
    # Raised digits mark footnotes, and these modifier letters are typed as apostrophes.
    classes[[ord(character) for character in "⁰¹²³⁴⁵⁶⁷⁸⁹ʹʻʼʽ"]] = OTHER
    # Hangul fillers are letters by name, and blanks to the eye.
    classes[[0x115F, 0x1160, 0x3164, 0xFFA0]] = OTHER
    return classes
