"""Sizes as people write them."""

import re

from .errors import UsageError

_SIZE = re.compile(r"\s*(\d+(?:\.\d+)?)\s*([kmgt])(i?)b?\s*", re.IGNORECASE)


def parse_bytes(size: str) -> int:
    """`500MB`, `2GB` or `1.5GiB`, in bytes."""
    found = _SIZE.fullmatch(size)
    if not found:
        raise UsageError(f"{size!r} is not a size. Write it as 500MB or 2GB.")
    base: int = 1024 if found[3] else 1000
    return int(float(found[1]) * base ** (1 + "kmgt".index(found[2].lower())))
