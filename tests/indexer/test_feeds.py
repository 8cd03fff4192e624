"""Feeds of records: what is removed stays removed, versions decide, and the log says so."""

import json
import time
from datetime import timedelta
from pathlib import Path

import duckdb
import pytest

import echoline
from echoline import Document
from echoline.warehouse.contents import Contents
from echoline.warehouse.history import changes
from support import A, B, fingerprint, held_in, prose, records, run, write

FEED = {"prefix": "n", "deleted_column": "deleted"}
VERSIONED = {**FEED, "version_column": "v"}


def send(name, *rows):
    write("in", {name: "\n".join(map(json.dumps, rows))})
    time.sleep(0.03)  # until it has a stamp


def texts(store):
    return dict(store.sql("SELECT name, text FROM documents JOIN texts USING (doc_id)").fetchall())


def log(store, after=0):
    query = "SELECT name, change FROM changes WHERE commit > $1 ORDER BY commit, name"
    return store.sql(query, [after]).fetchall()


def test_a_removed_row_stays_out_until_it_is_restored_or_has_a_new_text(store):
    send("1.jsonl", {"id": 1, "text": A}, {"id": 2, "text": B})
    store.index("in", prefix="n")
    store.remove("n#1", "n#2")
    for path in ("in", "in/1.jsonl"):
        result = run("index", path, "--as", "n")
        assert "Held back 2 removed documents" in result.stderr and "0 added" in result.stdout
    store.compact()
    before = fingerprint(store.root)
    assert store.index("in", prefix="n").held_back == 2 and fingerprint(store.root) == before
    send("2.jsonl", {"id": 1, "text": A}, {"id": 2, "text": "Corrected."})
    report = store.index("in", prefix="n")
    assert (report.added, report.held_back, texts(store)) == (1, 1, {"n#2": "Corrected."})
    assert store.index("in", prefix="n", restore=["n#1"], dry_run=True).added == 1
    assert records("index", "in", "--as", "n", "--restore", "n#1", "--list")[0]["actions"] == [
        {"action": "add", "name": "n#1"}
    ]
    store.refresh()
    assert texts(store) == {"n#1": A, "n#2": "Corrected."}


def test_no_earlier_text_of_a_removed_record_comes_back(store):
    send("1.jsonl", {"id": 1, "text": A})
    send("2.jsonl", {"id": 1, "text": B})
    store.index("in", prefix="n")
    store.remove("n#1")
    assert store.index("in", prefix="n").held_back == 1 and texts(store) == {}
    store.index("in", prefix="n", restore=["n#1"])
    assert texts(store) == {"n#1": B}


@pytest.mark.parametrize("is_anyone_erased", [False, True])
@pytest.mark.parametrize("first_run", ["in", "in/new.jsonl"])
def test_a_removed_text_does_not_replace_its_correction(store, first_run, is_anyone_erased):
    others = {"id": 2, "text": "Other."}, {"id": 3, "text": "Hers.", "author": "Ann Lee"}
    send("old.jsonl", {"id": 1, "text": A}, *others)
    store.index("in", prefix="n")
    store.remove("n#1")
    if is_anyone_erased:
        store.erase("Ann Lee")
    send("new.jsonl", {"id": 1, "text": B})
    store.index(first_run, prefix="n")
    assert store.index("in", prefix="n").held_back == 0 and texts(store)["n#1"] == B
    store.remove("n#1")
    assert store.index("in", prefix="n").held_back == 1 and "n#1" not in texts(store)


def test_an_erasure_forgets_the_file_of_a_record_that_was_removed_before(store):
    send("quokka.jsonl", *({"id": n, "text": prose(n), "author": "Ann Lee"} for n in range(2)))
    send("1.jsonl", {"id": 2, "text": A})
    store.index("in", prefix="n")
    store.remove("n#0")
    store.erase("Ann Lee")
    assert "quokka" not in held_in(store.root)


def test_no_tombstone_names_a_file_of_an_erased_person(store):
    hers = [{"id": n, "text": prose(n), "author": "Ann Lee"} for n in range(3)]
    send("quokka-1.jsonl", *hers)
    send("quokka-2.jsonl", {"id": 1, "deleted": True})
    send("1.jsonl", {"id": 5, "text": A})
    store.index("in", **FEED)
    store.remove("n#0")
    store.erase("Ann Lee")
    assert "quokka" not in held_in(store.root)
    store.index("in", **FEED)
    assert "quokka" not in held_in(store.root) and texts(store) == {"n#5": A}


