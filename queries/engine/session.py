"""A private in-memory DuckDB, with the scripts of sql/ and the functions that they call."""

import ctypes
import os
import re
import weakref
from collections.abc import Iterable, Iterator, Mapping
from contextlib import contextmanager
from dataclasses import is_dataclass
from functools import cache
from importlib import import_module
from itertools import count
from numbers import Integral, Real
from pathlib import Path
from threading import RLock
from typing import Any, NoReturn

import duckdb

from ... import sql
from ...core.errors import UsageError
from ...warehouse.schema import ALL_DOCUMENTS, VIEWED
from .searcher import NOTHING, Searcher
from .udf import CONTEXTS, FUNCTIONS, Context, Function, translate_errors
from .work import Work

ALL_DOCUMENTS_MACRO = f"CREATE MACRO all_documents() AS {list(ALL_DOCUMENTS)};"
_numbers = count()
_CONNECTIONS = weakref.WeakSet[duckdb.DuckDBPyConnection]()
INHERITED = (
    "This result belongs to the process that this one was forked from. Run its query again here."
)


class Session:
    """It holds no data. Each connection says, through its context, which snapshot it reads."""

    def __init__(self, spill: Path | None = None, **settings: str | int) -> None:
        self._database = duckdb.connect(
            config={
                # Nothing may reach the network unasked.
                "autoinstall_known_extensions": False,
                "autoload_known_extensions": False,
                # So that a query can name a data frame of the program that runs it.
                "python_scan_all_frames": True,
                "temp_directory": str(spill or ""),
                **settings,
            }
        )
        _CONNECTIONS.add(self._database)
        give_context(self._database)
        self._database.execute(ALL_DOCUMENTS_MACRO)
        self.defined: set[str] = set()  # the names of the scripts and functions so far
        self._defining = RLock()

    def connect(self) -> tuple[duckdb.DuckDBPyConnection, Context]:
        with self._defining:
            connection = self._database.cursor()
        _CONNECTIONS.add(connection)
        connection.execute("SET enable_progress_bar = false")  # it writes among the results
        return connection, give_context(connection)

    def load(self, *scripts: str) -> None:
        with self._defining:
            for script in (script for script in scripts if script not in self.defined):
                self.load(*sql.NEEDS.get(script, ()))
                import_functions(script)
                for function in FUNCTIONS:
                    self.register(function)
                # It may be done again, after an interruption.
                if script == "views":
                    self._add_empty_tables()
                self._database.execute(re.sub("(?m)^CREATE", "CREATE OR REPLACE", sql.text(script)))
                self.defined.add(script)

    def register(self, function: Function) -> None:
        with self._defining:
            if f"{function.name}()" not in self.defined:
                function.register(self._database)
                self.defined.add(f"{function.name}()")

    def _add_empty_tables(self) -> None:
        """They stand in for the files of an empty warehouse, since DuckDB needs at least one."""
        for table in VIEWED.values():
            self._database.execute(f"DROP TABLE IF EXISTS _no_{table.name}")
            self._database.from_arrow(table.schema.empty_table()).create(f"_no_{table.name}")


def import_functions(script: str) -> None:
    import_module(f"..{sql.SCRIPTS[script]}.{script}.functions", __package__)


def give_context(connection: duckdb.DuckDBPyConnection, macro: str = "_searcher") -> Context:
    number = next(_numbers)
    CONTEXTS[number] = Context()
    weakref.finalize(connection, CONTEXTS.pop, number)
    connection.execute(f"CREATE TEMP MACRO {macro}() AS {number}")
    return CONTEXTS[number]


def keep_for_good(inherited: object) -> None:
    """A forked child lacks DuckDB's threads, and hangs or crashes in ending them, even at exit."""
    ctypes.pythonapi.Py_IncRef(ctypes.py_object(inherited))


class _Inherited(duckdb.DuckDBPyConnection):
    """A parent's connection in a forked child, where a relation may still lead to it."""

    __slots__ = ()

    def __getattribute__(self, name: str) -> NoReturn:
        raise UsageError(INHERITED)


def _disown_connections() -> None:
    for connection in list(_CONNECTIONS):
        keep_for_good(connection)
        connection.__class__ = _Inherited  # to close it would take locks that nobody may free
    _CONNECTIONS.clear()


if hasattr(os, "register_at_fork"):
    os.register_at_fork(after_in_child=_disown_connections)


class Pool:
    """One session serves all of a process's calls from Python, with a connection per running call.

    Planning takes longer than a search, and DuckDB lets no bound parameter into a plan that it
    keeps. So a statement holds none of its arguments, and fetches each through a function.
    """

    def __init__(self) -> None:
        self._session = Session(threads=1)  # a call runs on its caller's thread
        self._idle: list[tuple[duckdb.DuckDBPyConnection, Context, dict[str, str]]] = []
        self._fetcher = cache(self._register_fetcher)

    @contextmanager
    def prepared(
        self,
        macro: str,
        searcher: Searcher | None,
        work: Work | None,
        arguments: Mapping[str, object],
    ) -> Iterator[tuple[duckdb.DuckDBPyConnection, str]]:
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
        context.work = work or Work()
        try:
            with translate_errors():
                if statement not in plans:
                    connection.execute(f"PREPARE plan_{len(plans)} AS {statement}")
                    plans[statement] = f"plan_{len(plans)}"
                yield connection, plans[statement]
        finally:
            context.searcher, context.arguments = NOTHING, {}
            context.recent.clear()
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
