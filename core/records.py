"""Results as JSON."""

import dataclasses
import datetime
import decimal
import math
from collections.abc import Mapping
from typing import Any


def plain(value: Any) -> Any:
    """A value as the lists, dictionaries, numbers and strings that JSON has."""
    if value is None or isinstance(value, str | int):
        return value
    if dataclasses.is_dataclass(value):
        shown = (field.name for field in dataclasses.fields(value) if field.repr)
        return {name: plain(getattr(value, name)) for name in shown}
    if isinstance(value, Mapping) or hasattr(value, "_asdict"):
        items = (value if isinstance(value, Mapping) else value._asdict()).items()
        return {str(key): plain(item) for key, item in items}
    if isinstance(value, list | tuple):
        return list(map(plain, value))
    if isinstance(value, decimal.Decimal):
        return int(value) if value.as_tuple().exponent == 0 else float(value)
    if isinstance(value, float):
        return value if math.isfinite(value) else str(value)
    return value.isoformat() if isinstance(value, datetime.date | datetime.time) else str(value)