@pytest.mark.parametrize("name", ["n#1", "n/rows.jsonl#1", "n/a.txt"])
def test_a_removed_text_stays_out_after_add_gave_its_name_another(store, name):
    write("in", {"a.txt": A})
    send("rows.jsonl", {"text": A}, {"text": "Second."})
    send("records.jsonl", {"id": 1, "text": A}, {"id": 2, "text": "Other."})
    store.index("in", prefix="n")
    store.remove(name)
    store.add([Document(name, B)])
    for prune in (False, False, True, True):
        report = store.index("in", prefix="n", prune=prune)
        assert (report.held_back, report.actions, texts(store)[name]) == (1, [], B)
    store.remove(name)
    assert store.index("in", prefix="n").held_back == 1 and name not in texts(store)
    store.add([Document(name, B + " Again.")])
    store.index("in", prefix="n", restore=[name])
    assert texts(store)[name] == A


def test_a_removed_text_stays_out_through_add_and_a_later_file(store):
    send("old.jsonl", {"id": 1, "text": A})
    store.index("in", prefix="n")
    store.remove("n#1")
    store.add([Document("n#1", B)])
    send("new.jsonl", {"id": 1, "text": "Third."})
    store.index("in/new.jsonl", prefix="n")
    send("old.jsonl", {"id": 1, "text": A})
    assert not store.index("in", prefix="n").actions and texts(store) == {"n#1": "Third."}


def test_labels_are_fields_and_a_filter_finds_an_id(store):
    write("in", {"a.txt": A})
    write(".", {"sheet.csv": "file,grade\na.txt,10\n", "query.txt": A})
    send(
        "1.jsonl", {"id": 1, "text": A, "Desk": "sport", "tags": [1]}, {"id": 10, "text": A, "n": 1}
    )
    query = "SELECT fields FROM documents WHERE name <> 'n#10' ORDER BY name"
    run("index", "in", "--as", "n", "--meta", "year=2020")
    run("index", "in", "--as", "n", "--metadata", "sheet.csv")
    store.refresh()
    row = {"Desk": "sport", "tags": [1], "year": 2020}
    assert store.sql(query).fetchall() == [(row,), ({"grade": 10, "year": 2020},)]
    store.label("n#1", author=None, metadata={"desk": "arts", "tags": "[1]", "hot": "true"})
    assert store.sql(query).fetchall()[0] == ({"Desk": "arts", "tags": [1], "hot": True},)
    for given in ('{"id": 1}', '{"id": {"lt": 9}}', '{"hot": true}'):
        assert [one["source"] for one in records("sources", "query.txt", "--filter", given)] == [
            "n#1"
        ]
    assert "must be JSON" in run("sources", "query.txt", "--filter", "id=1", status=2).stderr


@pytest.mark.parametrize("named", ["lib/a.txt", None])
def test_a_removed_file_comes_back_when_it_is_named(stocked, named):
    store = stocked({"a.txt": A, "b.txt": B})
    first = store.sql("SELECT name, first_indexed_at FROM documents ORDER BY 1").fetchall()
    store.remove("lib/a.txt")
    time.sleep(0.03)
    assert [store.index("lib", prefix="lib").held_back for _ in range(2)] == [1, 1]
    report = store.index(named, prefix="lib") if named else store.add([Document("lib/a.txt", A)])
    assert report.added == 1
    assert store.sql("SELECT name, first_indexed_at FROM documents ORDER BY 1").fetchall() == first


def test_a_deletion_outlasts_touched_files_and_yields_to_a_later_row(store):
    send("1.jsonl", {"id": 1, "text": A}, {"id": 2, "text": B})
    store.index("in", **FEED)
    send("2.jsonl", {"id": 1, "deleted": True})
    report = store.index("in", **FEED)
    assert (report.removed, report.unchanged, report.failures) == (1, 1, [])
    send("1.jsonl", {"id": 1, "text": A}, {"id": 2, "text": B})
    assert not store.index("in", prune=True, **FEED).actions
    send("3.jsonl", {"id": 1, "text": A})
    assert store.index("in", **FEED).added == 1
    send("2.jsonl", {"id": 1, "deleted": True})
    assert not store.index("in", **FEED).actions and len(texts(store)) == 2


