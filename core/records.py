"""A result is declared once, as a dataclass or a named tuple. Its other forms follow from that."""

import dataclasses
import datetime
import decimal
import math
from collections.abc import Callable, Mapping, Sequence
from functools import cache
from operator import getitem
from types import NoneType, UnionType
from typing import (
    Annotated,
    Any,
    Literal,
    TypeVar,
    Union,
    cast,
    get_args,
    get_origin,
    get_type_hints,
)

from .errors import UsageError
from .limits import QUERY_CHARS, too_long

Field = TypeVar("Field")
Record = dict[str, Any]
Convert = Callable[[Any], Any]

# A field that the SQL function does not give: a macro or the caller adds it.
Added = Annotated[Field, "added"]


class NullError(ValueError):
    """NULL stands where the declaration allows none."""


@cache
def columns(kind: Any) -> dict[str, Any]:
    """The fields that a SQL function gives or takes, with their types. Empty if it is no record."""
    hints = get_type_hints(kind, include_extras=True) if _is_record(kind) else {}
    return {name: hint for name, hint in hints.items() if get_origin(hint) is not Annotated}


def unwrapped(kind: Any) -> Any:
    """The type of the values that are not None."""
    if get_origin(kind) is Literal:
        return str
    if get_origin(kind) in (Union, UnionType):
        return unwrapped(next(one for one in get_args(kind) if one is not NoneType))
    return kind


def item_type(kind: Any) -> Any:
    """None if it is no list."""
    return next(iter(get_args(kind)), None) if get_origin(kind) in (list, tuple, Sequence) else None


@cache
def encoder(kind: Any) -> Convert:
    """To what DuckDB takes fastest: tuples, and none of numpy's numbers. A dict may be a record."""
    kind = unwrapped(kind)
    convert = _valid_text if kind is str else _number if kind is float else kind
    if item := item_type(kind):
        each = encoder(item)

        def convert(values: Any) -> Any:
            return list(map(each, values))
    elif fields := [(name, encoder(hint)) for name, hint in columns(kind).items()]:

        def convert(record: Any) -> Any:
            get = getitem if isinstance(record, dict) else getattr
            return tuple([encode(get(record, name)) for name, encode in fields])

    return lambda value: None if value is None else convert(value)


@cache
def decoder(kind: Any, name: str = "") -> Convert:
    """From the dicts and lists that DuckDB gives. Keys that the record lacks are passed over.

    What has a `name` is a user's argument, and is held to the limits.
    """
    is_optional, kind = NoneType in get_args(kind), unwrapped(kind)
    convert: Convert | None = None
    if item := item_type(kind):
        each, collect = decoder(item, name), tuple if get_origin(kind) is tuple else list

        def convert(values: Any) -> Any:
            try:
                return collect(map(each, values))
            except NullError:
                raise UsageError(f"{name} must hold no NULL.") from None
    elif kind is str and name:

        def convert(text: Any) -> Any:
            if len(text) > QUERY_CHARS:
                raise UsageError(f"{name} {too_long(text)}")
            return text
    elif _is_record(kind):
        fields = [(key, decoder(hint, name and key)) for key, hint in get_type_hints(kind).items()]
        optional = _keyword_defaults(kind)

        def convert(row: Any) -> Any:
            row = row | {key: value for key, value in optional if row.get(key) is None}
            return kind(**{key: decode(row[key]) for key, decode in fields if key in row})

    def decoded(value: Any) -> Any:
        if value is None and not is_optional:
            raise NullError
        return convert(value) if convert and value is not None else value

    return decoded


def from_row(kind: type[Field], row: Record, **added: object) -> Field:
    record: Field = decoder(cast(Any, kind))(row | added)
    return record


def plain(value: Any, is_whole: bool = False) -> Any:
    """A value as JSON has it. A whole one has the fields that are in no record, too."""
    if value is None or isinstance(value, str | int):
        return value
    if dataclasses.is_dataclass(value):
        names = [f.name for f in dataclasses.fields(value)] if is_whole else shown_fields(value)
        return {name: plain(getattr(value, name), is_whole) for name in names}
    if isinstance(value, Mapping) or hasattr(value, "_asdict"):
        items = (value if isinstance(value, Mapping) else value._asdict()).items()
        return {str(key): plain(item, is_whole) for key, item in items}
    if isinstance(value, list | tuple):
        return [plain(item, is_whole) for item in value]
    if isinstance(value, decimal.Decimal):
        return int(value) if value.as_tuple().exponent == 0 else float(value)
    if isinstance(value, float):
        return value if math.isfinite(value) else str(value)
    return value.isoformat() if isinstance(value, datetime.date | datetime.time) else str(value)


def shown_fields(kind: Any) -> list[str]:
    """Those that are left out of a dataclass's `repr` are in no record."""
    return [field.name for field in dataclasses.fields(kind) if field.repr]


def _valid_text(text: str) -> str:
    """Half of a surrogate pair becomes one question mark, so that no offset moves."""
    return str.__str__(text) if text.isascii() else text.encode("utf-8", "replace").decode()


def _number(value: float) -> float | str:
    """DuckDB would take NaN for NULL."""
    return float(value) if value == value else "nan"


def _keyword_defaults(kind: Any) -> list[tuple[str, object]]:
    """The fields that a row may leave NULL, with the value that they then have."""
    fields = dataclasses.fields(kind) if dataclasses.is_dataclass(kind) else ()
    return [
        (f.name, f.default) for f in fields if f.kw_only and f.default is not dataclasses.MISSING
    ]


def _is_record(kind: Any) -> bool:
    return dataclasses.is_dataclass(kind) or hasattr(kind, "_fields")
