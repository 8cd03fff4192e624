"""Every view and macro, in a DuckDB connection that belongs to someone else.

They are temporary, so nothing is written into its database, which may be read-only.
"""

import re
import weakref
from contextlib import ExitStack

import duckdb

from ... import sql
from ...core.errors import UsageError
from ...warehouse.schema import VIEWED
from ...warehouse.storage import Root, storage
from . import catalogue
from .session import ALL_DOCUMENTS_MACRO, give_context, import_functions
from .snapshots import SearcherManager
from .udf import FUNCTIONS, Context

PREFIX = "echoline_"
_DEFINED = re.compile(r"(?m)^CREATE (VIEW|MACRO) (\w+)")
_NAME = re.compile(r"([a-z][a-z0-9_]*)?")
# By connection and prefix: what pins its snapshot, and its context.
_ATTACHED = weakref.WeakKeyDictionary[
    duckdb.DuckDBPyConnection, dict[str, tuple[ExitStack, Context]]
]()


def attach(connection: duckdb.DuckDBPyConnection, root: Root, prefix: str = "") -> None:
    if not _NAME.fullmatch(prefix := prefix.lower()):
        raise UsageError(f"A prefix is the start of a name, such as old_, not {prefix!r}.")
    with ExitStack() as stack:
        searchers = SearcherManager(root)
        searcher = stack.enter_context(searchers.acquire())
        searchers.release()
        remote = storage(root).filesystem
        if remote and not connection.filesystem_is_registered("s3"):
            connection.register_filesystem(remote)
        attached = _ATTACHED.setdefault(connection, {})
        if is_new := prefix not in attached:
            attached[prefix] = ExitStack(), give_context(connection, _renamed("_searcher", prefix))
            weakref.finalize(connection, attached[prefix][0].close)
        held, context = attached[prefix]
        context.searcher = searcher
        held.close()
        held.push(stack.pop_all())
    if is_new:
        _define(connection, prefix)


def _renamed(name: str, prefix: str) -> str:
    """What is private stays so."""
    return f"_{prefix}{name}" if prefix and name.startswith("_") else prefix + name


def _define(connection: duckdb.DuckDBPyConnection, prefix: str) -> None:
    for script in sql.SCRIPTS:
        import_functions(script)
    known = connection.sql(
        "SELECT function_type LIKE '%macro' AND NOT internal, lower(function_name) "
        "FROM duckdb_functions()"
    ).fetchall()
    tables = connection.sql("SELECT lower(table_name) FROM information_schema.tables").fetchall()
    for function in FUNCTIONS:
        # Another cursor of the same database may have registered it.
        if (False, function.name) not in known:
            function.register(connection)
    for table in VIEWED.values():
        connection.register(f"_no_{table.name}", table.schema.empty_table())
    taken = {
        "VIEW": {name for (name,) in tables},
        "MACRO": {name for is_own, name in known if is_own},
    }
    scripts = "\n".join([ALL_DOCUMENTS_MACRO, *map(sql.text, sql.SCRIPTS), catalogue.HELP])
    for kind, name in set(_DEFINED.findall(scripts)):
        ours = _renamed(name, prefix)
        ours = PREFIX + ours if ours in taken[kind] else ours
        as_view = rf"(?:(?<=VIEW )|(?<=FROM )|(?<=JOIN )){name}\b|(?<=\(){name}(?=\.)"
        if ours != name:
            scripts = re.sub(as_view if kind == "VIEW" else rf"\b{name}(?=\()", ours, scripts)
    if prefix:
        context = _renamed("_searcher", prefix) + "()"
        scripts = re.sub(r"\b_searcher\(\)", context, scripts)
    catalogue.list_entries(connection)
    connection.execute(re.sub("(?m)^CREATE", "CREATE OR REPLACE TEMP", scripts))
