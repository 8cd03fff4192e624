import sys
from pathlib import Path

import duckdb
import pytest
from prompt_toolkit.application import create_app_session
from prompt_toolkit.input import create_pipe_input
from prompt_toolkit.output import DummyOutput

from echoline.cli.shell import is_complete, shell
from support import A, B, fingerprint, records, run, write

SCRIPT = "CREATE TABLE t AS SELECT 'a;b' AS x; -- note\nSELECT x, $who AS who FROM t;"


@pytest.fixture(autouse=True)
def library(stocked):
    return stocked({"a.txt": A, "b.txt": B})


@pytest.mark.parametrize("given", [[SCRIPT], ["-f", "q.sql"], ["q.sql"], ["-"], []])
def test_a_script_with_parameters_from_anywhere(given):
    write(".", {"q.sql": SCRIPT.encode("utf-8-sig")})
    who = "x=y'); DROP TABLE t; --"
    found = records("sql", *given, "--param", f"who={who}", stdin=SCRIPT)
    assert found == [{"x": "a;b", "who": who}]


def test_a_parameter_serves_as_a_number_and_must_be_given():
    query = "SELECT source FROM sources($text, k := $k) LIMIT $k"
    assert len(records("sql", query, "--param", f"text={A} {B}", "--param", "k=1")) == 1
    assert "--param k=" in run("sql", query, "--param", "text=x", status=2).stderr


@pytest.mark.parametrize("file", ["out.csv", "out.PARQUET", "out.jsonl"])
def test_results_go_to_a_file_and_a_failure_leaves_it(file):
    run("sql", "SELECT range AS n, 'é' AS e FROM range(5000)", "-o", file)
    run("sql", "SELECT if(range < 4000, 1, error('late')) FROM range(5000)", "-o", file, status=1)
    assert duckdb.sql(f"SELECT count(n), min(e) FROM '{file}'").fetchall() == [(5000, "é")]
    assert sorted(path.name for path in Path().iterdir()) == ["echoline-data", "lib", file]


def test_output_cannot_go_into_the_warehouse(library):
    before, file = fingerprint(library.root), next(library.root.glob("segments/*/texts.parquet"))
    run("sql", "FROM texts", "-o", file, status=2)
    run("sql", "COPY texts TO $to", "--param", f"to={file}", status=2)
    assert fingerprint(library.root) == before


@pytest.mark.parametrize("removed", [[], ["lib/a.txt"]])
def test_exported_views_work_in_stock_duckdb(library, removed):
    library.remove(*removed)
    stock = duckdb.connect()
    stock.execute(run("sql", "--export-views").stdout)
    query = "FROM documents NATURAL JOIN (FROM texts NATURAL JOIN codes) ORDER BY name"
    assert stock.sql(query).fetchall() == library.sql(query).fetchall()
    assert stock.sql("SELECT count(*) FROM texts").fetchall() == [(2 - len(removed),)]


def test_everything_describes_itself(library):
    library.sql("FROM help")
    library.index(write("more", {"c.txt": A}))
    described = dict(library.sql("SELECT name, description FROM help").fetchall())
    assert [name for name, description in described.items() if not description] == []
    ours = library.sql(
        "SELECT function_name FROM duckdb_functions() WHERE NOT internal "
        "UNION SELECT view_name FROM duckdb_views() WHERE NOT internal"
    ).fetchall()
    assert {name for (name,) in ours if name[0] != "_"} - {"help"} <= described.keys()
    assert {"tokens.stem", "t9_code"} <= described.keys()


@pytest.mark.parametrize(
    ("entered", "complete"),
    [("SELECT 1", False), ("SELECT 1; -- it's", True), ("SELECT ';", False), ("/* ;", False)],
)
def test_a_statement_ends_at_a_bare_semicolon(entered, complete):
    assert is_complete(entered) == complete


def test_the_shell(library, tmp_path, monkeypatch, capsys):
    for variable in ("XDG_CONFIG_HOME", "APPDATA", "HOME"):
        monkeypatch.setenv(variable, str(tmp_path))

    def typed(keys):
        with create_pipe_input() as pipe, create_app_session(pipe, DummyOutput()):
            pipe.send_text(keys + "\x04")
            shell(library, {}, "table")
        return capsys.readouterr()

    shown = typed(
        "SELECT oops;\rSELECT 'never\x03FROM range(10000000);\rSELECT 6 *\r7 AS n;\r.help tokens\r"
    )
    assert "oops" in shown.err and "Interrupted" in shown.err
    assert "\n42\n" in shown.out and "False for a stop word" in shown.out
    shown = typed(
        ".timer on\rCREATE TABLE mine (a INT, b INT);\r.timer off\r.mode csv\r.tables\r"
        ".mode box\rSELECT 1 AS n, 2 AS m;\r.timer\r"
    )
    assert {"mine,a b", "texts,doc_id text", "1,2"} <= set(shown.out.splitlines())
    assert shown.err.count("seconds") == 1 and "pg_" not in shown.out
    assert "The mode is csv" in shown.err and ".timer on" in shown.err
    (history,) = (one for one in tmp_path.rglob("history") if one.is_file())
    assert "+7 AS n;" in history.read_text()
    assert sys.platform == "win32" or history.stat().st_mode & 0o077 == 0


@pytest.mark.parametrize(
    "call",
    [
        "sources($t, method := 'jaccard', n := $n)",
        "unit_scores($t, power := $n)",
        "passages($t, min_words := $n)",
    ],
)
def test_a_parameter_is_a_number_where_a_macro_takes_one(stocked, call):
    stocked({"a.txt": A})
    assert len(records("sql", f"FROM {call}", "--param", f"t={A}", "--param", "n=3")) == 1
