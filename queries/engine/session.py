"""A private in-memory DuckDB, with views over one searcher and the kernels as functions."""

import glob
import re
import threading
from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from importlib import import_module, resources
from pathlib import Path
from typing import Any, cast

import duckdb
import numpy as np
import pyarrow as pa

from ...core.errors import EcholineError, SqlError, WarehouseError
from ...warehouse.schema import CODES, DOCUMENTS, TEXTS, Table
from .literals import decoded, encoded, literal
from .searcher import Searcher
from .udf import FUNCTIONS, Function, Rows

Record = dict[str, Any]

# The scripts in order, each with the module that offers its functions. A session starts with what
# a search needs, and adds the rest at the first query that is anything else.
_SEARCHING = {n: f"{n}.functions" for n in ("measures", "units", "retrieval", "passages")}
_REST = {
    n: f"{n}.functions"
    for n in ("views", "exact", "pairs", "authorship", "intrinsic", "information")
}
SCRIPTS = (*_SEARCHING, *_REST)

# How DuckDB reports Ctrl-C, in its own code and in one of our functions.
_INTERRUPTED = re.compile(r"^Query interrupted|KeyboardInterrupt:|^INTERRUPT Error")


def script(name: str) -> str:
    return (resources.files("echoline.sql") / f"{name}.sql").read_text("utf-8")


