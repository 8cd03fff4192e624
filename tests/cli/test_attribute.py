from pathlib import Path

import pytest
from hands import works, written

from support import A, fingerprint, records, run, sheet, write

KNOWN = "attribute", "--known", "known"


@pytest.fixture(autouse=True)
def _texts(_own_folder):
    write("known", works(Ada=4, Bo=3, Cy=3))
    write("new", {"a.txt": written("Ada", "new"), "b.txt": written("Bo", "new")})


def test_a_folder_and_a_warehouse_give_the_same_answers():
    found = records(*KNOWN, "new")
    assert [(Path(one["query"]).name, one["author"], one["decided"]) for one in found] == [
        ("a.txt", "Ada", True),
        ("b.txt", "Bo", True),
    ]
    assert not Path("echoline-data").exists()
    run("index", "known/Cy", "--author", "Cy")
    run("index", "known/Bo", "known/Ada", "--author-from-folder")
    run("index", "new")
    before = fingerprint("echoline-data")
    assert records("attribute", "new", "--jobs", 1) == found
    assert records("attribute", "new/b.txt") == found[1:]
    assert fingerprint("echoline-data") == before


def test_one_text_is_explained_and_many_are_listed():
    one = run(*KNOWN, "new/b.txt", "--also", "bcl").stdout
    assert "new/b.txt: Most like Bo" in one
    assert all(part in one for part in ("common words", "bcl", "What put Bo ahead of"))
    assert "--details" in run(*KNOWN, "new", "--method", "delta").stdout
    assert [row["author"] for row in sheet(*KNOWN, "new")] == ["Ada", "Bo"]


def test_an_edited_file_does_not_get_the_vote_of_its_stored_version():
    run("index", "known", "--author-from-folder")
    write("known", {"Bo/0.txt": written("Bo", 0) + " The end."})
    (found,) = records("attribute", "known/Bo/0.txt")
    assert found["held_out"] == [found["query"]]


def test_evaluation_shows_a_misfiled_text():
    write("known", {"Ada/odd.txt": written("Cy", "odd")})
    (found,) = records(*KNOWN, "--evaluate")
    assert found["confusion"] == {"Ada": {"Ada": 4, "Cy": 1}, "Bo": {"Bo": 3}, "Cy": {"Cy": 3}}
    assert found["accuracy"] == pytest.approx(10 / 11)
    assert "right on 91% of 11 documents" in run(*KNOWN, "--evaluate").stdout
    assert {"author": "Ada", "guess": "Cy", "documents": "1"} in sheet(*KNOWN, "--evaluate")
    assert records(*KNOWN, "--evaluate", "--words", 20)[0]["decided"] == 0


def test_the_chapters_of_one_work_do_not_vouch_for_each_other():
    write("known", {f"Ada/novel/{n}.txt": written("stranger", n) for n in range(3)})
    (found,) = records(*KNOWN, "--evaluate", "--method", "ngram-nearest", "--piece", 0)
    write("flat", works(Ada=4, Bo=3, Cy=3))
    write("flat", {f"Ada/novel-{n}.txt": written("stranger", n) for n in range(3)})
    (flat,) = records("attribute", "--known", "flat", "--evaluate", "--method", "ngram-nearest")
    assert found["accuracy"] < flat["accuracy"] == 1


def test_a_ten_word_query_is_told_what_it_lacks():
    write("new", {"short.txt": " ".join(A.split()[:10])})
    shown = run(*KNOWN, "new/short.txt").stdout
    assert "at least 100 words, and it has 10" in shown
    assert not any(name in shown for name in ("Ada", "Bo", "Cy"))
    assert "too short" in run(*KNOWN, "new/short.txt", "--format", "jsonl").stderr


@pytest.mark.parametrize(
    ("arguments", "status", "message"),
    [
        (["--known", "known", "--where", "author = 'Bo'"], 2, "The only known author is Bo"),
        (["--known", "gap"], 2, "holds no text by Cy"),
        (["--known", "blank"], 2, "The texts by Cy hold no words"),
        (["--known", "new"], 2, "holds no folders"),
        (["--known", "absent"], 1, "is not a folder"),
        (["--known", "known", "--words", 5], 2, "goes with --evaluate"),
        ([], 2, "No document has an author"),
    ],
)
def test_what_is_missing_is_named(store, arguments, status, message):
    write("gap", works(Ada=2, Bo=2)).joinpath("Cy").mkdir()
    write("blank", {**works(Ada=2, Bo=2), "Cy/0.txt": "..."})
    assert message in run("attribute", "new", *arguments, status=status).stderr


def test_an_unreadable_file_fails_the_run_but_not_the_others():
    picture = b"\x89PNG\r\n\x1a\n" + bytes(200)
    write("known", {"Bo/scan.txt": picture})
    write("new", {"scan.txt": picture})
    assert [one["author"] for one in records(*KNOWN, "new", status=1)] == ["Ada", "Bo"]


def test_the_report_has_its_charts_and_keeps_names_as_text():
    for author, name in (("Ada", "Ada"), ("Bo", "<script>\x1b[1m")):
        run("index", f"known/{author}", "--author", name)
    shown = run("attribute", "new/b.txt", "--evaluate", "--html", "report.html").stdout
    page = Path("report.html").read_text("utf-8")
    parts = "Two votes for &lt;script&gt;", "A map of", "Word lengths", "Letters,", "How far to"
    assert [part for part in parts if part not in page] == []
    assert "<script>" not in page
    assert "\x1b" not in shown


@pytest.mark.parametrize("text", ["", "1 2 3 " * 50])
def test_the_report_opens_with_nothing_to_show(text):
    write("odd", {"Ada/1.txt": "1 2 4", "Bo/1.txt": "3"})
    run("attribute", "--known", "odd", "-", "--html", "report.html", stdin=text)
    assert "Word lengths" in Path("report.html").read_text("utf-8")
