"""What a session says about itself: descriptions for its users, and its views for other DuckDBs."""

import inspect
import re
from collections.abc import Iterator

import duckdb
import pyarrow as pa

from ...core.errors import UsageError
from .session import SCRIPTS, Session, script
from .udf import FUNCTIONS

# A public view or macro, under the comment that describes it.
_DEFINITION = re.compile(
    r"^(?P<comment>(?:--.*\n)*)CREATE (?P<kind>VIEW|MACRO) (?P<name>[a-z]\w*)"
    r"(?P<parameters>\((?s:.*?)\))?\s+AS\b(?P<table>\s+TABLE)?",
    re.MULTILINE,
)
_PLAIN_VIEWS = ("documents", "texts", "codes")

_HELP = """
CREATE VIEW help AS
FROM _help
UNION ALL
SELECT 'column', table_name || '.' || column_name, data_type, comment
FROM duckdb_columns() WHERE table_name IN (SELECT name FROM _help WHERE kind = 'view')
"""


def describe(session: Session) -> None:
    """Add the comments and the view `help`. Only users' own SQL pays for that, and only once."""
    if session.is_described:
        return
    connection = session.connection  # which imports every function
    entries = [*_definitions(), *_functions()]
    comments = [
        f"COMMENT ON {'MACRO TABLE' if kind == 'table macro' else kind} {name} "
        f"IS {duckdb.ConstantExpression(description)};"
        for kind, name, _, description in entries
        if kind != "function"
    ]
    columns = zip(("kind", "name", "usage", "description"), zip(*entries, strict=True), strict=True)
    session.load("_help", **{name: pa.array(values) for name, values in columns})
    connection.execute("\n".join([*comments, script("columns"), _HELP]))
    session.is_described = True


def plain_views(session: Session) -> str:
    query = "SELECT view_name, sql FROM duckdb_views() WHERE NOT internal"
    views = {row["view_name"]: row["sql"] for row in session.records(query, {})}
    if not session.searcher.readers:
        raise UsageError("The warehouse is empty, so there are no files to make views of.")
    removed = duckdb.ConstantExpression(session.records("FROM _removed", {}))
    statements = [
        "-- These views name the files of one commit. Export them again after the next.",
        "CREATE VIEW _removed AS SELECT "
        f"unnest({removed}::STRUCT(segment VARCHAR, doc_id BIGINT)[], recursive := true);",
        *(views[name] for view in _PLAIN_VIEWS for name in (f"_stored_{view}", view)),
    ]
    return "\n".join(one.replace("CREATE", "CREATE OR REPLACE", 1) for one in statements)


def _definitions() -> Iterator[tuple[str, str, str, str]]:
    for found in _DEFINITION.finditer("\n".join(map(script, SCRIPTS))):
        kind = "table macro" if found["table"] else found["kind"].lower()
        usage = found["name"] + re.sub(r"(?<=\()\s+|\s+(?=\))", "", found["parameters"] or "")
        comment = re.sub("(?m)^--", "", found["comment"])
        yield kind, found["name"], " ".join(usage.split()), " ".join(comment.split())


def _functions() -> Iterator[tuple[str, str, str, str]]:
    for function in FUNCTIONS:
        if not function.name.startswith("_"):
            parameters = list(inspect.signature(function.call).parameters)[
                function.reads_snapshot :
            ]
            usage = f"{function.name}({', '.join(parameters)})"
            yield "function", function.name, usage, " ".join((function.call.__doc__ or "").split())
