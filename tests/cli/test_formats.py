"""Every command reads through the same readers, with the same options."""

import json

import pytest

from support import ROOT, A, B, records, run, write

SAVED = ROOT / "tests/indexer/saved"
ROWS = "".join(
    json.dumps({"key": key, "essay": text, "author": key}) + "\n"
    for key, text in {"a": A, "b": B}.items()
)
COLUMNS = ("--text-column", "essay", "--id-column", "key")


def test_the_column_options_reach_every_reader():
    write(".", {"rows.jsonl": ROWS, "q.txt": A})
    run("index", "rows.jsonl", "--as", "lib", *COLUMNS)
    assert records("sql", "SELECT name, author FROM documents ORDER BY name")[1] == {
        "name": "lib#b",
        "author": "b",
    }
    assert [one["similarity"] for one in records("check", "rows.jsonl", *COLUMNS)] == [0, 0]
    assert [one["similarity"] for one in records("check", "-", *COLUMNS, stdin=ROWS)] == [1, 1]
    assert records("check", "q.txt", "--against", "rows.jsonl", *COLUMNS)[0]["similarity"] == 1
    assert [one["similarity"] for one in records("compare", "q.txt", "rows.jsonl", *COLUMNS)] == [
        1,
        0,
    ]
    assert "--text-column" in run("sources", "rows.jsonl", status=1).stderr


def test_a_given_language_outranks_the_detected_one():
    write("in", {"a.txt": A})
    changes = [
        records("index", "in", *more)[0]["changed"] for more in ([], ["--language", "IT"], [])
    ]
    assert changes == [0, 1, 0] and records("status")[0]["languages"] == ["it"]
    assert "not a language code" in run("index", "in", "--language", "Italian", status=2).stderr


def test_pages_are_kept_and_a_pdf_can_be_piped():
    run("index", SAVED / "essay.pdf")
    (finding,) = records("check", "-", stdin=(SAVED / "hyphens.pdf").read_bytes())
    assert [(p["query_page"], p["source_page"]) for p in finding["passages"]] == [(1, 1)]


@pytest.mark.parametrize("name", ["scan.pdf", "locked.pdf"])
def test_an_unreadable_query_is_never_found_original(name):
    result = run("check", SAVED / name, "--against", write("in", {"a.txt": A}), status=1)
    assert name in result.stderr and "0%" not in result.stdout


def test_other_types_are_counted_and_named_and_litter_is_not():
    write(
        "in",
        {"a.txt": A, "talk.pptx": "x", "~$a.docx": "x", "labels.csv": "file,author\na.txt,Ann"},
    )
    (report,) = records("index", "in", "--metadata", "in/labels.csv", status=1)
    assert (report["added"], report["failed"]) == (1, 1)
    assert report["failures"][0]["name"].endswith("talk.pptx")


def test_remove_takes_a_list():
    run(
        "index",
        write(".", {"rows.jsonl": ROWS, "gone.csv": "p#a\r\n\r\n"}) / "rows.jsonl",
        "--as",
        "p",
        *COLUMNS,
    )
    assert records("remove", "--from", "gone.csv")[0]["removed"] == 1
    assert records("remove", "-", stdin="p#b\n")[0]["removed"] == 1
    run("remove", status=2)
