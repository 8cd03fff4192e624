"""Labels that name people, and queries that share a name."""

from pathlib import Path

import pandas as pd
import polars as pl
import pyarrow as pa
import pytest

import echoline
from echoline import Document
from echoline.core.names import are_alike, names_in
from support import prose, records, run, write

ESSAY = prose("essay", 100)


@pytest.mark.parametrize(
    ("label", "names"),
    [
        ("Ann Lee and Bo Ray; Cy", ["Ann Lee", "Bo Ray", "Cy"]),
        ("Lee, A. & van Ray, B.", ["Lee, A.", "van Ray, B."]),
        ("Ministry of Health and Social Care", ["Ministry of Health and Social Care"]),
        ("Law and Society", ["Law and Society"]),
    ],
)
def test_a_label_is_parted_only_between_people(label, names):
    assert list(names_in(label)) == names


@pytest.mark.parametrize(
    "other", ["Ina K Müller", "Müller, Ina", "I. Muller", "Mueller I", "mullerina", "imuller2"]
)
def test_other_spellings_are_alike(other):
    assert are_alike("Ina Müller", other) and are_alike(other, "Ina Müller")
    assert not are_alike("Eva Müller", other) and not are_alike("Ina Oskan", other)


def test_another_spelling_counts_and_says_so_but_erases_nobody(store):
    store.add([{"id": "old", "text": ESSAY, "author": "Wei Oskan; Ina Haldenbach"}])
    write(".", {"paper.txt": f"{ESSAY} {prose(1, 100)}"})
    asked = "check", "paper.txt", "--author", "Haldenbach, Ina", "--fail-above", "0.6"
    (found,) = records(*asked)
    assert found["similarity"] == 0.5 and not found["passages"][0]["same_author"]
    assert [one["kind"] for one in found["warnings"]] == ["probably-own"]
    assert "probably their own" in run(*asked).stdout
    with pytest.raises(echoline.ErasureError, match="Did you mean Ina Haldenbach"):
        store.erase("Haldenbach, Ina")


@pytest.mark.parametrize("authors", [("Ann", "Bob"), (None, None)])
def test_peers_of_one_name_are_two(store, authors):
    found = list(
        store.check_many([Document("essay.txt", ESSAY, author=a) for a in authors], peers=True)
    )
    assert [(one.query, one.author, one.similarity) for one in found] == [
        ("essay.txt", author, 1) for author in authors
    ]
    assert len({path.name for path in echoline.hand_back(found, "reports")}) == 3


def test_each_peer_of_one_name_gets_its_own_report(store):
    essays = [Document("essay.txt", ESSAY, author=name) for name in ("Ann", "Bob")]
    _, anns, bobs = echoline.hand_back(store.check_many(essays, peers=True), "reports")
    assert "Ann" in anns.name and "Bob" not in anns.read_text("utf-8") and "Bob" in bobs.name


def test_a_peer_hides_no_stored_document_by_its_name(store):
    store.add([Document("essay.txt", ESSAY), Document("same.txt", prose(1))])
    queries = [Document("essay.txt", f"{ESSAY} {prose(2, 100)}"), Document("same.txt", prose(1))]
    copied, same = store.check_many(queries, peers=True)
    assert (copied.query, copied.similarity, copied.warnings) == ("essay.txt", 0.5, [])
    assert (same.similarity, [one.kind for one in same.warnings]) == (0, ["same-file"])


@pytest.mark.parametrize("frame", [pd.DataFrame, pl.DataFrame, pa.table])
def test_a_frame_of_queries_is_its_rows(store, frame):
    store.add([{"id": "source", "text": ESSAY}])
    rows = frame({"id": [7, 8], "text": [ESSAY, prose(1)], "author": ["Ann", None]})
    found = [(one.query, one.author, one.similarity) for one in store.check_many(rows)]
    assert found == [("7", "Ann", 1), ("8", None, 0)]
    ranked = store.sources_many(frame({"text": [ESSAY]}))
    assert [[(one.query, one.source) for one in some] for some in ranked] == [
        [("query 1", "source")]
    ]
    with pytest.raises(echoline.InputError, match="text"):
        list(store.check_many(frame({"essay": [ESSAY]})))


def test_a_column_of_texts_is_its_texts(store):
    store.add([{"id": "source", "text": ESSAY}])
    for column in (pd.Series([ESSAY]), pl.Series([ESSAY])):
        assert [one.similarity for one in store.check_many(column)] == [1]


@pytest.mark.parametrize("kind", [str, Path])
def test_one_path_is_one_path(kind):
    path = kind(write(".", {"a.txt": ESSAY}).absolute() / "a.txt")
    assert [one.text for one in echoline.read_documents(path)] == [ESSAY]


def test_invisible_spaces_part_a_stored_texts_words_too(store):
    plain = prose("long", 3000)
    hidden = plain.replace(" ", "\u200b")
    store.add([{"id": "hidden", "text": hidden}])
    for query in (hidden, plain):
        (passage,) = store.check(query).passages
        assert (passage.words, passage.source_text) == (3000, hidden[:-1])
    store.add([{"id": "plain", "text": plain}])
    assert sorted(one.keep for one in store.dedup()) == [False, True]
    assert {one.name for one in store.clusters()} == {"hidden", "plain"}
    assert [(one.a_share, one.b_share) for one in store.pairs().pairs] == [(1, 1)]
