import os
import subprocess
import sys
from pathlib import Path
from xml.etree import ElementTree

import pytest

from support import EXAMPLES, A, B, prose, records, run, sheet, write

IMAGE = b"\x89PNG\r\n\x1a\n" + bytes(range(256))


@pytest.fixture
def library():
    run("index", write("lib", {"a.txt": A, "b.txt": B}), "--as", "lib")


def test_the_example_has_a_copied_a_reworded_and_a_quoted_passage():
    run("index", EXAMPLES / "library", "--as", "library")
    (finding,) = records("check", EXAMPLES / "essay.txt")
    assert [(p["source"], p["kind"], p["quoted"], p["cited"]) for p in finding["passages"]] == [
        ("library/lighthouses.txt", "verbatim", False, False),
        ("library/tides.txt", "edited", False, False),
        ("library/herons.txt", "verbatim", True, True),
    ]
    shown = run("check", EXAMPLES / "essay.txt").stdout
    assert "quoted and cited" in shown and "reference list" in shown


def test_bad_input_is_one_line_and_the_rest_goes_in(tmp_path):
    write("in", {"a.txt": A, "photo.txt": IMAGE})
    result = run("index", "in", "gone.txt", status=1)
    assert result.stderr.splitlines() == [
        f"{tmp_path / 'gone.txt'}: no such file or directory",
        f"{tmp_path / 'in/photo.txt'}: is a picture. Give --ocr to read it.",
    ]
    (report,) = records("index", "in", status=1)
    assert [report[n] for n in ("added", "changed", "unchanged", "removed", "failed")] == [
        0,
        0,
        1,
        0,
        1,
    ]
    assert report["failures"][0].keys() == {"name", "cause"}
    assert len(records("check", "in", status=1)) == 1


@pytest.mark.parametrize(
    "command", ["status", "verify", "compact", "remove x", "sql 1", "check -", "sources -"]
)
def test_a_missing_warehouse_says_how_to_make_one(tmp_path, command):
    assert "echoline index" in run(*command.split(), status=1).stderr
    assert not list(tmp_path.iterdir())


def test_the_warehouse_comes_from_the_option_or_else_the_environment(monkeypatch):
    monkeypatch.setenv("ECHOLINE_WAREHOUSE", "set")
    (
        run("index", "-", stdin=A),
        run("index", "-", stdin=B),
        run("index", "-", "-w", "given", stdin=A),
    )
    assert [records("status", *more)[0]["documents"] for more in ([], ["-w", "given"])] == [2, 1]


def test_a_dry_run_shows_the_plan_and_makes_nothing():
    assert (
        "add     p/a.txt"
        in run("index", write("in", {"a.txt": A}), "--as", "p", "--dry-run").stdout
    )
    assert not Path("echoline-data").exists()


def test_keeping(library):
    assert records("remove", "lib/a.txt")[0]["removed"] == 1
    assert "lib/c.txt: is no document" in run("remove", "lib/c.txt", status=1).stderr
    assert records("compact")[0]["segments"] == 1
    assert records("verify")[0].items() >= {"documents": 1, "words": 13, "segments": 1}.items()
    next(Path().glob("*/segments/*/tokens.parquet")).unlink()
    assert "lib/b.txt" in run("verify", status=1).stderr
    assert "echoline verify" in run("check", "-", stdin=B, status=1).stderr
    run("verify", "--repair"), run("verify")


def test_sources_in_each_format(library):
    (found,) = records("sources", "-", stdin=A)
    assert (found["query"], found["rank"], found["source"]) == ("-", 1, "lib/a.txt")
    assert sheet("sources", "-", stdin=A)[0]["source"] == "lib/a.txt"
    assert "lib/a.txt" in run("sources", "-", stdin=A).stdout
    assert "web was not searched" in run("sources", "-", stdin="nothing").stdout


def test_a_class_in_one_command(library):
    essays = {"ann.txt": prose(1), "bo.txt": f"{A} {prose(2)}", "cy.txt": f"{prose(2)} {prose(3)}"}
    write("class", essays)
    rows = run("check", "class", "--peers").stdout.splitlines()
    assert [row.split()[:2] for row in rows[2:5]] == [
        [str(Path("class/bo.txt")), "100%"],
        [str(Path("class/cy.txt")), "50%"],
        [str(Path("class/ann.txt")), "0%"],
    ]
    assert "the other queries: 4 documents" in rows[6] and "web was not" in rows[6]
    assert records("check", "class", "--peers", "--jobs", 1) == records("check", "class", "--peers")


