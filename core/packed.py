"""Numbers of so many bits each, end to end. Python and kernels index them as an array."""

import operator
from typing import Any

import numpy as np
import pyarrow as pa
from llvmlite import ir
from numba import types
from numba.core import cgutils
from numba.extending import (
    NativeValue,
    intrinsic,
    make_attribute_wrapper,
    models,
    overload,
    register_model,
    unbox,
)
from numpy.typing import NDArray

from .kernel import Bytes, Hashes, Ints, hint, kernel

_FIELDS = "address", "width", "size"
_WORD = ir.IntType(64)
_WIDEST = 57  # bits that eight bytes hold, wherever in the first they start


class _PackedType(types.Type):  # type: ignore[misc]
    def __init__(self) -> None:
        super().__init__("packed")


class Packed:
    """Seven more bytes must be there to read after the last number."""

    _numba_type_ = _PackedType()

    def __init__(self, content: NDArray[Any], width: int, size: int) -> None:
        if not (0 < width <= 32 and 0 <= size * width <= 8 * content.nbytes):
            raise ValueError("it is too short for its numbers")
        self._content = content  # which keeps the address good
        self.address, self.width, self.size = content.ctypes.data, width, size

    @classmethod
    def of(cls, values: Ints, width: int) -> "Packed":
        return cls(packed(values, width), width, len(values))

    def __len__(self) -> int:
        return self.size

    def __getitem__(self, which: Any) -> Any:
        """By a number, a slice or an array of numbers."""
        if isinstance(which, slice):
            steps = range(self.size)[which]
            stretch = np.empty(len(steps), np.uint32)
            _unpack(self, steps.start, steps.step, stretch)
            return stretch
        places = np.asarray(which, np.int64, order="C")
        values = np.empty(places.shape, np.uint32)
        _take(self, places.ravel(), values.ravel())
        return values[()]


def width_for(count: int) -> int:
    """The bits of the numbers below this one."""
    return max(1, (count - 1).bit_length())


def readable(width: int) -> int:
    return width if width <= _WIDEST else 64


