"""Turn a Python function of one row into a DuckDB function."""

import inspect
from collections.abc import Callable, Mapping
from dataclasses import dataclass
from typing import Any

import duckdb
import numpy as np
import pyarrow as pa
from duckdb.func import FunctionNullHandling, PythonUDFType

Columns = Mapping[str, object]
Ids = list[int] | None  # an optional list of `doc_id`s

TEXT, INTEGER, REAL, FLAG = pa.string(), pa.int64(), pa.float64(), pa.bool_()
INTEGERS = pa.list_(INTEGER)
_SQL_TYPES = {TEXT: "VARCHAR", INTEGER: "BIGINT", REAL: "DOUBLE", FLAG: "BOOLEAN"}


@dataclass(frozen=True)
class Rows:
    """The result of a function that yields batches of columns. SQL gets a list to unnest."""

    schema: pa.Schema


def rows(**columns: pa.DataType) -> Rows:
    return Rows(pa.schema(columns))


@dataclass(frozen=True)
class Function:
    """A function gives NULL, without being called, if an argument with no default is NULL."""

    name: str
    call: Callable[..., Any]
    parameters: tuple[pa.DataType, ...]
    returns: pa.DataType | Rows
    reads_snapshot: bool  # `call` takes the searcher before its SQL arguments
    # DuckDB would run a search while it only plans a query, and once per use of the result, unless
    # told that it has side effects. That also stops filters from passing it, so views go without.
    is_search: bool

    def register(self, connection: duckdb.DuckDBPyConnection, run: Callable[..., Any]) -> None:
        """Add it to a database. Each call goes through `run(function, arguments)`."""
        declared = list(inspect.signature(self.call).parameters.values())[self.reads_snapshot :]

        def one(*arguments: Any) -> Any:
            given = [
                parameter.default if value is None else value
                for parameter, value in zip(declared, arguments, strict=True)
            ]
            is_null = any(value is inspect.Parameter.empty for value in given)
            return None if is_null else run(self, given)

        def vectorised(*vectors: pa.ChunkedArray) -> pa.Array:
            results = map(one, *(vector.to_pylist() for vector in vectors))
            if isinstance(self.returns, Rows):
                return _lists(list(results), self.returns.schema)
            return pa.array(list(results), self.returns)

        # For one row and a short list, Arrow is the longer way.
        is_plain = self.is_search and isinstance(self.returns, pa.ListType)
        offered = one if is_plain else vectorised
        # DuckDB counts the parameters, and would take a star to accept any types.
        offered.__signature__ = inspect.Signature(  # type: ignore[attr-defined]
            [inspect.Parameter(p.name, p.POSITIONAL_OR_KEYWORD) for p in declared]
        )
        connection.create_function(
            self.name,
            offered,
            [connection.sqltype(_sql_type(parameter)) for parameter in self.parameters],
            connection.sqltype(_sql_type(self.returns)),
            type=PythonUDFType.NATIVE if is_plain else PythonUDFType.ARROW,
            null_handling=FunctionNullHandling.SPECIAL,
            side_effects=self.is_search,
        )


def _lists(results: list[list[Columns] | None], schema: pa.Schema) -> pa.Array:
    batches = [[pa.record_batch(batch, schema=schema) for batch in row or ()] for row in results]
    offsets = np.cumsum([0, *(sum(map(len, row)) for row in batches)])
    flat = [batch.to_struct_array() for row in batches for batch in row]
    values = pa.concat_arrays(flat) if flat else pa.array([], pa.struct(schema))
    return pa.ListArray.from_arrays(offsets.astype(np.int32), values)


def _sql_type(kind: pa.DataType | Rows) -> str:
    if isinstance(kind, Rows):
        return _sql_type(pa.list_(pa.struct(kind.schema)))
    if pa.types.is_list(kind):
        return f"{_sql_type(kind.value_type)}[]"
    if pa.types.is_struct(kind):
        return f"""STRUCT({", ".join(f'"{f.name}" {_sql_type(f.type)}' for f in kind)})"""
    return _SQL_TYPES[kind]


FUNCTIONS: list[Function] = []


def sql_function(
    name: str, *parameters: pa.DataType, returns: pa.DataType | Rows, is_search: bool = False
) -> Callable[[Callable[..., Any]], Callable[..., Any]]:
    """Offer a function to SQL. One whose name starts with `_` is there for the macros alone."""

    def offer(call: Callable[..., Any]) -> Callable[..., Any]:
        reads_snapshot = "searcher" in inspect.signature(call).parameters
        FUNCTIONS.append(Function(name, call, parameters, returns, reads_snapshot, is_search))
        return call

    return offer
