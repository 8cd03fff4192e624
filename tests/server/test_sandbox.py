"""SQL from the web sees the public views and macros, and nothing of the engine."""

import re

import duckdb
import pytest

import echoline
from serving import Server
from support import EXAMPLES, ROOT


@pytest.fixture(scope="module")
def ask(tmp_path_factory):
    root = tmp_path_factory.mktemp("served") / "w"
    with echoline.open(root, create=True) as warehouse:
        warehouse.index(EXAMPLES / "library", prefix="library")
    with Server(root, "--jobs", 1) as server:
        yield lambda query: server.client.post("/api/sql", json={"query": query})


def is_refused(answer):
    return answer.status_code == 422 and "from the web" in answer.json()["detail"]


@pytest.mark.parametrize(
    "query",
    [
        "SELECT current_setting('allowed_directories')",
        "SELECT system.main.\"Current_Setting\"('secret_directory')",
        "SELECT name.current_setting() FROM (SELECT 'threads' AS name)",
        "FROM range(current_setting('threads'))",
        "SELECT pg_get_viewdef(1)",
        "SELECT get_block_size('memory')",
        "SELECT format_type(1, 1)",
        "SELECT getvariable('x')",
        "SELECT stats(doc_id) FROM documents",
        "SHOW allowed_directories",
        "SHOW ALL TABLES",
        "SHOW TABLES FROM pg_catalog",
        "SUMMARIZE pg_settings",
        "DESCRIBE pg_settings",
        "FROM PG_Settings",
        "PIVOT pg_settings ON name IN ('threads') USING first(setting)",
        "WITH pg_settings AS (FROM pg_settings) FROM pg_settings",
        "FROM (WITH pg_settings AS (SELECT 1) SELECT 2), pg_settings",
        "WITH views AS (SELECT 1) FROM information_schema.views",
        'WITH "information_schema.views" AS (SELECT 1) FROM information_schema.views',
    ],
)
def test_settings_and_the_catalogue_are_refused(ask, query):
    assert is_refused(ask(query))


def test_no_view_of_duckdb_answers(ask):
    views = duckdb.sql("SELECT DISTINCT schema_name, view_name FROM duckdb_views()").fetchall()
    assert len(views) > 40
    for schema, view in views:
        assert is_refused(ask(f"FROM {schema}.{view}")) and is_refused(ask(f"FROM {view}"))
        assert ask(f"FROM (WITH {view} AS (SELECT 1) SELECT 2), {view}").status_code == 422


def test_no_macro_of_duckdb_reaches_the_catalogue(ask):
    """Through however many others, in whichever version is installed."""
    query = "SELECT function_name, macro_definition FROM duckdb_functions()"
    macros = [(name, body) for name, body in duckdb.sql(query).fetchall() if body]
    prying = {r"duckdb_\w+", r"pragma_\w+", "pg_settings", "current_setting", "query_table"}
    for _ in range(5):
        named = re.compile(rf"\b({'|'.join(prying)})\b")
        found = {name for name, body in macros if named.search(body)}
        prying |= {rf"{name}(?=\()" for name in found}
    assert "get_block_size" in found
    tables = "SELECT function_name FROM duckdb_functions() WHERE function_type = 'table_macro'"
    of_tables = {name for (name,) in duckdb.sql(tables).fetchall()}
    for name in found:
        assert is_refused(ask(f"FROM {name}()" if name in of_tables else f"SELECT {name}()")), name


@pytest.mark.parametrize(
    "query",
    [
        "FROM Documents JOIN main.texts USING (doc_id)",
        "FROM help",
        "DESCRIBE documents",
        "SHOW documents",
        "SUMMARIZE SELECT words FROM documents",
        "WITH Columns AS (FROM documents), texts AS (FROM columns) FROM texts",
        "WITH RECURSIVE n(i) AS (SELECT 1 UNION ALL SELECT i + 1 FROM n WHERE i < 3) FROM n",
        "SELECT current_date, current_date(), now() > ago(INTERVAL 1 DAY), list_sum([1, 2])",
    ],
)
def test_ordinary_queries_answer(ask, query):
    assert ask(query).json()["rows"]


def test_every_query_of_the_cookbook_is_admitted_unless_it_reads_files(ask):
    page = (ROOT / "docs/cookbook.md").read_text("utf-8")
    for query in re.findall(r"```sql shelf\n(.*?)```", page, re.S):
        assert is_refused(ask(query)) == ("read_text(" in query), query
