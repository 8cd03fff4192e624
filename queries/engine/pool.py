"""The connections on which macros run for Python, with their plans.

Planning takes longer than a search, and DuckDB lets no bound parameter into a plan that it keeps.
So a statement holds none of its arguments, and fetches each through a function.
"""

from collections.abc import Iterable, Iterator, Mapping
from contextlib import contextmanager
from dataclasses import is_dataclass
from functools import cache
from numbers import Integral, Real
from typing import Any

from duckdb import DuckDBPyConnection

from ... import sql
from .searcher import NOTHING, Searcher
from .session import Session
from .udf import CONTEXTS, Context, Function, translate_errors


class Pool:
    """One session serves all of a process's warehouses, with a connection per running call."""

    def __init__(self) -> None:
        self._session = Session(threads=1)  # a call runs on its caller's thread
        self._idle: list[tuple[DuckDBPyConnection, Context, dict[str, str]]] = []
        self._fetcher = cache(self._register_fetcher)

    @contextmanager
    def prepared(
        self, macro: str, searcher: Searcher | None, arguments: Mapping[str, object]
    ) -> Iterator[tuple[DuckDBPyConnection, str]]:
        """A connection that is ready for this call, and the name of the plan."""
        self._session.load(sql.script_of(macro))
        given = ", ".join(f"{name} := {self._fetch(name, arguments[name])}" for name in arguments)
        # After a change to the catalogue, DuckDB would plan an older statement at every use.
        statement = f"FROM {macro}({given}) -- {len(self._session.defined)}"
        try:
            connection, context, plans = self._idle.pop()
        except IndexError:
            (connection, context), plans = self._session.connect(), {}
        context.searcher, context.arguments = searcher or NOTHING, arguments
        try:
            with translate_errors():
                if statement not in plans:
                    connection.execute(f"PREPARE plan_{len(plans)} AS {statement}")
                    plans[statement] = f"plan_{len(plans)}"
                yield connection, plans[statement]
        finally:
            context.searcher, context.arguments = NOTHING, {}
            self._idle.append((connection, context, plans))

    def _fetch(self, name: str, value: object) -> str:
        if not name.isidentifier():
            raise TypeError(f"Unexpected keyword argument {name!r}.")
        if value is None or (isinstance(value, list | tuple) and not value):
            return "NULL" if value is None else "[]"
        return f"{self._fetcher(_type_of(value))}(_searcher(), '{name}')"

    def _register_fetcher(self, kind: Any) -> str:
        name = f"_argument_{hash(kind) % 2**64:x}"
        self._session.register(Function(name, _argument, kind, is_volatile=True))
        return name


def _argument(connection: int, name: str) -> object:
    return CONTEXTS[connection].arguments[name]


def _type_of(value: object) -> Any:
    for kind, abstract in {bool: bool, int: Integral, float: Real, str: str}.items():
        if isinstance(value, abstract):
            return kind
    if is_dataclass(value):
        return type(value)
    if isinstance(value, Iterable):
        return list[_type_of(next(iter(value), 0))]  # type: ignore[misc]
    raise TypeError(f"Expected a text, a number or a list of them, not {value!r}.")
