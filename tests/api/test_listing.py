"""What the command and the server do with documents and findings, from Python."""

import csv
import io
from dataclasses import replace
from pathlib import Path

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import echoline
from echoline import Document, ResultWarning
from echoline.api.listing import chosen_names, list_folder
from support import A, B, run, write


def names(found):
    return found.total, [one["name"] for one in found.documents]


def test_documents_are_listed_by_name_and_found_by_name_or_author(store):
    assert names(echoline.list_documents(store)) == (0, [])
    store.add([Document("b/two", A, author="Orlov"), Document("a#one", B), Document("c", A + B)])
    assert names(echoline.list_documents(store)) == (3, ["a#one", "b/two", "c"])
    assert names(echoline.list_documents(store, "O")) == (2, ["a#one", "b/two"])
    assert names(echoline.list_documents(store, "orlov")) == (1, ["b/two"])
    assert names(echoline.list_documents(store, offset=1, limit=1)) == (3, ["b/two"])
    assert names(echoline.list_documents(store, offset=9)) == (3, [])
    with pytest.raises(echoline.UsageError, match="offset"):
        echoline.list_documents(store, offset=-1)
    asked = ["a", "b", "c", "two", "b/two"]
    assert [one for one in asked if echoline.has_document(store, one)] == ["c", "b/two"]
    assert [one for one in asked if not echoline.has_document(store, one, or_folder=True)] == [
        "two"
    ]


NAMES = st.lists(st.sampled_from([*"ab/#é", "# b", "a #"]), min_size=1, max_size=5).map("".join)


@settings(max_examples=15)
@given(st.lists(st.sets(NAMES, min_size=1, max_size=12), min_size=1, max_size=3), st.integers(0, 3))
def test_folders_hold_each_document_once_whatever_its_segment(batches, offset):
    with echoline.temporary() as warehouse:
        for number, batch in enumerate(batches):
            warehouse.add(Document(name, f"Text {number}", language="en") for name in batch)
        stored = sorted(set().union(*batches))

        def walked(folder):
            found = list_folder(warehouse, folder, 0, 100)
            entries = found.folders + found.documents
            page = list_folder(warehouse, folder, offset, 2)
            assert page.folders + page.documents == entries[offset : offset + 2]
            assert page.total == len(entries)
            for one in found.folders:
                within = sorted(walked(one["name"]))
                assert len(within) == one["documents"]
                assert within == chosen_names(warehouse, [], [one["name"]])
                yield from within
            yield from (one["name"] for one in found.documents)

        assert sorted(walked("")) == stored
        listed = echoline.list_documents(warehouse, "É", folder="a/", offset=offset, limit=2)
        fitting = [name for name in stored if name.startswith("a/") and "é" in name]
        assert names(listed) == (len(fitting), fitting[offset : offset + 2])


def test_documents_are_found_by_their_labels_and_their_words(store):
    store.add(
        [
            Document(
                "a", "A well-known keeper (retired) rang the bell.", metadata={"Year": "1902"}
            ),
            Document("b (1).txt", "The bell rang for the keeper.", title="ΟΔΟΣ"),
        ]
    )
    for search, name in (("year: 19", "a"), ("(1).", "b (1).txt"), ("οδος", "b (1).txt")):
        assert names(echoline.list_documents(store, search)) == (1, [name])
    assert names(echoline.list_documents(store, words="KEEPER")) == (2, ["a", "b (1).txt"])
    assert names(echoline.list_documents(store, "1902", words="bell rang")) == (0, [])
    (found,) = echoline.list_documents(store, words="known keeper, (retired*").documents
    assert found["hit"] == {
        "before": "A well-",
        "match": "known keeper (retired",
        "after": ") rang the bell",
        "start": 7,
        "end": 28,
    }


def test_a_limit_fails_a_share_above_it_and_any_figure_that_may_be_too_low():
    finding = echoline.compare(A, A)
    assert [one.kind for one in echoline.limit_failures(finding, 0.5)] == ["above-limit"]
    hidden, doubt = ResultWarning("hidden-text", "…"), ResultWarning("same-file", "…")
    assert echoline.limit_failures(replace(finding, warnings=[hidden, doubt]), 1) == [hidden]


def test_rows_and_pan_files_are_those_of_the_command():
    write(".", {"q.txt": A, "s.txt": A})
    finding = echoline.compare(echoline.read_one("q.txt"), echoline.read_one("s.txt"))
    (shown,) = csv.DictReader(
        io.StringIO(run("compare", "q.txt", "s.txt", "--format", "csv").stdout)
    )
    (row,) = echoline.finding_rows([finding])
    assert list(row) == list(shown) and row["query_text"] == shown["query_text"]
    run("compare", "q.txt", "s.txt", "--format", "pan", "--output", "theirs")
    findings = [finding, replace(finding, query="other/Q.md")]
    (path,), (failure,) = echoline.write_pan(findings, "ours", by_pair=True)
    assert path.read_bytes() == Path("theirs/q-s.xml").read_bytes()
    assert failure.name == "other/Q.md"
