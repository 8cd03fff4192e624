import pytest

from echoline import InputError, Labels, UsageError
from support import A, B, write

FILES = {"ann/essay_k17_final.txt": A, "bo/essay_k42.txt": B}
TABLE = "file,author,year\nessay_k17_final.txt,Zoë,2025\nbo/essay_k42.txt,,2026\n"


def labelled(store):
    return store.sql("SELECT author, metadata FROM documents ORDER BY name").fetchall()


@pytest.mark.parametrize(
    ("labels", "authors"),
    [
        (Labels(author="Zoë"), ["Zoë", "Zoë"]),
        (Labels(author_from_folder=True), ["ann", "bo"]),
        (Labels(author_pattern=r"_(k\d+)"), ["k17", "k42"]),
        (Labels(author_pattern=r"(essay)_(?P<author>k1\d)"), ["k17", None]),
    ],
)
def test_authors(stocked, labels, authors):
    assert [author for author, _ in labelled(stocked(FILES, labels=labels))] == authors


@pytest.mark.parametrize(
    "saved",
    [
        TABLE.encode(),
        TABLE.encode("utf-8-sig"),
        TABLE.replace(",", "\t").encode("utf-16"),
        TABLE.replace(",", ";").replace("\n", "\r\n").encode("cp1252"),
        ("Class list, autumn\n\n" + TABLE.replace("\n", "\n,,\n")).encode(),
        TABLE.replace("file,author,year", " File , AUTHOR,Year").replace("bo/", "bo\\").encode(),
    ],
)
def test_a_table_of_labels_as_people_save_it(stocked, saved):
    labels = Labels(
        metadata={"year": "0", "class": "7"}, metadata_file=write(".", {"l.csv": saved}) / "l.csv"
    )
    assert labelled(stocked(FILES, labels=labels)) == [
        ("Zoë", {"year": "2025", "class": "7"}),
        (None, {"year": "2026", "class": "7"}),
    ]


def test_labels_change_without_indexing_and_outlast_edits(stocked):
    store = stocked(FILES, labels=Labels(author="Zoë", metadata={"year": "2025"}))
    report = store.index("lib", prefix="lib", labels=Labels(metadata={"class": "7"}))
    assert (report.unchanged, report.relabelled, store.status().segments) == (2, 2, 1)
    stocked({"bo/essay_k42.txt": A})
    assert labelled(store) == [("Zoë", {"year": "2025", "class": "7"})] * 2


def test_labels_that_miss_are_pointed_out(store):
    write(".", {"l.csv": "file,author\ntypo.txt,Zoë\n"})
    report = store.index(write("lib", FILES), labels=Labels(metadata_file="l.csv"))
    assert "typo.txt" in report.notes[0]
    assert "k17" in store.index("lib", labels=Labels(author_pattern=r"k4\d")).notes[0]


@pytest.mark.parametrize(
    ("table", "cause"),
    [
        ("who,year\nZoë,1\n", "no header line that names `file`"),
        ("file,year\na,1\na,2\n", "two rows for a"),
        ("file,author\na,Zoë,Bo\n", "more cells than the header"),
    ],
)
def test_an_ambiguous_table_stops_the_run(store, table, cause):
    write(".", {"l.csv": table})
    with pytest.raises(InputError, match=cause):
        store.index(write("lib", FILES), labels=Labels(metadata_file="l.csv"))
    assert store.status().documents == 0


def test_contradictory_labels_are_refused():
    with pytest.raises(UsageError, match="only one"):
        Labels(author="Zoë", author_from_folder=True)
    with pytest.raises(UsageError, match="regular expression"):
        Labels(author_pattern="(")


def test_a_new_author_drops_the_rows_own(store):
    store.add([{"id": "a", "text": "Herons fish.", "Author": "Zoe Quux", "priority": 9}])
    store.label("a", author="Bo Lind", metadata={"priority": "9"})
    assert store.sql("SELECT fields::JSON FROM documents").fetchall() == [('{"priority":9}',)]
