"""Dates as people write them in metadata, which is stored as text."""

import math
import re
from collections.abc import Sequence
from contextlib import suppress
from datetime import UTC, datetime, timedelta
from email.utils import parsedate_to_datetime

# With slashes, nothing tells the day from the month unless the year comes first.
_FORMATS = (
    "%Y-%m, %Y/%m, %Y/%m/%d, %Y-%m-%d, %d.%m.%Y, "
    "%d %B %Y, %d %b %Y, %B %d %Y, %b %d %Y, %B %Y, %b %Y"
)
_YEAR = re.compile(r"(-?\d{1,4})(?:\.0+)?")
_NUMERIC = re.compile(r"(\d{1,2})[/-](\d{1,2})[/-](\d{4})(?:,? (.+))?")
_EPOCH = re.compile(r"(\d{9,10}|\d{13})(?:\.\d+)?")  # in seconds or milliseconds

Time = tuple[float, datetime]  # the year is infinite if there is no date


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


def in_time(column: Sequence[str | None]) -> list[Time]:
    """For each, what sorts the earliest first, years before 1 too, and last what is no date.

    The column is read as a whole: one 24/11/1859 says that 04/03/1872 is in March.
    """
    texts = {text: (text or "").strip() for text in column}
    numeric = {text: found for text in texts.values() if (found := _NUMERIC.fullmatch(text))}
    is_day_first = any(int(found[1]) > 12 >= int(found[2]) for found in numeric.values())
    is_month_first = any(int(found[2]) > 12 >= int(found[1]) for found in numeric.values())

    def spelled_out(text: str) -> str:
        if not (found := numeric.get(text)):
            return text
        day, month = int(found[1]), int(found[2])
        if max(day, month) > 12:
            month, day = sorted((day, month))
        elif is_day_first == is_month_first and day != month:
            return ""
        elif is_month_first:
            day, month = month, day
        return f"{found[3]}-{month:02}-{day:02} {_on_24_hours(found[4] or '')}"

    times = {given: _time(spelled_out(text)) for given, text in texts.items()}
    return [times[text] for text in column]


def _on_24_hours(clock: str) -> str:
    for form in ("%H:%M", "%H:%M:%S", "%I:%M %p", "%I:%M:%S %p"):
        with suppress(ValueError):
            return datetime.strptime(clock, form).time().isoformat()
    return clock


def _time(text: str) -> Time:
    if found := _since_1970(text) or date_of(text) or _of_mail(text):
        return found.year, found
    year = _YEAR.fullmatch(text)
    return (year and int(year[1])) or math.inf, datetime.min


def _since_1970(text: str) -> datetime | None:
    if not (found := _EPOCH.fullmatch(text)):
        return None
    seconds = float(text) / (1000 if len(found[1]) > 10 else 1)
    return datetime(1970, 1, 1) + timedelta(seconds=seconds)


def _of_mail(text: str) -> datetime | None:
    """As mail and RSS have it: Thu, 24 Nov 1859 09:00:00 +0100."""
    with suppress(ValueError, OverflowError):
        return date_of(parsedate_to_datetime(text).isoformat())
    return None
