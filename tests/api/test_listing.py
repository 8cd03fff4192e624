"""What the command and the server do with documents and findings, from Python."""

import csv
import io
from dataclasses import replace
from pathlib import Path

import pytest

import echoline
from echoline import Document, ResultWarning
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
