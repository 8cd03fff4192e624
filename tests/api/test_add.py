"""Documents from memory."""

from dataclasses import replace

import numpy as np
import pandas as pd
import polars as pl
import pyarrow as pa
import pytest

import echoline
from echoline import Document, Labels
from support import A, B, fingerprint, write

ROWS = [{"id": 7, "text": A, "author": "Zoë", "year": 2020}, {"id": 8, "text": B}]
STORED = [("7", "Zoë", {"author": "Zoë", "year": "2020"}, A), ("8", None, {}, B)]


def stored(store):
    query = (
        "SELECT name, author, metadata, text FROM documents JOIN texts USING (doc_id) ORDER BY 1"
    )
    return store.sql(query).fetchall()


@pytest.mark.parametrize("form", [list, iter, pa.Table.from_pylist, pd.DataFrame, pl.DataFrame])
def test_rows_in_any_form(store, form):
    assert store.add(form(ROWS)).added == 2
    assert stored(store) == STORED
    assert store.check(A).passages[0].source == "7"


def test_rows_are_stored_as_a_collections_are(store):
    with echoline.temporary() as other:
        pd.DataFrame(ROWS).to_parquet("rows.parquet")
        other.index("rows.parquet", prefix="news")
        store.add(pd.DataFrame(ROWS), prefix="news")
        assert stored(store) == stored(other) and stored(store)[0][0] == "news#7"


def test_a_query_of_one_warehouse_fills_another(store):
    store.add(ROWS)
    with echoline.temporary() as other:
        other.add(
            store.sql("SELECT name, author, metadata, text FROM documents NATURAL JOIN texts")
        )
        assert stored(other) == STORED


def test_documents_keep_what_is_known_of_them(store):
    read = echoline.read_one(write("in", {"a.txt": A}) / "a.txt")
    store.add([replace(read, pages=[0, 20], language="IT", author="Bo", metadata={"year": 1})])
    assert store.sql("SELECT pages, language, author, metadata FROM documents").fetchall() == [
        ([0, 20], "it", "Bo", {"year": "1"})
    ]
    assert store.check(read).similarity == 0  # a file is never its own source


def test_only_what_differs_is_written_and_a_row_replaces_labels_and_all(store):
    store.add(ROWS)
    before = fingerprint(store.root)
    assert store.add(ROWS).unchanged == 2
    assert store.add([{"id": 9, "text": A}], dry_run=True).actions == [("add", "9")]
    assert fingerprint(store.root) == before
    report = store.add(
        [{"name": "7", "text": B}, Document("8", B)], labels=Labels(metadata={"k": "v"})
    )
    assert (report.changed, report.relabelled) == (1, 1)
    assert stored(store) == [("7", None, {"k": "v"}, B), ("8", None, {"k": "v"}, B)]
    assert store.remove("7").removed == 1


def test_of_two_rows_with_one_name_the_later_counts(store):
    assert store.add([{"id": 1, "text": A}, {"id": 1, "text": B}]).added == 1
    assert stored(store) == [("1", None, {}, B)]


def test_a_bad_row_is_named_and_the_others_are_added(store):
    bad = [
        {"text": A},
        {"id": 1},
        {"id": 2, "text": None},
        {"id": None, "text": A},
        Document("", A),
    ]
    report = store.add([*bad, {"id": 3, "text": "a \ud800"}])
    assert [name for name, _ in report.failures] == [f"row {n}" for n in range(1, 6)]
    assert stored(store) == [("3", None, {}, "a \ufffd")]


@pytest.mark.parametrize("rows", [A, ROWS[0], Document("a", A), [A]])
def test_what_is_no_list_of_rows_is_refused(store, rows):
    with pytest.raises(TypeError, match="Expected"):
        store.add(rows)


def test_pruning_a_folder_spares_added_documents(store):
    store.add([{"name": "lib/added.txt", "text": A}])
    assert store.index(write("lib", {"b.txt": B}), prefix="lib", prune=True).removed == 0


def test_odd_cells_and_names(store):
    rows = [
        {"id": None, "name": "n", "text": A, "gap": pd.NA, "tags": np.arange(2)},
        Document(None, A),
    ]
    assert store.add(rows, prefix="p").failures == [("row 2", "has an empty `name`")]
    assert stored(store) == [("p#n", None, {"tags": "[0, 1]"}, A)]
    assert store.remove("p").removed == 1
    with pytest.raises(echoline.UsageError, match="one type"):
        store.add(pd.DataFrame({"id": [1, 2], "text": [A, 5]}))


def test_a_person_whose_documents_are_already_removed_is_erased_too(store):
    rows = [{"id": "a", "text": A, "author": "Zoë"}, {"id": "b", "text": B}]
    store.add(rows), store.remove("a")
    assert "nothing was erased" in store.remove(author="Zoë").failures[0].cause
    assert store.add(rows, dry_run=True).added == 1 and store.erase("Zoë", unknown=True).id
    assert store.add(rows).added == 0 and store.status().documents == 1