def test_peers_and_against_need_no_warehouse():
    write(".", {"class/ann.txt": A, "class/bo.txt": f"{A} {B}", "books/b.txt": B})
    assert [one["similarity"] for one in records("check", "class", "--peers")] == [1, 15 / 28]
    assert [one["similarity"] for one in records("check", "class", "--against", "books")] == [
        0,
        13 / 28,
    ]
    assert not Path("echoline-data").exists()


def test_fail_above_counts_unquoted_text_and_yields_to_failures(library):
    write(".", {"copied.txt": A, "quoted.txt": f"“{A}”", "photo.txt": IMAGE})
    run("check", "quoted.txt", "--fail-above", "0")
    run("check", "copied.txt", "--fail-above", "100%")
    assert "copied.txt: 100%" in run("check", "copied.txt", "--fail-above", "0.5", status=3).stderr
    run("check", "copied.txt", "photo.txt", "--fail-above", "0.5", status=1)
    run("check", "copied.txt", "--fail-above", "20", status=2)
    write(".", {"given.txt": f"{A} {prose(1)}"})
    run("check", "given.txt", "--fail-above", "0", "--template", "copied.txt")


def test_pairs_as_a_spreadsheet_saves_them_and_as_pan_xml():
    table = "Pairs\n\nQuery;Source;note\r\nq.txt;a.txt;\r\n;;\r\nq.txt;gone.txt;\r\nq.txt;b.txt;"
    write("set", {"pairs.tsv": table, "q.txt": f"Hm. {A}", "a.txt": A, "b.txt": B})
    findings = records("compare", "--pairs", "set/pairs.tsv", status=1)
    assert [len(finding["passages"]) for finding in findings] == [1, 0]
    assert findings[0] == records("compare", "set/q.txt", "set/a.txt")[0]
    run("compare", "--pairs", "set/pairs.tsv", "--format", "pan", "--output", "xml", status=1)
    document = ElementTree.parse("xml/q-a.xml").getroot()
    assert document.attrib == {"reference": "q.txt"} and not len(
        ElementTree.parse("xml/q-b.xml").getroot()
    )
    assert [feature.attrib for feature in document] == [
        {
            "name": "detected-plagiarism",
            "this_offset": "4",
            "this_length": str(len(A) - 1),
            "source_reference": "a.txt",
            "source_offset": "0",
            "source_length": str(len(A) - 1),
        }
    ]


def test_like_names_are_told_apart(tmp_path, monkeypatch):
    write(".", {"2025/essay.txt": A, "2026/essay.txt": B, "q.txt": f"{A} {B}", "else/where": ""})
    run("index", "2025", "2026", "-w", "w")
    monkeypatch.chdir("else")
    for command in ("check", "sources"):
        shown = run(command, "../q.txt", "-w", "../w").stdout
        assert all(str(Path("…", year, "essay.txt")) in shown for year in ("2025", "2026"))


def test_hostile_text_stays_text():
    hostile = A.replace("oars", "[bold]oars :smile: \x1b[2J\x9b\u202e '); DROP TABLE x; <script>")
    name = "=1+1 [red]\x1b[31m.txt"
    run("index", write("in", {name: hostile}), "--as", "=cmd")
    query = ["check", "-"], ["sql", "SELECT name, text FROM documents NATURAL JOIN texts"]
    for command in query:
        for form in ("table", "csv", "jsonl"):
            shown = run(*command, "--format", form, stdin=hostile).stdout
            assert "[bold]oars :smile:" in shown and "[red]" in shown
            assert not {"\x1b", "\x9b", "\u202e"} & set(shown)
    assert sheet(*query[0], stdin=hostile)[0]["source"].startswith("'=cmd")
    assert records(*query[1]) == [{"name": f"=cmd/{name}", "text": hostile}]


