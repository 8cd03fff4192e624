"""One form for the simplified and the traditional ways to write a Chinese character."""

from functools import cache

from opencc import OpenCC

FIRST_HAN = "\u3400"
_HAN = ((FIRST_HAN, "\u9fff"), ("\U00020000", "\U0003ffff"))


@cache
def simplified(letter: str) -> str:
    """Without regard to its neighbours, so that a letter has one term wherever it stands."""
    if any(first <= letter <= last for first, last in _HAN):
        for converter in _converters():
            letter = converter.convert(letter)
    return letter


@cache
def _converters() -> list[OpenCC]:
    """Hong Kong and Taiwan each have forms of their own."""
    return [OpenCC("hk2s"), OpenCC("tw2s")]
