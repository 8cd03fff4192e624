"""Offer a Python function to DuckDB. Its annotations give its types there."""

import inspect
import re
import time
from collections import deque
from collections.abc import Callable, Hashable, Iterator, Mapping, Sized
from contextlib import contextmanager
from copy import copy
from dataclasses import dataclass, field, make_dataclass
from functools import partial
from threading import Lock
from typing import Any, TypeVar, cast

import duckdb
import numpy as np
import pyarrow as pa
from cachetools import LRUCache
from duckdb.func import FunctionNullHandling, PythonUDFType

from ...core.errors import EcholineError, SqlError, WarehouseError
from ...core.kernel import OutOfBounds
from ...core.records import NullError, columns, decoder, encoder, item_type, unwrapped
from .documents import by_words
from .searcher import NOTHING, Searcher
from .work import Work

Call = TypeVar("Call", bound=Callable[..., Any])
Kept = TypeVar("Kept", bound=Sized)
Result = TypeVar("Result")
Columns = Mapping[str, object]

_SCALARS = {str: pa.string(), int: pa.int64(), float: pa.float64(), bool: pa.bool_()}
_SQL_NAMES = dict(zip(_SCALARS.values(), ["VARCHAR", "BIGINT", "DOUBLE", "BOOLEAN"], strict=True))
# DuckDB's messages quote queries and texts, so only how one opens tells what it is.
_IN_FUNCTION = "Invalid Input Error: Python exception occurred while executing the UDF: "
# Ctrl-C in DuckDB's own code, in one of our functions, and in the file system of S3. It may come
# as a function is entered, before any `try`, so it cannot be noted as other failures are.
_INTERRUPTED = re.compile(
    "Query interrupted|INTERRUPT Error"
    rf"|({_IN_FUNCTION}|Traceback \(most recent call last\):\n( .*\n)*)KeyboardInterrupt:"
)


@dataclass(eq=False)
class Context:
    """What functions know of the connection that calls them, on whichever thread they run."""

    searcher: Searcher = NOTHING
    next_searcher: Searcher = NOTHING
    work: Work = field(default_factory=Work)
    arguments: Mapping[str, object] = field(default_factory=dict)
    # The analysed texts of the latest calls, which the next step of a check needs again.
    recent: LRUCache[Hashable, Sized] = field(default_factory=partial(by_words, 1_000_000, 4))
    _lock: Lock = field(default_factory=Lock)

    def kept(self, make: Callable[..., Kept], *arguments: Hashable) -> Kept:
        key = make, self.searcher, *arguments
        with self._lock:
            found = self.recent.get(key)
        if found is None:
            found = make(*arguments)
            with self._lock:
                self.recent[key] = found
        return cast(Kept, found)


_OF_CONNECTION = Context, Searcher, Work
CONTEXTS: dict[int, Context] = {}  # by the number that the connection's `_searcher()` gives
_FAILURES: deque[tuple[float, EcholineError]] = deque(maxlen=256)  # each with its time


@dataclass(frozen=True)
class Batches:
    """For long results: the function yields columns, which go through Arrow. SQL gets a list."""

    row: Any


class Vectors(Batches):
    """A row for each of many calls, made at once: the function gets a list for each argument."""


def rows(**fields: Any) -> Any:
    """A list of records that have no class in Python. The function gives a dict for each."""
    return list[make_dataclass("Row", fields.items())]  # type: ignore[misc]


def batches(**fields: Any) -> Batches:
    return Batches(item_type(rows(**fields)))


def vectors(**fields: Any) -> Vectors:
    return Vectors(item_type(rows(**fields)))


@dataclass(frozen=True)
class Function:
    """It gives NULL, without being called, if NULL stands where no annotation allows it.

    A NULL argument takes the parameter's default, if there is one. SQL passes `_searcher()` for a
    parameter of type `Context`, `Searcher` or `Work`.
    """

    name: str
    call: Callable[..., Any]
    returns: Any
    # DuckDB would run a search while it only plans a query, and once per use of the result, unless
    # told that it is volatile. That also stops filters from passing it, so views go without.
    is_volatile: bool

    def register(self, connection: duckdb.DuckDBPyConnection) -> None:
        declared = inspect.signature(self.call).parameters.values()
        kinds = [int if one.annotation in _OF_CONNECTION else one.annotation for one in declared]
        decoders = list(map(_argument_decoder, declared))
        is_batched = isinstance(self.returns, Batches)
        returns = list[self.returns.row] if is_batched else self.returns  # type: ignore[name-defined]
        encode = list if is_batched else encoder(returns)
        if isinstance(self.returns, Vectors):
            *kinds, returns = (item_type(kind) or kind for kind in (*kinds, returns))

        def one(*arguments: Any) -> Any:
            try:
                given = [decode(value) for decode, value in zip(decoders, arguments, strict=True)]
                return encode(self.call(*given))
            except NullError:
                return None
            except EcholineError as error:
                _note(error)
                raise
            except IndexError as error:
                if all(parameter.annotation not in (Context, Searcher) for parameter in declared):
                    raise
                if not isinstance(error, OutOfBounds):  # a bug, or numpy was given stored positions
                    raise IndexError(f"{error}. {_PERHAPS_DAMAGE}") from error
                _note(_STRAY_POSITION)
                raise copy(_STRAY_POSITION) from error

        def many(*vectors: pa.ChunkedArray) -> pa.Array:
            given = [vector.to_pylist() for vector in vectors]
            schema = pa.schema(arrow_type(self.returns.row))
            if isinstance(self.returns, Vectors):
                return _lists([one(given[0][0], *given[1:])], schema).flatten()
            return _lists(list(map(one, *given)), schema)

        offered = many if is_batched else one
        # DuckDB counts the parameters, and would take a star to accept any types.
        offered.__signature__ = inspect.Signature(  # type: ignore[attr-defined]
            [inspect.Parameter(p.name, p.POSITIONAL_OR_KEYWORD) for p in declared]
        )
        *parameters, result = (
            connection.sqltype(_sql_type(arrow_type(kind))) for kind in (*kinds, returns)
        )
        connection.create_function(
            self.name,
            offered,
            list(parameters),
            result,
            type=PythonUDFType.ARROW if is_batched else PythonUDFType.NATIVE,
            null_handling=FunctionNullHandling.SPECIAL,
            side_effects=self.is_volatile,
        )


