"""How hot loops are compiled, and the array types that they take."""

import logging
from collections.abc import Callable
from contextlib import suppress
from numbers import Number
from typing import Any, TypeVar, cast

import numba
import numpy as np
from numba.core import event
from numba.core.caching import FunctionCache
from numba.core.runtime import rtsys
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
            return self._load_overload(signature, context)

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


def kernel(function: Function) -> Function:
    """Compile a loop that checks no bounds: its caller vouches for the arrays."""
    return _compiled(function, boundscheck=False)


def checked_kernel(function: Function) -> Function:
    """Compile a loop that follows positions read from disk, where damage must not be a crash."""
    return _compiled(function, boundscheck=True)


def _compiled(function: Function, boundscheck: bool) -> Function:
    compiled = numba.njit(nogil=True, boundscheck=boundscheck, error_model="numpy")(function)
    # With nowhere to write a cache, each process compiles for itself.
    with suppress(RuntimeError):
        compiled._cache = _QuickCache(function)
    return cast(Function, compiled)
