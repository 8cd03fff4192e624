"""What a session says about itself: descriptions for its users, and its views for other DuckDBs."""

import inspect
import re
from collections.abc import Iterator
from typing import Any

import duckdb

from ... import sql
from ...core.errors import UsageError
from ...warehouse.schema import VIEWED
from .scans import reading, reading_of_changes
from .udf import CONTEXTS, FUNCTIONS

# A public view or macro, under the comment that describes it.
_DEFINITION = re.compile(
    r"^(?P<comment>(?:--.*\n)*)CREATE (?P<kind>VIEW|MACRO) (?P<name>[a-z]\w*)"
    r"(?P<parameters>\((?s:.*?)\))?\s+AS\b(?P<table>\s+TABLE)?",
    re.MULTILINE,
)
_ALL_DOCUMENTS = "macro", "all_documents", "all_documents()", "For `among`: every document."
_ENTRIES = """
CREATE OR REPLACE TEMP TABLE _help AS
SELECT unnest($1) AS kind, unnest($2) AS name, unnest($3) AS usage, unnest($4) AS description
"""

HELP = """
CREATE VIEW help AS
FROM _help
UNION ALL
SELECT 'column', table_name || '.' || column_name, data_type, comment
FROM duckdb_columns() WHERE table_name IN (SELECT name FROM _help WHERE kind = 'view')
"""


def describe(connection: duckdb.DuckDBPyConnection) -> None:
    """Add the comments and the view `help`."""
    comments = [
        f"COMMENT ON {'MACRO TABLE' if kind == 'table macro' else kind} {name} "
        f"IS {duckdb.ConstantExpression(description)};"
        for kind, name, _, description in list_entries(connection)
        if kind != "function"
    ]
    connection.execute("\n".join([*comments, sql.text("columns"), HELP]))


def list_entries(connection: duckdb.DuckDBPyConnection) -> list[tuple[str, str, str, str]]:
    """Fill the table behind `help`."""
    entries = [*_definitions(), *_functions(), _ALL_DOCUMENTS]
    connection.execute(_ENTRIES, [list(column) for column in zip(*entries, strict=True)])
    return entries


def plain_views(connection: duckdb.DuckDBPyConnection) -> str:
    def value(expression: str) -> Any:
        return connection.execute(f"SELECT {expression}").fetchall()[0][0]

    if not value("_segment_ids(_searcher())"):
        raise UsageError("The warehouse is empty, so there are no files to make views of.")
    removed = duckdb.ConstantExpression(value("_removed_ids(_searcher())"))
    searcher = CONTEXTS[value("_searcher()")].searcher
    statements = [
        "-- These views name the files of one commit. Export them again after the next.",
        "CREATE VIEW _removed AS SELECT "
        f"unnest({removed}::STRUCT(segment VARCHAR, doc_id BIGINT)[], recursive := true);",
    ]
    for view in VIEWED:
        statements.append(f"CREATE VIEW _stored_{view} AS {reading(searcher, view)};")
        statements.append(value(f"sql FROM duckdb_views() WHERE view_name = '{view}'"))
    statements.append(f"CREATE VIEW changes AS {reading_of_changes(searcher)};")
    return "\n".join(one.replace("CREATE", "CREATE OR REPLACE", 1) for one in statements)


def _definitions() -> Iterator[tuple[str, str, str, str]]:
    comment = ""  # a step's second form shares that of its first
    for found in _DEFINITION.finditer("\n".join(map(sql.text, sql.SCRIPTS))):
        kind = "table macro" if found["table"] else found["kind"].lower()
        usage = found["name"] + re.sub(r"(?<=\()\s+|\s+(?=\))", "", found["parameters"] or "")
        comment = re.sub("(?m)^--", "", found["comment"]) or comment
        yield kind, found["name"], " ".join(usage.split()), " ".join(comment.split())


def _functions() -> Iterator[tuple[str, str, str, str]]:
    for function in FUNCTIONS:
        if not function.name.startswith("_"):
            parameters = inspect.signature(function.call).parameters
            usage = f"{function.name}({', '.join(parameters)})"
            yield "function", function.name, usage, " ".join((function.call.__doc__ or "").split())
