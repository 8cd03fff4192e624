"""A figure that may not be the whole truth says so in every format, and passes no limit."""

import zipfile
from pathlib import Path

import pytest

import echoline
from support import A, B, records, run, sheet, write


def kinds(*arguments):
    return [[one["kind"] for one in found["warnings"]] for found in records(*arguments)]


@pytest.mark.parametrize(
    ("kind", "arguments"),
    [
        ("nothing-searched", ["check", "a.txt", "--where", "false"]),
        ("nothing-searched", ["check", "a.txt", "--exclude", "*"]),
        ("nothing-searched", ["check", "a.txt", "--author", "Ann", "--exclude-own"]),
        ("nothing-searched", ["compare", "a.txt", "blank.txt"]),
        ("empty", ["check", "blank.txt"]),
        ("empty", ["check", "a.txt", "--template", "a.txt"]),
    ],
)
def test_every_format_shows_a_warning(stocked, kind, arguments):
    stocked({"a": A}, labels=echoline.Labels(author="Ann"))
    write(".", {"a.txt": A, "blank.txt": " \n--\n"})
    assert kinds(*arguments) == [[kind]]
    assert sheet(*arguments)[0]["warnings"].startswith(f"{kind}: ")
    assert "0% says nothing" in run(*arguments, "--format", "jsonl").stderr
    assert f"Warning, {kind}" in run(*arguments, "--html", "r.html").stdout
    assert "0% says nothing" in Path("r.html").read_text("utf-8")
    run(*arguments, "--fail-above", "20%", status=3)


def test_a_sound_search_has_none(stocked):
    stocked({"a": A})
    assert kinds("check", write("in", {"a.txt": A, "b.txt": B})) == [[], []]
    assert kinds("check", "in/b.txt", "--peers") == [[]]


def test_a_flat_archive_gives_all_one_author_and_so_no_peer(stocked):
    stocked({"b": B})
    with zipfile.ZipFile("class.zip", "w") as archive:
        for name in ("ann.txt", "bo.txt"):
            archive.writestr(name, A)
    arguments = "check", "class.zip", "--peers", "--author-from-folder", "--exclude-own"
    assert kinds(*arguments) == [["nothing-searched"]] * 2
    shown = run(*arguments, "--fail-above", "20%", "--html", "r.html", status=3).stdout
    assert "copying among them" in shown and "copying among them" in Path("r.html").read_text(
        "utf-8"
    )


def test_sources_and_pairs_say_that_they_searched_nothing(stocked, caplog):
    store = stocked({"a": A, "b": A})
    assert store.sources(A, where="false") == [] and "nothing was searched" in caplog.text
    assert [one.kind for one in store.pairs(exclude=["a"]).warnings] == ["nothing-searched"]
    shown = run("pairs", "--exclude", "a").stdout
    assert "Nothing was compared" in shown and "No two" not in shown


def test_metadata_keys_have_one_case_however_they_came_in(store):
    write("in", {"rows.csv": f"ID,Year,Text\nr,2020,{A}", "a.txt": A, "b.txt": A})
    write(".", {"labels.csv": "File,YEAR\nb.txt,2020"})
    run("index", "in/rows.csv")
    run("index", "in/a.txt", "--meta", "Year=2020")
    run("index", "in/b.txt", "--metadata", "labels.csv")
    store.add([{"id": "c", "text": A, "yEar": 2020}])
    store.add([echoline.Document("d", A, metadata={"Year": "2020"})])
    assert store.check(A, where="metadata['year'] = '2020'").searched.documents == 5
    store.add([{"id": "e", "text": B, "Year": 1, "year": 2}])
    both = store.sql("SELECT metadata FROM documents WHERE name = 'e'").fetchall()
    assert both == [({"Year": "1", "year": "2"},)]
