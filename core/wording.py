"""Numbers, sizes and users' text, as people read and write them."""

import re

from .errors import UsageError

# Control codes, and the marks that reverse or break the line that they stand in.
UNPRINTABLE = re.compile("[\x00-\x1f\x7f-\x9f\u2028-\u202e\u2066-\u2069]")


def printable(text: str) -> str:
    return UNPRINTABLE.sub(lambda found: ascii(found[0])[1:-1], text)


def counted(number: int, noun: str) -> str:
    return f"{number:,} {noun}" if number == 1 else f"{number:,} {noun}s"


def percent(share: float) -> str:
    """Only nothing is 0%, and only everything is 100%."""
    rounded = f"{share:.0%}"
    return {"0%": "<1%", "100%": ">99%"}.get(rounded, rounded) if 0 < share < 1 else rounded


_SIZE = re.compile(r"\s*(\d+(?:\.\d+)?)\s*([kmgt])(i?)b?\s*", re.IGNORECASE)


def parse_bytes(size: str) -> int:
    """`500MB`, `2GB` or `1.5GiB`, in bytes."""
    found = _SIZE.fullmatch(size)
    if not found:
        raise UsageError(f"{size!r} is not a size. Write it as 500MB or 2GB.")
    base: int = 1024 if found[3] else 1000
    return int(float(found[1]) * base ** (1 + "kmgt".index(found[2].lower())))


def two_figures(number: float) -> str:
    """0.012 and 570, with a power of ten only for the very small."""
    rounded = f"{number:.2g}"
    return f"{float(rounded):,.0f}" if float(rounded) >= 100 else rounded