def test_a_late_file_does_not_undo_a_correction(store):
    send("2.jsonl", {"id": 1, "text": B, "v": 10}, {"id": 2, "deleted": True, "v": 2})
    store.index("in", **VERSIONED)
    send("1.jsonl", {"id": 1, "text": A, "v": 9}, {"id": 2, "text": A, "v": 1})
    assert store.index("in", **VERSIONED).outdated == 2 and texts(store) == {"n#1": B}


def test_a_late_file_with_no_versions_is_named(store):
    notes = []
    for night, text in ((9, A), (10, B), (8, "A draft.")):
        send(f"{night}.jsonl", {"id": 1, "text": text})
        notes.append(store.index("in", prefix="n").notes)
    assert notes[:2] == [[], []] and "'n/8.jsonl' came after 'n/10.jsonl'" in notes[2][0]


def test_a_filter_chooses_what_is_held_against_itself():
    send("1.jsonl", *({"id": at, "text": A, "rank": 5 * at} for at in (1, 2, 3)))
    chosen = "in", "--filter", '{"rank": {"gt": 9}}'
    assert [one["keep"] for one in records("dedup", *chosen)] == [True, False]
    assert (len(records("pairs", *chosen)), len(records("clusters", *chosen))) == (1, 2)


def test_two_shards_with_one_id_are_named(store):
    send("0.jsonl", {"id": 1, "text": A})
    send("1.jsonl", {"id": 1, "text": B})
    (note,) = store.index("in", prefix="n").notes
    assert all(part in note for part in ("n/0.jsonl", "n/1.jsonl", "n#1", "only the last row"))


def test_add_takes_versions_and_deletions(store):
    store.add([{"id": 1, "text": A, "v": 2}, {"id": 2, "text": B, "v": 1}], **VERSIONED)
    report = store.add([{"id": 1, "text": B, "v": 1}, {"id": 2, "deleted": 1, "v": 3}], **VERSIONED)
    assert (report.outdated, report.removed) == (1, 1)
    assert store.add([{"id": 2, "text": B, "v": 2}], **VERSIONED).outdated == 1
    assert texts(store) == {"n#1": A}


def test_add_mirrors_a_table_but_not_one_that_was_cut_short(store):
    rows = [{"id": n, "text": f"Row {n}."} for n in range(12)]
    store.add([Document("other", A)])
    store.add(rows, prefix="t")
    store.remove("t#0")
    report = store.add(rows[:-1], prefix="t", prune=True)
    assert (report.actions, report.held_back) == ([("remove", "t#11")], 1)
    assert store.add(rows[:3], prefix="t", prune=True).failed == 1
    assert store.add([*rows[:-2], {"id": 10}], prefix="t", prune=True).removed == 0
    assert store.add(rows[:3], prefix="t", prune=True, accept_loss=True).removed == 8
    assert texts(store).keys() == {"other", "t#1", "t#2"}


def test_a_table_with_no_prefix_cannot_prune_what_others_added(store):
    store.add([Document("essay.txt", A), Document("1", B)])
    with pytest.raises(echoline.UsageError, match="needs a `prefix`"):
        store.add([{"id": 1, "text": B}], prune=True)
    assert texts(store) == {"essay.txt": A, "1": B}


@pytest.mark.parametrize("prune", [False, True])
def test_a_night_lists_no_documents_but_those_that_it_brings(store, monkeypatch, prune):
    send("1.jsonl", *({"id": n, "text": f"Story {n}.", "v": 1} for n in range(200)))
    store.index("in", prune=prune, **VERSIONED)
    with monkeypatch.context() as patch:
        patch.delattr(Contents, "documents")
        send("2.jsonl", {"id": 7, "text": A, "v": 2}, {"id": 8, "deleted": True, "v": 2})
        report = store.index("in", prune=prune, **VERSIONED)
        assert (report.changed, report.removed, report.unchanged) == (1, 1, 198)
        assert store.index("in", prune=prune, **VERSIONED).unchanged == 199
    Path("in/2.jsonl").unlink()
    store.index("in", prune=True, **VERSIONED)
    assert texts(store)["n#7"] == "Story 7." and "n#8" not in texts(store)


