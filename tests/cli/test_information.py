from pathlib import Path

import pytest

from echoline.cli.information import _METHODS
from support import prose, records, run, sheet, write

BOOK = " ".join(
    f"{prose(seed % 7, 100)} {topic * 8}"
    for seed, topic in enumerate(["The whale sounded. "] * 10 + ["A barn burned. "] * 10)
)
COMMANDS = ["entropy", "keywords", "concepts"]


@pytest.fixture(autouse=True)
def _files(_own_folder):
    write(".", {"book.txt": BOOK, "other.txt": prose(9, 600), "note.txt": "Call me early."})


def test_entropy_gives_a_record_per_method():
    found = records("entropy", "book.txt")
    assert [one["method"] for one in found] == _METHODS
    assert all(0 < one["bits_per_char"] < 5 and one["divergence"] is None for one in found)


def test_each_reference_gives_its_own_divergence():
    against = "--against", "book.txt", "--against", "other.txt"
    itself, other = records("entropy", "book.txt", *against, "--method", "nsrps", "--unit", "word")
    assert itself["divergence"] == 0 < other["divergence"]
    assert (Path(other["reference"]).name, other["compared"]) == ("other.txt", 600)


def test_keywords_and_concepts_give_their_words():
    found = records("keywords", "book.txt", "-k", 3, "--language", "en", "--stop-word", "burned")
    assert {one["word"] for one in found} == {"whale", "sounded", "barn"}
    first, second = records("concepts", "book.txt", "-k", 2, "--words", 4, "--language", "en")
    assert set(first["words"]) == {"whale", "sounded", "barn", "burned"}
    assert (second["rank"], second["exponent"]) == (2, None)


@pytest.mark.parametrize(
    ("arguments", "shown"),
    [
        (["entropy", "--against", "other.txt"], "divergence"),
        (["keywords"], "whale"),
        (["concepts"], "too short for a memory exponent"),
    ],
)
def test_tables_and_sheets(arguments, shown):
    assert shown in run(*arguments, "book.txt").stdout
    assert list(sheet(*arguments, "book.txt")[0]) == list(records(*arguments, "book.txt")[0])


@pytest.mark.parametrize("command", COMMANDS)
def test_a_short_text_gets_a_message_and_the_others_are_measured(command):
    result = run(command, "note.txt", "missing.txt", "-", "--format", "csv", stdin=BOOK, status=1)
    assert "note.txt: is too short" in result.stderr
    assert "missing.txt" in result.stderr
    assert "note.txt" not in result.stdout
    assert len(result.stdout.splitlines()) > 1


def test_the_language_chooses_the_stop_words_of_files_and_stored_documents(stocked):
    stocked({"stored.txt": "The " * 50 + prose(1, 300)})
    for name in ("lib/stored.txt", "stored.txt"):
        assert records("keywords", name, "--language", "it")[0]["word"] == "the"
        assert "the" not in [one["word"] for one in records("keywords", name, "--language", "en")]


def test_a_short_reference_is_named():
    result = run("entropy", "book.txt", "--against", "note.txt", "--html", "r.html", status=1)
    assert "note.txt: is too short for a reference" in result.stderr
    assert not result.stdout
    assert not Path("r.html").exists()


@pytest.mark.parametrize("command", COMMANDS)
def test_a_stored_document_is_measured_like_its_file(command, stocked):
    stocked({"shelf/stored.txt": BOOK})
    named = [{**one, "document": "lib/shelf/stored.txt"} for one in records(command, "book.txt")]
    assert records(command, "stored.txt") == named
    assert "No document is named gone.txt" in run(command, "gone.txt", status=1).stderr


@pytest.mark.parametrize(
    ("command", "plot"),
    [
        ("entropy", "as more of the text is read"),
        ("keywords", "Where each keyword falls"),
        ("concepts", "Autocorrelation of the attention vector"),
    ],
)
def test_a_report_plots_each_text_and_leaves_the_output_alone(command, plot):
    write(".", {"a&b.txt": BOOK})
    arguments = command, "book.txt", "a&b.txt"
    assert records(*arguments, "--html", "report.html") == records(*arguments)
    page = Path("report.html").read_text("utf-8")
    assert page.count(f"{plot}</figcaption>") == 2
    assert "a&amp;b.txt" in page
    assert str(Path.cwd()) not in page
