"""What a report's file holds, and where it may be written."""

from pathlib import Path

import pytest

import echoline
from echoline.queries.reuse.passages.results import Searched
from echoline.reports.page import short_names
from echoline.reports.searched import what_was_searched
from support import A, B, fingerprint, prose, records, run, write


@pytest.fixture
def texts(tmp_path):
    return write(tmp_path, {"query.txt": f"{prose(1)} {A}", "source.txt": f"{prose(2)} {A} {B}"})


def test_a_report_gives_away_no_path_template_or_whole_source(store, tmp_path):
    own, task, unrelated = prose(1, 40), prose(2, 20), prose(3)
    secret = write(
        tmp_path / "secret, my drawer",
        {"in/a.txt": f"{own} {A}", "in/b.txt": unrelated, "lib/s.txt": f"{A} {B}", "t.txt": task},
    )
    store.index(secret / "lib")
    for command in (
        ["check", secret / "in", "--exclude", secret / "none", "--where", f"name != '{secret}/x'"],
        ["check", secret / "in", "--against", secret / "lib", "--peers"],
        ["compare", secret / "in", secret / "lib/s.txt"],
        ["compare", secret / "in/a.txt", secret / "in/b.txt"],
        ["pairs", secret / "in", secret / "lib"],
    ):
        run(*command, "--template", secret / "t.txt", "--html", "report.html")
        html = Path("report.html").read_text("utf-8")
        hidden = [tmp_path.name, "secret", "drawer", task]
        assert [text for text in hidden if text in html] == []
        # Each query has its page, with its text.
        assert (unrelated in html) == (command[0] != "pairs" and command[1].name == "in")
        assert own in html and "20 words, left out" in html
        assert (B in html) == (command[0] == "pairs")  # there, each document is also a query


@pytest.mark.parametrize(
    ("what", "shown"),
    [
        ("the warehouse /home/o'neil/my data", "the warehouse …/my data"),
        ("/a/b/, ../../c/d and the other queries", "…/b/, …/d and the other queries"),
        ("the warehouse C:\\Users\\Ada\\w, excluding ~/x/*", "the warehouse …/w, excluding …/*"),
        ("lib, where name LIKE 'lib/2025/%'", "lib, where name LIKE 'lib/2025/%'"),
        ("lib, where words / 2 > 10", "lib, where words / 2 > 10"),
    ],
)
def test_what_was_searched_is_told_without_folders(what, shown):
    assert what_was_searched(Searched(what, 1, 1), {}) == shown


def test_names_are_as_short_as_tells_them_apart():
    names = ["/h/2025/a.txt", "/h/2026/a.txt", "/h/2026/b.txt", "lib/c.txt", "D:\\x\\d.csv#7"]
    short = ["2025/a.txt", "2026/a.txt", "b.txt", "lib/c.txt", "d.csv#7"]
    assert list(short_names(names).values()) == short


@pytest.mark.parametrize(
    "target", ["query.txt", "echoline-data/new/r.html", "echoline-data/", "-", ""]
)
def test_a_report_is_never_written_over_anything_else(store, texts, target):
    before = fingerprint(texts)
    refusal = run("compare", "query.txt", "source.txt", "--html", target, status=2)
    assert refusal.stdout == "" and len(refusal.stderr.splitlines()) == 1
    assert fingerprint(texts) == before


def test_a_report_replaces_an_earlier_one_and_leaves_the_output_alone(texts):
    plain = records("compare", "query.txt", "source.txt")
    run("compare", "source.txt", "query.txt", "--html", "out/report.html")
    assert records("compare", "query.txt", "source.txt", "--html", "out/report.html") == plain
    assert [path.name for path in Path("out").iterdir()] == ["report.html"]
    assert "<title>query.txt" in Path("out/report.html").read_text("utf-8")
    assert "matches" not in {*plain[0], *plain[0]["passages"][0]}


def test_no_report_is_written_of_nothing(texts):
    run("compare", "missing.txt", "source.txt", "--html", "report.html", status=1)
    assert not Path("report.html").exists()
    with pytest.raises(echoline.UsageError, match="at least one"):
        echoline.report([])


def test_a_report_says_when_there_is_no_pair():
    run("pairs", write("class", {"a.txt": A, "b.txt": B}), "--html", "report.html")
    assert "No two documents share" in Path("report.html").read_text("utf-8")
