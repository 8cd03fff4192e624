"""Guess, with no layout, which text lies under a picture or a shape that floats in front of it.

An honest author makes room for one with empty lines. Lines are taken to be tall, so that such room
is never thought too small.
"""

import io
from collections.abc import Iterable, Iterator

_LINE_CHARS = 90
_LINE_POINTS, _EMPTY_LINE_POINTS = 28, 45
_NARROWEST = 350  # points. Text may run beside a narrower one
_OPAQUE = 230  # of 255, on average


def lines_under(lines: Iterable[str], top: float, width: float, height: float) -> Iterator[str]:
    """`lines` are not yet wrapped, and `top` counts from the first of them."""
    at = 0
    for line in lines if width >= _NARROWEST else ():
        for start in range(0, len(line) or 1, _LINE_CHARS):
            part = line[start : start + _LINE_CHARS]
            is_under = at >= top
            at += _LINE_POINTS if part.strip() else _EMPTY_LINE_POINTS
            if at > top + height:
                return
            if is_under:
                yield part if len(part) == _LINE_CHARS else f"{part} "


def shows_through(picture: bytes | None) -> bool:
    """As a frame or a stamp does. So may one that cannot be looked at."""
    from PIL import Image, ImageStat

    try:
        image = Image.open(io.BytesIO(picture or b""))
        if not image.has_transparency_data:
            return False
        return ImageStat.Stat(image.convert("RGBA")).mean[3] < _OPAQUE
    except (OSError, ValueError, SyntaxError, Image.DecompressionBombError):
        return True
