"""Every view and macro, in a DuckDB connection that belongs to someone else.

They are temporary, so nothing is written into its database, which may be read-only.
"""

import re
import weakref
from contextlib import ExitStack

import duckdb

from ... import sql
from ...warehouse.schema import VIEWED
from ...warehouse.storage import Root, storage
from . import catalogue
from .session import ALL_DOCUMENTS_MACRO, give_context, import_functions
from .snapshots import SearcherManager
from .udf import FUNCTIONS, Context

PREFIX = "echoline_"
_DEFINED = re.compile(r"(?m)^CREATE (VIEW|MACRO) (\w+)")
# By connection: what pins its snapshot, and its context.
_ATTACHED = weakref.WeakKeyDictionary[duckdb.DuckDBPyConnection, tuple[ExitStack, Context]]()


def attach(connection: duckdb.DuckDBPyConnection, root: Root) -> None:
    with ExitStack() as stack:
        searchers = SearcherManager(root)
        searcher = stack.enter_context(searchers.acquire())
        searchers.release()
        remote = storage(root).filesystem
        if remote and not connection.filesystem_is_registered("s3"):
            connection.register_filesystem(remote)
        if is_new := connection not in _ATTACHED:
            _ATTACHED[connection] = ExitStack(), give_context(connection)
            weakref.finalize(connection, _ATTACHED[connection][0].close)
        held, context = _ATTACHED[connection]
        context.searcher = searcher
        held.close()
        held.push(stack.pop_all())
    if is_new:
        _define(connection)


def _define(connection: duckdb.DuckDBPyConnection) -> None:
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
        if name in taken[kind]:
            pattern = (
                rf"(?:(?<=VIEW )|(?<=FROM )){name}\b" if kind == "VIEW" else rf"\b{name}(?=\()"
            )
            scripts = re.sub(pattern, PREFIX + name, scripts)
    catalogue.list_entries(connection)
    connection.execute(re.sub("(?m)^CREATE", "CREATE OR REPLACE TEMP", scripts))
