"""How hot loops are compiled, and the array types that they take."""

import logging
import os
import sys
from collections.abc import Callable
from functools import cache
from pathlib import Path
from typing import Any, TypeVar, cast

import numpy as np
from llvmlite import ir
from numba import types
from numba.core import cgutils
from numba.core.registry import CPUDispatcher
from numba.extending import intrinsic
from numpy.typing import NDArray

from .compiling.cache import KernelCache
from .compiling.signatures import signature

Ints = NDArray[np.integer[Any]]
Floats = NDArray[np.floating[Any]]
Flags = NDArray[np.bool_]
Bytes = NDArray[np.uint8]
Hashes = NDArray[np.uint64]

Function = TypeVar("Function", bound=Callable[..., Any])


class OutOfBounds(IndexError):
    """A kernel was led outside an array. If it followed stored positions, those are damaged."""


class _Kernel(CPUDispatcher):  # type: ignore[misc]
    """What `numba.njit` makes, with an error of its own. Kernels call each other past this."""

    def __call__(self, *arguments: Any, **named: Any) -> Any:
        try:
            return CPUDispatcher.__call__(self, *arguments, **named)
        except IndexError as error:
            raise OutOfBounds(f"{self.__name__} was led outside an array") from error
        except SystemError as error:
            # Ctrl-C while numba hands back a result is wrapped, once for each array in it.
            cause: BaseException = error
            while isinstance(cause, SystemError) and cause.__cause__:
                cause = cause.__cause__
            raise cause from None

    def _compile_for_args(self, *arguments: Any) -> Any:
        """numba calls this when Python first gives a kernel some types."""
        kinds = tuple(map(self.typeof_pyval, arguments))
        if log := os.environ.get("ECHOLINE_SIGNATURES"):
            with Path(log).open("a") as file:
                print(sys._getframe(2).f_globals["__name__"], signature(self, kinds), file=file)
        if not self._cache.has(kinds, self.targetctx):
            _announce()
            if self._cache.is_writable:
                from .compiling import ahead  # only a first run needs it

                ahead.prepare(signature(self, kinds))
        return super()._compile_for_args(*arguments)

    def get_call_template(self, kinds: Any, named: Any) -> Any:
        """Or a kernel that another calls would be compiled once more for each constant."""
        return super().get_call_template(tuple(map(types.unliteral, kinds)), named)


@cache
def _announce() -> None:
    logging.getLogger("echoline").info("Compiling kernels. Later runs will start sooner.")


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
    compiled = _Kernel(function, targetoptions={**options, "no_cfunc_wrapper": True})
    compiled._cache = KernelCache(function)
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
