"""How hot loops are compiled, and the array types that they take."""

import logging
from collections.abc import Callable
from contextlib import suppress
from numbers import Number
from typing import Any, TypeVar, cast

import numpy as np
from llvmlite import ir
from numba import types
from numba.core import cgutils, event
from numba.core.caching import FunctionCache
from numba.core.registry import CPUDispatcher
from numba.core.runtime import rtsys
from numba.extending import intrinsic
from numpy.typing import NDArray

Ints = NDArray[np.integer[Any]]
Floats = NDArray[np.floating[Any]]
Flags = NDArray[np.bool_]
Bytes = NDArray[np.uint8]
Hashes = NDArray[np.uint64]

Function = TypeVar("Function", bound=Callable[..., Any])


class _CompilationNotice(event.Listener):  # type: ignore[misc]
    """Says once why a first run is slow."""

    is_due = True

    def on_start(self, _: object) -> None:
        if self.is_due:
            self.is_due = False
            logging.getLogger("echoline").info("Compiling kernels. Later runs will start sooner.")

    def on_end(self, _: object) -> None:
        pass


event.register("numba:compile", _CompilationNotice())


class _QuickCache(FunctionCache):  # type: ignore[misc]
    """numba's own cache first loads the whole compiler, and scipy, which take 0.4 seconds.

    Compiled code needs only the runtime, and a compilation loads the rest by itself.
    """

    def load_overload(self, signature: object, context: object) -> object:
        rtsys.initialize(context)
        with self._guard_against_spurious_io_errors():
            try:
                return self._load_overload(signature, context)
            except (ImportError, AttributeError):  # an upgrade has moved a class that it names
                return self.flush()

    def _index_key(self, signature: object, codegen: object) -> object:
        return super()._index_key(signature, codegen), _inlined(self._py_func)


def _inlined(function: Any) -> tuple[object, ...]:
    """The numbers and kernels that are compiled into one. numba watches only its own file, so an
    upgrade that changed another would leave it stale.
    """
    code = function.__code__
    found = [code.co_code, code.co_names, *(c for c in code.co_consts if isinstance(c, Number))]
    for value in map(function.__globals__.get, code.co_names):
        if isinstance(value, Number):
            found.append(value)
        elif called := getattr(value, "py_func", None):
            found.append(_inlined(called))
    return tuple(found)


class OutOfBounds(IndexError):
    """A kernel was led outside an array. If it followed stored positions, those are damaged."""


class _Kernel(CPUDispatcher):  # type: ignore[misc]
    """What `numba.njit` makes, with an error of its own. Kernels call each other past this."""

    def __call__(self, *arguments: Any, **named: Any) -> Any:
        try:
            return CPUDispatcher.__call__(self, *arguments, **named)
        except IndexError as error:
            raise OutOfBounds(f"{self.__name__} was led outside an array") from error


def kernel(function: Function) -> Function:
    """Compile a loop that checks no bounds: its caller vouches for the arrays."""
    return _compiled(function, boundscheck=False)


def checked_kernel(function: Function) -> Function:
    """Compile a loop that follows positions read from disk, where damage must not be a crash."""
    return _compiled(function, boundscheck=True)


def plain(keys: Hashes) -> Hashes:
    """A plain array, copied only if need be: a kernel is compiled anew for each other layout."""
    return keys if keys.flags.carray and keys.dtype == np.uint64 else keys.astype(np.uint64, "C")


def _compiled(function: Function, boundscheck: bool) -> Function:
    options = {"nopython": True, "nogil": True, "boundscheck": boundscheck, "error_model": "numpy"}
    compiled = _Kernel(function, targetoptions=options)
    # With nowhere to write a cache, each process compiles for itself.
    with suppress(RuntimeError):
        compiled._cache = _QuickCache(function)
    return cast(Function, compiled)


# How many turns of a loop it takes for a hint to arrive.
AHEAD = 32

_FLAG = ir.IntType(32)
_READ, _KEEP, _DATA = _FLAG(0), _FLAG(3), _FLAG(1)


@intrinsic  # type: ignore[untyped-decorator]
def bit_count(_: object, number: Any) -> tuple[Any, Any]:
    return number(number), lambda _, builder, __, given: builder.ctpop(given[0])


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
        hint(builder, builder.bitcast(address, cgutils.voidptr_t))
        return context.get_dummy_value()

    return types.void(array, index), generate


def hint(builder: Any, address: Any) -> None:
    kind = ir.FunctionType(ir.VoidType(), [cgutils.voidptr_t, _FLAG, _FLAG, _FLAG])
    call = cgutils.get_or_insert_function(builder.module, kind, "llvm.prefetch.p0")
    builder.call(call, [address, _READ, _KEEP, _DATA])
