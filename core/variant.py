"""Parquet's Variant encoding, in one run of bytes: the names of its keys, and then the value.

DuckDB sorts every DOUBLE in a VARIANT after every integer and decimal, so that 1.5 > 2 there. A
float is therefore written as the decimal that it prints as. It takes 16 bytes though 8 would hold
its digits, and is known again by that.
"""

import json
import struct
from collections.abc import Callable, Mapping, Sequence
from datetime import UTC, date, datetime, time, timedelta
from decimal import Decimal
from functools import lru_cache
from itertools import accumulate, pairwise
from typing import Any
from uuid import UUID

_PRIMITIVE, _SHORT_TEXT, _OBJECT, _ARRAY = range(4)
# The first byte of each primitive value, in the order of the specification.
(
    _NULL, _TRUE, _FALSE, _INT8, _INT16, _INT32, _INT64, _DOUBLE, _DECIMAL4, _DECIMAL8, _DECIMAL16,
    _DATE, _INSTANT, _TIMESTAMP, _FLOAT, _BINARY, _TEXT, _TIME, _INSTANT_NS, _TIMESTAMP_NS, _UUID,
) = (bytes([number << 2]) for number in range(21))  # fmt: skip

_EPOCH, _TICK = datetime(1970, 1, 1), timedelta(microseconds=1)
_DEEPEST = 32  # what lies deeper is kept as JSON text
_VECTOR = 64  # floats in a longer list are not compared one by one, and stay as they are
_LARGEST_BINARY = 2**16  # a run holds every document's fields in memory, so pictures stay out


def encode(value: object) -> bytes:
    """Equal values give equal bytes. What has no type here is kept as text."""
    names: dict[str, int] = {}
    body = _encoded(value, names, 0)
    return _dictionary(tuple(names)) + body


def decode(data: bytes, path: Sequence[str] = ()) -> Any:
    """The value, or only the part of it under some keys. None if there is none."""
    width = (data[0] >> 6) + 1
    count = int.from_bytes(data[1 : 1 + width], "little")
    start = 1 + width * (count + 2)
    end = start + int.from_bytes(data[start - width : start], "little")
    return _decoded(data, end, _names(data[:end], count, width), path)


def _encoded(value: Any, names: dict[str, int], depth: int) -> bytes:
    if write := _WRITERS.get(type(value)):
        return write(value)
    if depth == _DEEPEST and isinstance(value, Mapping | list | tuple):
        return _text(json.dumps(value, ensure_ascii=False, default=str))
    if isinstance(value, Mapping):
        items = sorted({str(key): one for key, one in value.items()}.items())
        ids = [names.setdefault(key, len(names)) for key, _ in items]
        return _container(_OBJECT, ids, [_encoded(one, names, depth + 1) for _, one in items])
    if isinstance(value, list | tuple):
        if len(value) > _VECTOR and all(type(one) is float for one in value):
            return _container(_ARRAY, [], list(map(_double, value)))
        return _container(_ARRAY, [], [_encoded(one, names, depth + 1) for one in value])
    if hasattr(value, "tolist"):  # numpy's
        return _encoded(value.tolist(), names, depth)
    if (value != value) is not False:  # pandas' NA and NaT
        return _NULL
    write = next((w for kind, w in _WRITERS.items() if isinstance(value, kind)), None)
    return write(value) if write else _text(str(value))


def _container(kind: int, ids: list[int], parts: list[bytes]) -> bytes:
    offsets = list(accumulate(map(len, parts), initial=0))
    if offsets[-1] < 256 and max(ids, default=0) < 256:
        return bytes([kind, len(parts), *ids, *offsets]) + b"".join(parts)
    header = kind | (0b11111 if kind == _OBJECT else 0b111) << 2  # every number has four bytes
    numbers = len(parts), *ids, *offsets
    return struct.pack(f"<B{len(numbers)}I", header, *numbers) + b"".join(parts)


@lru_cache(maxsize=256)
def _dictionary(names: tuple[str, ...]) -> bytes:
    spelled = list(map(_utf8, names))
    numbers = len(names), *accumulate(map(len, spelled), initial=0)
    if max(numbers) < 256:
        return bytes([1, *numbers]) + b"".join(spelled)
    return struct.pack(f"<B{len(numbers)}I", 0b11000001, *numbers) + b"".join(spelled)


def _utf8(text: str) -> bytes:
    try:
        return text.encode()
    except UnicodeEncodeError:  # half of a surrogate pair
        return text.encode("utf-16", "surrogatepass").decode("utf-16", "replace").encode()


def _text(text: str) -> bytes:
    data = _utf8(text)
    if len(data) < 64:
        return bytes([len(data) << 2 | _SHORT_TEXT]) + data
    return _TEXT + struct.pack("<I", len(data)) + data


def _binary(data: bytes) -> bytes:
    return _BINARY + struct.pack("<I", len(data)) + data if len(data) <= _LARGEST_BINARY else _NULL


def _integer(number: int) -> bytes:
    if -(2**63) <= number < 2**63:
        return _INT64 + struct.pack("<q", number)
    return _decimal(Decimal(number))


def _double(number: float) -> bytes:
    return _DOUBLE + struct.pack("<d", number)


