"""A record's version, as a string that sorts as the value itself does."""

import re
from contextlib import suppress
from datetime import UTC, date, datetime
from decimal import Decimal
from email.utils import parsedate_to_datetime

from ...core.dates import date_of

_NUMBER = re.compile(r"[+-]?(?:\d+(?:\.\d*)?|\.\d+)(?:[eE][+-]?\d{1,4})?", re.ASCII)
_EARLY, _RELEASE = "!", "#"  # they sort before a point, and that before any digit
_COMPLEMENT = str.maketrans("0123456789", "9876543210")
# As in v1.10.2-rc1+build. Nine digits before a point are seconds since 1970.
_DOTTED = re.compile(
    r"(?:(?:v|r|rev|version)[ ._-]?)?(\d{1,8}(?:\.\d{1,30})*)(?:-([a-z][\w.-]*))?(?:\+[\w.-]+)?",
    re.ASCII | re.IGNORECASE,
)
_BIAS = 5 * 10**8  # beyond the exponent of any number that a cell can hold


def version_of(value: object) -> str | None:
    """As `sortable`, but a text of numbers and points goes part by part: 1.10 is after 1.9."""
    token = sortable(value)
    dotted = _DOTTED.fullmatch(value.strip()) if isinstance(value, str) else None
    if not token or token[0] == "t" or (token[0] == "s" and not dotted):
        return token
    if not dotted:
        return token + _RELEASE
    parts = [Decimal(part) for part in dotted[1].split(".")]
    while parts[1:] and not parts[-1]:
        parts.pop()
    early = dotted[2] and re.sub(r"\d+", lambda run: _number(Decimal(run[0])) + " ", dotted[2])
    return "n" + ".".join(map(_number, parts)) + (_EARLY + early if early else _RELEASE)


def sortable(value: object) -> str | None:
    """A text that spells a number or a time counts as one. None: it has no order.

    The first letter tells the kind, so a number is before any text, and that before any time.
    """
    if isinstance(value, str):
        value = _spelled(value.strip())
    if isinstance(value, bool) or (value != value) is not False:  # NaN, NaT or NA
        return None
    if isinstance(value, int | float | Decimal):
        number = Decimal(str(value))
        return "n" + _number(number) if number.is_finite() else None
    if isinstance(value, datetime):
        with suppress(OverflowError):
            moment = value.astimezone(UTC).replace(tzinfo=None) if value.tzinfo else value
            return "t" + moment.isoformat(timespec="microseconds")
        return None
    if isinstance(value, date):
        return f"t{value.isoformat()}T00:00:00.000000"
    return "s" + value if value and isinstance(value, str) else None


def _spelled(text: str) -> Decimal | datetime | str:
    if _NUMBER.fullmatch(text):
        return Decimal(text)
    if found := date_of(text):
        return found
    with suppress(ValueError, OverflowError):
        return parsedate_to_datetime(text)  # as RSS and HTTP write it
    return text


def _number(number: Decimal) -> str:
    """Its sign, its exponent and its digits. Below zero, the last two run backwards."""
    if not number:
        return "1"
    digits = "".join(map(str, number.as_tuple().digits)).rstrip("0")
    size = f"{number.adjusted() + _BIAS:09d}{digits}"
    return "2" + size if number > 0 else f"0{size.translate(_COMPLEMENT)}~"
