"""Dates as people write them in metadata, which is stored as text."""

import math
import re
from contextlib import suppress
from datetime import UTC, datetime

# With slashes, nothing tells the day from the month unless the year comes first.
_FORMATS = (
    "%Y-%m, %Y/%m, %Y/%m/%d, %Y-%m-%d, %d.%m.%Y, "
    "%d %B %Y, %d %b %Y, %B %d %Y, %b %d %Y, %B %Y, %b %Y"
)
_YEAR = re.compile(r"(-?\d{1,4})(?:\.0+)?")


def date_of(text: str) -> datetime | None:
    """In UTC. A year or a month stands for its first day."""
    text = " ".join(text.replace(",", " ").split())
    if year := _YEAR.fullmatch(text):
        return datetime(int(year[1]), 1, 1) if int(year[1]) > 0 else None
    with suppress(ValueError, OverflowError):
        found = datetime.fromisoformat(text)
        return found.astimezone(UTC).replace(tzinfo=None) if found.tzinfo else found
    for form in _FORMATS.split(", "):
        with suppress(ValueError):
            return datetime.strptime(text, form)
    return None


def in_time(text: str | None) -> tuple[float, datetime]:
    """Sorts the earliest first, years before 1 too, and last what is no date, such as 0."""
    if found := date_of(text or ""):
        return found.year, found
    year = _YEAR.fullmatch((text or "").strip())
    return (year and int(year[1])) or math.inf, datetime.min