def test_sql_values_and_errors(library):
    query = "SELECT -1 a, 2 a, sum(words) s, 1.5 d, DATE '2020-01-02' t, MAP {'k': [1]} m"
    assert records("sql", f"{query} FROM documents") == [
        {"a": -1, "a_": 2, "s": 28, "d": 1.5, "t": "2020-01-02", "m": {"k": [1]}}
    ]
    assert sheet("sql", "SELECT -1 a")[0]["a"] == "-1"
    assert "nonsense" in run("sql", "SELECT nonsense", status=1).stderr
    assert run("sql", "FROM passages('x', min_words := 0)", status=2).stderr.count("\n") == 1
    assert "first 1,000 rows" in run("sql", "FROM range(5000)").stderr


@pytest.mark.parametrize(
    ("command", "heavy"),
    [("--help", "pyarrow"), ("status", "numba"), ("index lib --as lib", "numba")],
)
def test_light_commands_load_no_heavy_library(library, command, heavy):
    arguments = [sys.executable, "-X", "importtime", "-m", "echoline", *command.split()]
    imported = subprocess.run(arguments, capture_output=True, text=True, check=True).stderr
    assert "click" in imported and heavy not in imported.split()


@pytest.mark.skipif(sys.platform == "win32", reason="needs a pseudo-terminal")
def test_a_terminal_gets_colour_and_a_bar(library):
    script = "import pty, sys; pty.spawn([sys.executable, '-m', 'echoline', *sys.argv[1:]])"
    shown = subprocess.run(
        [sys.executable, "-c", script, "check", "lib/a.txt", "--against", write("more", {"c": A})],
        capture_output=True,
        text=True,
        stdin=subprocess.DEVNULL,
        env={**os.environ, "TERM": "xterm", "NO_COLOR": ""},
    ).stdout
    assert "Indexing" in shown and "\x1b[31mThe ferryman" in shown


def test_a_report_saved_among_the_essays_is_no_source():
    write("class", {"ann.txt": A, "bo.txt": B})
    run("check", "class", "--peers", "--html", "class/report.html")
    assert [one["similarity"] for one in records("check", "class", "--peers", status=1)] == [0, 0]


def test_compare_stems_in_the_given_language():
    query = "Ferrymen painting eleven wooden oar behind crooked boathouses, daughters mending net."
    write(".", {"q.txt": f"{query} {B}", "s.txt": f"{A} {B}"})
    english, latin = (
        records("compare", "q.txt", "s.txt", "--language", code) for code in ("en", "la")
    )
    assert english[0]["passages"][0]["score"] > latin[0]["passages"][0]["score"]


def test_match_length_takes_synonyms(library):
    write(".", {"same.txt": "ferryman, boatman\n", "q.txt": A.replace("ferryman", "boatman")})
    command = "sources", "q.txt", "--method", "match-length", "--unit", "paragraph"
    assert (
        records(*command)[0]["score"] < records(*command, "--synonyms", "same.txt")[0]["score"] == 1
    )


def test_nothing_searched_is_never_zero_percent():
    Path("empty").mkdir()
    for against in ("empty", "missing"):
        assert not run("check", "-", "--against", against, stdin=A, status=1).stdout
    run("compare", "-", "-", stdin=A, status=2)


def test_the_class_table_shows_disguise(library):
    write("class", {"ann.txt": A.replace("e", "е"), "bo.txt": A})
    assert ["disguised" in row for row in run("check", "class").stdout.splitlines()[2:4]] == [
        True,
        False,
    ]


@pytest.mark.parametrize("emptied", ["", "id,text\n"])
def test_an_empty_export_prunes_nothing(emptied):
    run("index", write("in", {"rows.csv": f"id,text\n1,{A}\n2,{B}\n"}))
    write("in", {"rows.csv": emptied})
    assert records("index", "in", "--prune", status=1)[0]["removed"] == 0


def test_a_row_that_a_later_one_replaces_is_pointed_out(library, caplog):
    write(".", {"rows.csv": f"id,text\nann,{A}\nann,{B}\n"})
    assert len(records("check", "rows.csv")) == 1 and "one of 'ann'" in caplog.text


def test_the_nightly_run_reports_damage(library):
    next(Path().glob("*/segments/*/texts.parquet")).write_bytes(b"")
    assert "echoline verify" in run("index", "lib", "--as", "lib", status=1).stderr


def test_slips_get_one_line(library):
    assert "`where`" in run("check", "lib", "--where", "nonsense", status=2).stderr
    assert "VARCHAR" in run("sql", "SELECT 'infinity'::DATE", status=1).stderr