FUNCTIONS: list[Function] = []


def sql_function(name: str, returns: Any = None, volatile: bool = True) -> Callable[[Call], Call]:
    """A function whose name starts with `_` is there for the macros alone."""

    def offer(call: Call) -> Call:
        FUNCTIONS.append(Function(name, call, returns or call.__annotations__["return"], volatile))
        return call

    return offer


# Its result follows from its arguments and the snapshot, and DuckDB may work it out at any time.
pure_function = partial(sql_function, volatile=False)


def arrow_type(kind: Any) -> pa.DataType:
    kind = unwrapped(kind)
    if item := item_type(kind):
        return pa.list_(arrow_type(item))
    return _SCALARS.get(kind) or pa.struct({n: arrow_type(k) for n, k in columns(kind).items()})


@contextmanager
def translate_errors() -> Iterator[None]:
    """DuckDB keeps only the message of what a function raises. Raise the original instead."""
    began = time.monotonic()
    try:
        yield
    except (duckdb.Error, pa.ArrowException, OSError, RuntimeError) as error:
        message = str(error)
        if _INTERRUPTED.match(message):
            raise KeyboardInterrupt from None
        for noted, failure in _FAILURES.copy():
            if noted >= began and message.startswith(_as_reported(failure)):
                raise copy(failure) from None
        # A stream's failures come as OSError too, but with no number from the system.
        if isinstance(error, RuntimeError) or (isinstance(error, OSError) and error.errno):
            raise
        raise SqlError(message) from error


def directly(call: Callable[..., Result], *arguments: Any) -> Result:
    """Call what a function calls, but not through DuckDB. Damage is reported as it is there."""
    try:
        return call(*arguments)
    except SystemError as error:  # Ctrl-C in a kernel
        raise error.__cause__ or error from None
    except OutOfBounds as error:
        raise copy(_STRAY_POSITION) from error


def _note(failure: EcholineError) -> None:
    """Without its traceback, which holds the texts."""
    _FAILURES.appendleft((time.monotonic(), copy(failure)))


def _as_reported(failure: EcholineError) -> str:
    message = f"{_IN_FUNCTION}{type(failure).__name__}: {failure}"
    return message.replace("\0", r"\0").encode(errors="backslashreplace").decode()


def _argument_decoder(parameter: inspect.Parameter) -> Callable[[Any], Any]:
    if parameter.annotation is Context:
        return CONTEXTS.__getitem__
    if parameter.annotation is Searcher:
        return lambda number: CONTEXTS[number].searcher
    if parameter.annotation is Work:
        return lambda number: CONTEXTS[number].work
    decode, default = decoder(parameter.annotation, parameter.name), parameter.default
    return decode if default is parameter.empty else lambda v: default if v is None else decode(v)


def _lists(results: list[list[Columns] | None], schema: pa.Schema) -> pa.Array:
    tables = [[pa.record_batch(batch, schema=schema) for batch in row or ()] for row in results]
    offsets = np.cumsum([0, *(sum(map(len, row)) for row in tables)])
    flat = [batch.to_struct_array() for row in tables for batch in row]
    values = pa.concat_arrays(flat) if flat else pa.array([], pa.struct(schema))
    return pa.ListArray.from_arrays(offsets.astype(np.int32), values)


def _sql_type(kind: pa.DataType) -> str:
    if pa.types.is_list(kind):
        return f"{_sql_type(kind.value_type)}[]"
    if pa.types.is_struct(kind):
        return f"""STRUCT({", ".join(f'"{f.name}" {_sql_type(f.type)}' for f in kind)})"""
    return _SQL_NAMES[kind]


_PERHAPS_DAMAGE = "If `echoline verify` finds every file sound, this is a bug in echoline."
_STRAY_POSITION = WarehouseError(
    "An index points outside its segment. Run `echoline verify` to find the damaged file."
)