def _float(number: float) -> bytes:
    if number != number:  # which is how pandas says that a value is missing
        return _NULL
    return _decimal(Decimal(repr(float(number))), is_float=True)


def _decimal(number: Decimal, is_float: bool = False) -> bytes:
    exponent = number.as_tuple().exponent
    if not isinstance(exponent, int):
        return _NULL if number.is_nan() else _double(float(number))
    scale = max(0, -exponent)
    if max(number.adjusted() + 1, 0) + scale > 38:
        return _double(float(number)) if is_float else _text(str(number))
    numerator, denominator = number.as_integer_ratio()
    digits = numerator * 10**scale // denominator
    is_narrow = not is_float and abs(digits) < 10**18 and scale <= 18
    kind, size = (_DECIMAL8, 8) if is_narrow else (_DECIMAL16, 16)
    return kind + bytes([scale]) + int.to_bytes(digits, size, "little", signed=True)


def _moment(moment: datetime) -> bytes:
    offset = moment.utcoffset()
    since = moment.replace(tzinfo=None) - _EPOCH - (offset or timedelta())
    return (_TIMESTAMP if offset is None else _INSTANT) + struct.pack("<q", since // _TICK)


def _time(at: time) -> bytes:
    return _TIME + struct.pack("<q", (datetime.combine(_EPOCH, at, None) - _EPOCH) // _TICK)


_WRITERS: dict[type, Callable[[Any], bytes]] = {
    str: _text,
    type(None): lambda _: _NULL,
    bool: lambda flag: _TRUE if flag else _FALSE,
    int: _integer,
    float: _float,
    Decimal: _decimal,
    datetime: _moment,
    date: lambda day: _DATE + struct.pack("<i", (day - _EPOCH.date()).days),
    time: _time,
    bytes: _binary,
    UUID: lambda one: _UUID + one.bytes,
}


@lru_cache(maxsize=256)
def _names(dictionary: bytes, count: int, width: int) -> list[str]:
    offsets, start = _numbers(dictionary, 1 + width, count + 1, width)
    return [dictionary[start + a : start + b].decode() for a, b in pairwise(offsets)]


def _numbers(data: bytes, at: int, count: int, width: int) -> tuple[Sequence[int], int]:
    """Some unsigned numbers, and where they end."""
    end = at + count * width
    if width == 1:
        return data[at:end], end
    return [int.from_bytes(data[i : i + width], "little") for i in range(at, end, width)], end


def _decoded(data: bytes, at: int, names: list[str], path: Sequence[str] = ()) -> Any:
    kind, header = data[at] & 3, data[at] >> 2
    if kind in (_PRIMITIVE, _SHORT_TEXT):
        if path:
            return None
        return data[at + 1 : at + 1 + header].decode() if kind else _primitive(data, at)
    is_large = header & (16 if kind == _OBJECT else 4)
    (count,), at = _numbers(data, at + 1, 1, 4 if is_large else 1)
    ids, at = _numbers(data, at, count if kind == _OBJECT else 0, (header >> 2 & 3) + 1)
    offsets, at = _numbers(data, at, count + 1, (header & 3) + 1)
    if kind == _ARRAY:
        return [_decoded(data, at + offset, names, path) for offset in offsets[:-1]]
    places = {names[one]: at + offset for one, offset in zip(ids, offsets, strict=False)}
    if path:
        return _decoded(data, places[path[0]], names, path[1:]) if path[0] in places else None
    return {name: _decoded(data, place, names) for name, place in places.items()}


def _primitive(data: bytes, at: int) -> Any:
    kind, at = data[at : at + 1], at + 1

    def signed(size: int, after: int = 0) -> int:
        return int.from_bytes(data[at + after : at + after + size], "little", signed=True)

    if kind in (_NULL, _TRUE, _FALSE):
        return None if kind == _NULL else kind == _TRUE
    if kind in (_INT8, _INT16, _INT32, _INT64):
        return signed(1 << (_INT8, _INT16, _INT32, _INT64).index(kind))
    if kind in (_TEXT, _BINARY):
        content = data[at + 4 : at + 4 + signed(4)]
        return content.decode() if kind == _TEXT else content
    if kind in (_DOUBLE, _FLOAT):
        return struct.unpack_from("<d" if kind == _DOUBLE else "<f", data, at)[0]
    if kind in (_DECIMAL4, _DECIMAL8, _DECIMAL16):
        digits = signed(4 << (_DECIMAL4, _DECIMAL8, _DECIMAL16).index(kind), after=1)
        number = Decimal(f"{digits}e-{data[at]}")
        return float(number) if kind == _DECIMAL16 and abs(digits) < 10**18 else number
    if kind == _UUID:
        return UUID(bytes=data[at : at + 16])
    if kind == _DATE:
        return _EPOCH.date() + timedelta(signed(4))
    moment = _EPOCH + signed(8) // (1000 if kind in (_INSTANT_NS, _TIMESTAMP_NS) else 1) * _TICK
    if kind == _TIME:
        return moment.time()
    return moment.replace(tzinfo=UTC) if kind in (_INSTANT, _INSTANT_NS) else moment