class Session:
    def __init__(
        self, searcher: Searcher, spill: Path | None, memory_limit: int | None = None
    ) -> None:
        self._connection = duckdb.connect(
            config={
                # Nothing may reach the network unasked.
                "autoinstall_known_extensions": False,
                "autoload_known_extensions": False,
                # So that a query can name a data frame of the program that runs it.
                "python_scan_all_frames": True,
                "temp_directory": str(spill or ""),
                **({"memory_limit": f"{memory_limit}B"} if memory_limit else {}),
            }
        )
        self._connection.execute("SET enable_progress_bar = false")  # it writes among the results
        self._failures: dict[str, EcholineError] = {}
        self._threads = threading.local()
        self.is_described = False
        self.searcher = searcher
        self._registered: set[str] = set()
        self._is_complete, self._completing = False, threading.Lock()
        self._register(_SEARCHING.values())
        self._define(_SEARCHING)

    @property
    def connection(self) -> duckdb.DuckDBPyConnection:
        """The database, with every view, macro and function."""
        self._complete()
        return self._connection

    def __reduce__(self) -> tuple[object, ...]:
        """A worker on another machine opens a session of its own, on the same searcher."""
        return Session, (self.searcher, None)

    def show(self, searcher: Searcher) -> None:
        """Point the views and functions at a searcher. The user's own tables stay."""
        self.searcher = searcher
        if self._is_complete:
            self._show_searcher()

    def records(self, query: str, parameters: Mapping[str, object]) -> list[Record]:
        """Run one of the product's own queries, from any thread."""
        if not query.startswith("FROM _comparisons("):
            self._complete()
        with self.translate_errors():
            return _records(self._cursor().execute(query, parameters))

    def search(self, macro: str, text: str, arguments: Mapping[str, object]) -> list[Record]:
        """Run `sources` or `finding` for a text, from any thread.

        Planning takes longer than a search, so a thread keeps its plan while only the text changes.
        DuckDB lets no bound parameter into a kept plan, hence the literals.
        """
        given = "".join(f", {name} := {literal(value)}" for name, value in arguments.items())
        cursor, statement = self._cursor(), f"FROM {macro}({decoded('$1::VARCHAR')}{given})"
        with self.translate_errors():
            if self._threads.prepared != statement:
                cursor.execute(f"PREPARE _search AS {statement}")
                self._threads.prepared = statement
            return _records(cursor.execute(f"EXECUTE _search({encoded(text)})"))

    @contextmanager
    def translate_errors(self) -> Iterator[None]:
        """DuckDB wraps what a function raises in a traceback. Raise the original instead."""
        try:
            yield
        except (duckdb.Error, pa.ArrowException, OSError, RuntimeError) as error:
            if _INTERRUPTED.search(str(error)):
                raise KeyboardInterrupt from None
            for message, failure in list(self._failures.items()):
                if message in str(error):
                    raise failure from None
            if isinstance(error, BrokenPipeError | RuntimeError):
                raise
            raise SqlError(str(error)) from error

    def close(self) -> None:
        self._connection.close()
        self.searcher = Searcher([])

    def _cursor(self) -> duckdb.DuckDBPyConnection:
        if not hasattr(self._threads, "cursor"):
            self._threads.cursor, self._threads.prepared = self._connection.cursor(), None
        return cast(duckdb.DuckDBPyConnection, self._threads.cursor)

    def _complete(self) -> None:
        with self._completing:
            if not self._is_complete:
                self._register(_REST.values())
                self._show_searcher()
                self._define(_REST)
                self._is_complete = True

    def _register(self, modules: Iterable[str]) -> None:
        for module in modules:
            import_module(f"..{module}", __package__)
        for function in FUNCTIONS:
            if function.name not in self._registered:
                function.register(self._connection, self._call)
                self._registered.add(function.name)

    def _define(self, scripts: Iterable[str]) -> None:
        """It may be done again, after an interruption."""
        statements = "\n".join(map(script, scripts))
        self._connection.execute(re.sub("(?m)^CREATE", "CREATE OR REPLACE", statements))

    def _show_searcher(self) -> None:
        searcher = self.searcher
        with self.translate_errors():
            for table in (DOCUMENTS, TEXTS, CODES):
                self._show_files(table)
        ids = [reader.segment.entry.id for reader in searcher.readers]
        unseen = [reader.segment.doc_ids[~reader.searched] for reader in searcher.readers]
        self.load("_segments", segment=pa.array(ids, pa.string()))
        self.load(
            "_removed",
            segment=pa.array(ids, pa.string()).take(
                np.repeat(np.arange(len(ids)), [len(u) for u in unseen])
            ),
            doc_id=np.concatenate([np.empty(0, np.int64), *unseen]),
        )

    def _call(self, function: Function, arguments: Sequence[object]) -> object:
        try:
            result = function.call(*[self.searcher][: function.reads_snapshot], *arguments)
            return list(result) if isinstance(function.returns, Rows) else result
        except (EcholineError, IndexError) as error:
            failure = error if isinstance(error, EcholineError) else _STRAY_POSITION
            if failure is not error and not function.reads_snapshot:
                raise
            self._failures[str(failure)] = failure
            raise failure from error

    def _show_files(self, table: Table) -> None:
        for reader in self.searcher.readers:
            remote = reader.segment.storage.filesystem
            if remote and not self._connection.filesystem_is_registered("s3"):
                self._connection.register_filesystem(remote)
        # DuckDB takes every path for a glob, and no file at all for an error.
        paths = [glob.escape(reader.segment.path(table)) for reader in self.searcher.readers]
        if paths:
            files = duckdb.ConstantExpression(paths)
            rows = f"read_parquet({files}, hive_partitioning = false)"
        else:
            rows = f"_no_{table.name}"
            self.load(
                rows, **dict(zip(table.schema.names, table.schema.empty_table(), strict=True))
            )
        self._connection.execute(f"CREATE OR REPLACE VIEW _stored_{table.name} AS FROM {rows}")

    def load(self, name: str, /, **columns: object) -> None:
        """Make a small table from Arrow or numpy columns."""
        self._connection.register("_loading", pa.table(columns))
        self._connection.execute(f"CREATE OR REPLACE TABLE {name} AS FROM _loading")
        self._connection.unregister("_loading")


def _records(result: duckdb.DuckDBPyConnection) -> list[Record]:
    names = [column[0] for column in result.description]
    return [dict(zip(names, row, strict=True)) for row in result.fetchall()]


_STRAY_POSITION = WarehouseError(
    "An index points outside its segment. Run `echoline verify` to find the damaged file."
)
