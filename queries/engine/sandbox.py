"""Run SQL that a stranger wrote. It may read the views and call the public macros, and no more.

Three walls: its syntax tree must pass, DuckDB is locked with no access beyond the segments, and
our own functions refuse paths and models. The last holds for the whole process.
"""

import json
import re
from collections.abc import Iterator, Mapping
from typing import Any

import duckdb

from ... import sql
from ...core.arrow_values import values_of
from ...core.confinement import CONFINED
from ...core.errors import SqlError
from ...warehouse.storage import Root, storage
from . import catalogue
from .searcher import NOTHING, Searcher
from .session import Session
from .udf import translate_errors

_GENERATORS = {"range", "generate_series", "unnest", "repeat", "json_each", "json_tree"}
_READING = {"SELECT_NODE", "SET_OPERATION_NODE", "RECURSIVE_CTE_NODE", "CTE_NODE"}
# These would run or plan a statement that the syntax tree does not show, or write to a log.
_HIDING = re.compile(r"_|json_.*(sql|plan)|write_log")
# These show settings, the catalogue, or the state of the engine.
_PRYING = re.compile(
    r"current_(?!date|localtime)|duckdb_|pg_|pragma_"
    r"|(getvariable|in_search_path|index_key|stats|txid_current|version)$"
)
_CALL = re.compile(r'(\w+)"?\(')
_PLAIN_NAME = re.compile(r"[^\W_][\w ]*")


class Sandbox:
    def __init__(self, root: Root, memory: int, threads: int) -> None:
        CONFINED.set()
        self._session = Session(memory_limit=f"{memory}B", threads=threads)
        self._session.load(*sql.SCRIPTS)
        self._connection, self._context = self._session.connect()
        if remote := storage(root).filesystem:
            self._connection.register_filesystem(remote)
        catalogue.describe(self._connection)
        self._views = {"help"} | self._names("SELECT name FROM help WHERE kind = 'view'")
        self._table_functions = _GENERATORS | self._names(
            "SELECT name FROM help WHERE kind = 'table macro'"
        )
        # All that a bare name can reach. `information_schema` is not on the search path.
        self._catalogued = self._names(
            "SELECT view_name FROM duckdb_views() WHERE schema_name <> 'information_schema' "
            "UNION SELECT table_name FROM duckdb_tables()"
        )
        self._prying_macros = self._find_prying_macros()
        segments = duckdb.ConstantExpression([storage(root).address("segments")])
        self._connection.execute(
            f"SET python_enable_replacements = false; SET allowed_directories = {segments};"
            "SET enable_external_access = false; SET lock_configuration = true"
        )

    def rows(
        self, searcher: Searcher, query: str, params: Mapping[str, object], most: int
    ) -> tuple[list[str], list[list[Any]]]:
        """The columns' names, and the first rows."""
        self._context.searcher = searcher
        try:
            with translate_errors():
                self._vet(query)
                table = (
                    self._connection.sql(query, params=params or None).limit(most).to_arrow_table()
                )
                columns = list(map(values_of, table.columns, table.schema))
        except (OverflowError, RecursionError, ValueError) as error:
            raise SqlError(str(error)) from error
        except KeyboardInterrupt as error:  # no terminal sends one here, but `error` can feign it
            raise SqlError("The query was interrupted.") from error
        finally:
            self._context.searcher = NOTHING
        return table.column_names, list(map(list, zip(*columns, strict=True)))

    def _vet(self, query: str) -> None:
        ((text,),) = self._connection.execute(
            "SELECT json_serialize_sql($1::VARCHAR)", [query]
        ).fetchall()
        tree = json.loads(text)
        if tree.get("error_type") == "parser":
            raise SqlError(tree["error_message"] + _place(query, tree.get("position")))
        if len(tree.get("statements", ())) != 1:
            raise SqlError("Give one query that only reads: SELECT, FROM, DESCRIBE or SUMMARIZE.")
        nodes = list(_nodes(tree))
        own = {cte["key"].lower() for n in nodes for cte in n.get("cte_map", {}).get("map", ())}
        # Outside its WITH clause, a name would mean the catalogue's table, or a file.
        own = set(filter(_PLAIN_NAME.fullmatch, own)) - self._catalogued
        for node in nodes:
            kind = str(node.get("type"))
            if kind.endswith("_NODE") and kind not in _READING:
                raise SqlError("A query from the web may only read.")
            if kind == "TABLE_FUNCTION":
                name = node["function"].get("function_name", "").lower()
                _allow(name, name in self._table_functions)
            if name := node.get("function_name", "").lower():
                _allow(name, not (_HIDING.match(name) or self._is_prying(name)))
            if kind == "BASE_TABLE":
                name = ".".join(node["qualified_name"]["path"]).lower()
                _allow(name, name in own or self._is_view(name))
            if kind == "SHOW_REF" and not node.get("query"):  # a setting, or a list of tables
                name = ".".join(node["qualified_name"]["path"]).lower()
                _allow("SHOW", node["show_type"] == "SHOW" and self._is_view(name))

    def _is_view(self, name: str) -> bool:
        return name.removeprefix("memory.").removeprefix("main.") in self._views

    def _is_prying(self, function: str) -> bool:
        return bool(_PRYING.match(function)) or function in self._prying_macros

    def _find_prying_macros(self) -> set[str]:
        """DuckDB's own, such as `get_block_size`, call what the syntax tree does not show."""
        macros = self._connection.execute(
            "SELECT lower(function_name), lower(macro_definition) FROM duckdb_functions() "
            "WHERE internal AND function_type = 'macro'"
        ).fetchall()
        return {name for name, body in macros if any(map(_PRYING.match, _CALL.findall(body)))}

    def _names(self, query: str) -> set[str]:
        return {name.lower() for (name,) in self._connection.execute(query).fetchall()}


def _place(query: str, position: str | None) -> str:
    if position is None:
        return ""
    before = query.encode()[: int(position)].decode(errors="ignore").split("\n")
    return f" (line {len(before)}, column {len(before[-1]) + 1})"


def _allow(name: str, is_allowed: bool) -> None:
    if not is_allowed:
        raise SqlError(f"A query from the web cannot use {name}. `FROM help` lists what it can.")


def _nodes(tree: object) -> Iterator[dict[str, Any]]:
    waiting = [tree]
    while waiting:
        if isinstance(one := waiting.pop(), dict):
            yield one
            waiting += one.values()
        elif isinstance(one, list):
            waiting += one