def packed(values: Ints, width: int) -> NDArray[np.uint32]:
    """As a column to store. Each value must fit."""
    words = np.empty(len(values) * width // 64 + 2, np.uint64)
    _pack(values if values.itemsize == 8 else values.view(np.uint32), width, words)
    return words.view(np.uint32)


@kernel
def _pack(values: Ints, width: int, words: Hashes) -> None:
    word, filled, row = np.uint64(0), 0, 0
    for at in range(len(values)):
        value = np.uint64(values[at])
        words[np.uint64(row)] = word = word | value << np.uint64(filled)
        is_full = filled + width >= 64
        word = value >> np.uint64(1) >> np.uint64(63 - filled) if is_full else word
        row, filled = row + is_full, (filled + width) & 63
    words[row], words[row + 1] = word, 0


@kernel
def _unpack(numbers: Packed, first: int, step: int, values: Ints) -> None:
    for at in range(len(values)):
        values[at] = numbers[first + at * step]


@kernel
def _take(numbers: Packed, places: Ints, values: Ints) -> None:
    for at in range(len(values)):
        values[at] = numbers[places[at]]


@intrinsic  # type: ignore[untyped-decorator]
def bits_at(_: object, address: Any, bit: Any) -> tuple[Any, Any]:
    """At least 57 bits from a bit of the memory at an address. Nothing is checked."""

    def generate(context: Any, builder: Any, _: object, given: Any) -> Any:
        byte = builder.add(given[0], builder.lshr(given[1], _WORD(3)))
        word = builder.load(builder.inttoptr(byte, _WORD.as_pointer()), align=1)
        return builder.lshr(word, builder.and_(given[1], _WORD(7)))

    return types.uint64(types.int64, types.int64), generate


@intrinsic  # type: ignore[untyped-decorator]
def number_at(_: object, address: Any, index: Any, kind: Any) -> tuple[Any, Any]:
    """An element of the array at an address, whose numpy type is given. Nothing is checked."""

    def generate(context: Any, builder: Any, _: object, given: Any) -> Any:
        first = builder.inttoptr(given[0], context.get_data_type(kind.dtype).as_pointer())
        return builder.load(builder.gep(first, [given[1]]), align=1)

    return kind.dtype(types.int64, types.int64, kind), generate


@intrinsic  # type: ignore[untyped-decorator]
def array_at(_: object, address: Any, size: Any, kind: Any) -> tuple[Any, Any]:
    """The same as an array to read, whose bounds a checked kernel checks."""
    array = types.Array(kind.dtype, 1, "C", readonly=True)

    def generate(context: Any, builder: Any, _: object, given: Any) -> Any:
        made, element = (
            context.make_array(array)(context, builder),
            context.get_data_type(kind.dtype),
        )
        step = _WORD(context.get_abi_sizeof(element))
        data = builder.inttoptr(given[0], element.as_pointer())
        layout = {"shape": [given[1]], "strides": [step], "itemsize": step}
        context.populate_array(made, data=data, meminfo=None, **layout)
        return made._getvalue()

    return array(types.int64, types.int64, kind), generate


@intrinsic  # type: ignore[untyped-decorator]
def _packed_of(_: object, address: Any, width: Any, size: Any) -> tuple[Any, Any]:
    def generate(context: Any, builder: Any, signature: Any, given: Any) -> Any:
        return cgutils.make_anonymous_struct(builder, given)

    return Packed._numba_type_(types.int64, types.int64, types.int64), generate


@kernel
def packed_at(row: Ints, at: int) -> Packed:
    """The numbers whose address, width and size stand in a row."""
    return _packed_of(row[at], row[at + 1], row[at + 2])  # type: ignore[no-any-return]


@intrinsic  # type: ignore[untyped-decorator]
def prefetch_bit(_: object, address: Any, bit: Any) -> tuple[Any, Any]:
    def generate(context: Any, builder: Any, _: object, given: Any) -> Any:
        byte = builder.add(given[0], builder.lshr(given[1], _WORD(3)))
        hint(builder, builder.inttoptr(byte, cgutils.voidptr_t))
        return context.get_dummy_value()

    return types.void(types.int64, types.int64), generate


@register_model(_PackedType)
class _PackedModel(models.StructModel):  # type: ignore[misc]
    def __init__(self, manager: object, kind: object) -> None:
        super().__init__(manager, kind, [(name, types.int64) for name in _FIELDS])


for _name in _FIELDS:
    make_attribute_wrapper(_PackedType, _name, _name)


@unbox(_PackedType)  # type: ignore[untyped-decorator]
def _unbox(kind: Any, given: Any, c: Any) -> Any:
    made = cgutils.create_struct_proxy(kind)(c.context, c.builder)
    for name in _FIELDS:
        number = c.pyapi.object_getattr_string(given, name)
        setattr(made, name, c.pyapi.long_as_longlong(number))
        c.pyapi.decref(number)
    return NativeValue(made._getvalue())


@overload(len)  # type: ignore[untyped-decorator]
def _length(numbers: Any) -> Any:
    def length(numbers: Any) -> Any:
        return numbers.size

    return length if isinstance(numbers, _PackedType) else None


@overload(operator.getitem)  # type: ignore[untyped-decorator]
def _item(numbers: Any, at: Any) -> Any:
    def item(numbers: Any, at: Any) -> Any:
        # A position that was read from a damaged file must not be a crash.
        if np.uint64(at) >= np.uint64(numbers.size):
            raise IndexError
        bits = bits_at(numbers.address, np.int64(at) * numbers.width)
        return np.int64(bits) & ((1 << numbers.width) - 1)

    return item if isinstance(numbers, _PackedType) and isinstance(at, types.Integer) else None


def binary_column(kind: pa.DataType, content: Bytes, cuts: Ints) -> pa.Array:
    """Stretches of some bytes as an Arrow column, with no copy."""
    buffers = [None, pa.py_buffer(cuts), pa.py_buffer(content)]
    return pa.Array.from_buffers(kind, len(cuts) - 1, buffers)
