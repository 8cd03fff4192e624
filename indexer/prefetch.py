"""A hint for kernels that know where they will soon read or write. numba has none of its own."""

from typing import Any

from llvmlite import ir
from numba import types
from numba.core import cgutils
from numba.extending import intrinsic

# How many turns of a loop it takes for a hint to arrive.
AHEAD = 32

_FLAG = ir.IntType(32)
_READ, _KEEP, _DATA = _FLAG(0), _FLAG(3), _FLAG(1)


@intrinsic  # type: ignore[untyped-decorator]
def prefetch(_: object, array: Any, index: Any) -> tuple[Any, Any]:
    """Start to load an element, by its flat index. An index out of bounds does no harm."""

    def generate(context: Any, builder: Any, _: object, arguments: Any) -> Any:
        given = context.make_array(array)(context, builder, arguments[0])
        at = context.cast(builder, arguments[1], index, types.intp)
        if array.layout == "C":
            address = builder.gep(given.data, [at])
        else:
            stride = builder.extract_value(given.strides, array.ndim - 1)
            address = cgutils.pointer_add(builder, given.data, builder.mul(at, stride))
        kind = ir.FunctionType(ir.VoidType(), [cgutils.voidptr_t, _FLAG, _FLAG, _FLAG])
        hint = cgutils.get_or_insert_function(builder.module, kind, "llvm.prefetch.p0")
        builder.call(hint, [builder.bitcast(address, cgutils.voidptr_t), _READ, _KEEP, _DATA])
        return context.get_dummy_value()

    return types.void(array, index), generate
