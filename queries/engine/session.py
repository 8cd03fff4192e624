"""A private in-memory DuckDB, with the scripts of sql/ and the functions that they call."""

import re
import weakref
from importlib import import_module
from itertools import count
from pathlib import Path
from threading import RLock

import duckdb

from ... import sql
from ...warehouse.schema import VIEWED
from .udf import CONTEXTS, FUNCTIONS, Context, Function

_numbers = count()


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
        _give_context(self._database)
        self.defined: set[str] = set()  # the names of the scripts and functions so far
        self._defining = RLock()

    def connect(self) -> tuple[duckdb.DuckDBPyConnection, Context]:
        with self._defining:
            connection = self._database.cursor()
        return connection, _give_context(connection)

    def load(self, *scripts: str) -> None:
        """Each script comes with the functions in queries/SCRIPT/functions.py."""
        with self._defining:
            for script in (script for script in scripts if script not in self.defined):
                self.load(*sql.SCRIPTS[script])
                import_module(f"..{script}.functions", __package__)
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


def _give_context(connection: duckdb.DuckDBPyConnection) -> Context:
    number = next(_numbers)
    CONTEXTS[number] = Context()
    weakref.finalize(connection, CONTEXTS.pop, number)
    connection.execute(f"CREATE TEMP MACRO _searcher() AS {number}")
    connection.execute("SET enable_progress_bar = false")  # it writes among the results
    return CONTEXTS[number]