def test_a_record_is_removed_by_its_name_with_no_list_of_all(store, monkeypatch):
    send("1.jsonl", *({"id": n, "text": f"Story {n}."} for n in range(200)))
    store.index("in", **FEED)
    with monkeypatch.context() as patch:
        patch.delattr(Contents, "documents")
        report = store.remove("n#7", "n#199", "n#7")
    assert (report.removed, report.failures) == (2, [])
    report = store.index("in", **FEED)
    assert (report.held_back, report.unchanged) == (2, 198)


def test_changes_say_what_happened_since_a_commit(store):
    store.add([Document("a", A), Document("b", B), Document("c", A)])
    seen = store.status().commit
    store.add([Document("a", B)])
    store.label("b", author="Bo", metadata={})
    store.remove("c")
    store.compact()
    assert log(store, seen) == [("a", "changed"), ("b", "relabelled"), ("c", "removed")]
    corrected = "SELECT name FROM documents WHERE first_indexed_at < indexed_at"
    assert store.sql(corrected).fetchall() == [("a",)]
    (status,) = records("status")
    ((latest,),) = store.sql("SELECT max(committed_at) FROM changes").fetchall()
    assert status["commit"] > seen and status["committed_at"] >= latest.isoformat()


def test_old_changes_shrink_to_one_for_each_document(store, monkeypatch):
    for n in range(5):
        store.add([Document("a", f"Take {n}."), Document(f"b{n}", B)])
        store.remove(f"b{n}")
    assert store.status().changes_after == 0 and len(log(store)) == 15
    last = store.status().commit
    monkeypatch.setattr(changes, "RETENTION", timedelta(0))
    store.compact()
    assert log(store) == [("a", "changed")] and store.status().changes_after == last


def test_an_erased_person_leaves_no_history(store):
    own = [Document(f"quokka-{n}", prose(n), author="Ann Lee") for n in range(2)]
    store.add([*own, Document("b", B, author="Bo Ray")])
    store.remove("quokka-0")
    ids = store.sql("SELECT DISTINCT doc_id FROM changes WHERE name <> 'b' ORDER BY 1").fetchall()
    seen = store.status().commit
    store.erase("Ann Lee")
    assert log(store) == [("b", "added"), (None, "removed"), (None, "removed")]
    told = "SELECT doc_id FROM changes WHERE commit > $1 ORDER BY 1"
    assert store.sql(told, [seen]).fetchall() == ids
    exported = duckdb.connect().execute(store.export_views())
    assert exported.sql("FROM changes").fetchall() == store.sql("FROM changes").fetchall()
    store.erase("Bo Ray")
    assert log(store) == [(None, "removed")] * 3
    assert "quokka" not in held_in(store.root) and "ann lee" not in held_in(store.root)


def test_a_lost_manifest_loses_no_history(stocked):
    store = stocked({"a.txt": A, "b.txt": B})
    store.remove("lib/a.txt")
    before = log(store)
    store.close()
    for manifest in store.root.glob("manifest-*"):
        manifest.write_text("{")
    store.repair()
    assert store.index("lib", prefix="lib").held_back == 1 and log(store) == before


def test_a_damaged_history_is_found_and_given_up_only_when_asked(stocked):
    store = stocked({"a.txt": A, "b.txt": B})
    store.remove("lib/a.txt")
    for file in store.root.glob("history/changes-*"):
        file.write_bytes(b"")
    with (
        pytest.raises(echoline.WarehouseError, match="damaged"),
        store.stream("FROM changes") as rows,
    ):
        rows.read_all()
    assert [one.segment for one in store.repair()] == [one.segment for one in store.verify()]
    assert "The history is damaged" in run("verify", "--repair", "--accept-loss").stderr
    store.refresh()
    assert store.verify() == [] and log(store) == [("lib/b.txt", "added")]
    assert store.index("lib", prefix="lib").held_back == 1


def test_a_corrected_row_has_its_new_labels_and_fields(store):
    send("1.jsonl", {"id": 1, "text": A, "author": "Ann", "desk": "sport", "priority": "9"})
    store.index("in", prefix="n")
    send("1.jsonl", {"id": 1, "text": A, "author": None, "desk": "", "priority": 9})
    assert store.index("in", prefix="n").relabelled == 1
    query = "SELECT author, metadata, fields.priority FROM documents"
    assert store.sql(query).fetchall() == [(None, {"priority": "9"}, 9)]
    assert log(store) == [("n#1", "added"), ("n#1", "relabelled")]
