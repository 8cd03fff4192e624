"""Warehouses of formats 1, 2 and 3, as released. Every later release must open them whole."""

import json
import shutil
from dataclasses import replace
from functools import cache
from pathlib import Path

import duckdb
import make_format_2
import make_format_3
import make_school
import pyarrow as pa
import pytest
import Stemmer

import echoline
from echoline.indexer.analysis import lexicon
from echoline.indexer.migration import upgrade
from echoline.warehouse import format_1
from echoline.warehouse.schema import TABLES, doc_id
from echoline.warehouse.snapshot import Snapshot
from echoline.warehouse.storage.folder import Folder
from echoline.warehouse.writer import writing
from mixed_library import ANSWERS, SECOND, answers, comparable, write_files
from serving import Server, until
from support import EXAMPLES, A, fingerprint, held_in, write

ESSAY = (EXAMPLES / "essay.txt").read_text()
USED = {f"library/{name}.txt" for name in ("herons", "lighthouses", "tides")}


def opened(fixture):
    return echoline.open(shutil.copytree(Path(__file__).parent / fixture, Path("w").absolute()))


@pytest.fixture
def old():
    with opened("format-1") as store:
        yield store


@pytest.fixture
def mixed():
    with opened("format-1-mixed") as store:
        yield store


def provenance(root):
    with Snapshot(root) as snapshot:
        upgrade(snapshot.contents)
        rows = (row for one in snapshot.segments for row in one.documents())
        return {row["name"]: (row["stamp"], row["provenance"]) for row in rows}


def test_format_1_answers_as_its_release_did_with_nothing_written(mixed):
    (mixed.root / "echoline.lock").unlink()
    before = fingerprint(mixed.root)
    assert answers(mixed) == comparable(json.loads(ANSWERS.read_text("utf-8")))
    assert mixed.verify() == [] and mixed.status().format == 1
    assert mixed.index(EXAMPLES / "library", dry_run=True).added == 4
    assert fingerprint(mixed.root) == before


@pytest.mark.parametrize("write", ["index", "remove", "compact", "add"])
def test_any_write_migrates_it_whole(mixed, write):
    expected, origins = answers(mixed), provenance(mixed.root)
    getattr(mixed, write)(*[[]] * (write == "add"))
    assert mixed.status().format == 3 and mixed.verify() == []
    assert answers(mixed) == expected and provenance(mixed.root) == origins
    assert [one.file for one in origins["lib#1"][1]] == ["lib/monday.jsonl", "lib/tuesday.jsonl"]
    mixed.compact()
    assert answers(mixed) == expected and list(mixed.root.rglob("checkpoints*"))
    assert not list(mixed.root.rglob("sieve*"))


def test_a_record_that_was_replaced_stays_so_after_the_migration(mixed):
    write_files(Path("library"))
    report = mixed.index("library", prefix="lib", ignore=["tuesday.*"])
    assert report.actions == [("add", "lib/de.txt")]
    assert mixed.sql(
        "SELECT text FROM texts NATURAL JOIN documents WHERE name = 'lib#1'"
    ).fetchall() == [(SECOND,)]
    assert mixed.remove("lib").removed == 8


def test_a_migration_that_is_cut_short_loses_nothing(mixed, monkeypatch):
    expected, publish = answers(mixed), Folder.publish

    def dying(*given):
        if not Path("killed").exists():
            shutil.copytree(mixed.root, "killed")  # as the disk is then, with no clean-up
        return publish(*given)

    with monkeypatch.context() as patch:
        patch.setattr(Folder, "publish", dying)
        mixed.index()
    with echoline.open("killed") as store:
        assert store.status().format == 1 and answers(store) == expected
        store.index()
        assert store.status().format == 3 and answers(store) == expected


def test_a_damaged_text_does_not_keep_a_document_from_being_removed(mixed):
    for file in mixed.root.rglob("texts.parquet"):
        file.write_bytes(bytes(file.stat().st_size))
    assert mixed.remove("lib/sr.txt").removed == 1


def test_a_damaged_segment_of_format_1_can_be_repaired(mixed):
    expected, origins = answers(mixed), provenance(mixed.root)
    next(mixed.root.rglob("sieve*")).unlink()
    assert [damage.is_lossless for damage in mixed.repair()] == [True]
    assert answers(mixed) == expected and provenance(mixed.root) == origins


def test_a_segment_may_have_an_unknown_table(store):
    store.add([{"id": "a", "text": f"{ESSAY * 9} {A}"}])
    expected = store.check(A)
    with writing(store.root) as writer:
        (entry,) = writer.manifest.loose
        (known,) = store.root.rglob("checkpoints*")
        later = Path(shutil.copy(known, known.with_name("later.parquet")))
        file = replace(entry.files["checkpoints"], name=later.name)
        writer.commit([replace(entry, files=entry.files | {"later": file})])
    store.refresh()
    assert store.check(A) == expected and store.verify() == []
    later.write_bytes(b"")
    assert len(store.verify()) == 1


def test_format_1_opens_whole(old):
    assert old.verify() == []
    rows = old.sql("SELECT name, author, metadata, text FROM documents JOIN texts USING (doc_id)")
    assert sorted((*row[:3], row[3].split("\n")[0]) for row in rows.fetchall()) == [
        ("library/herons.txt", "example", {"year": "2021"}, "The Patient Fisher"),
        ("library/lighthouses.txt", "example", {"year": "2021"}, "Keeping a Light"),
        ("library/tides.txt", "example", {"year": "2021"}, "Why the Sea Rises Twice a Day"),
    ]
    for method in ("phrases", "wordlen", "wordlen-jaccard", "jaccard"):
        assert {one.source for one in old.sources(ESSAY, method=method, n=8)} == USED
    assert {passage.source for passage in old.check(ESSAY).passages} == USED
    assert old.index(EXAMPLES / "library", prefix="library").added == 1
    assert old.compact().segments == 1


def test_an_upgraded_stemmer_leaves_old_segments_searchable(stocked, monkeypatch, caplog):
    store = stocked({path.name: path.read_text() for path in (EXAMPLES / "library").iterdir()})
    expected = store.sources(ESSAY)
    store.close()
    stem_words = lexicon.stem_words
    monkeypatch.setattr(lexicon, "stem_words", lambda *given: [s + "q" for s in stem_words(*given)])
    monkeypatch.setattr(Stemmer, "version", lambda: "99")
    monkeypatch.setattr(
        lexicon, "_memory", cache(lexicon._memory.__wrapped__)
    )  # as in a new process
    before = fingerprint(store.root)
    assert store.sources(ESSAY) == expected
    assert "echoline compact" in caplog.text and fingerprint(store.root) == before
    store.close()
    caplog.clear()
    store.index()
    assert store.sources(ESSAY) == expected and not caplog.text


def test_migration_puts_metadata_keys_in_lower_case():
    metadata = pa.array(
        [{"Year": "1"}, {"Kind": "a", "kind": "b"}], pa.map_(pa.string(), pa.string())
    )
    documents = pa.table({"slot": [0, 1], "stamp": ["s", None], "metadata": metadata})
    listed, _ = format_1.lists(documents)
    assert listed["metadata"].to_pylist() == [[("year", "1")], [("Kind", "a"), ("kind", "b")]]


def test_format_2_opens_whole_and_takes_writes():
    expected = comparable(json.loads(make_format_2.ANSWERS.read_text("utf-8"))["warehouse"])
    with opened("format-2") as store:
        before = fingerprint(store.root)
        assert answers(store) == expected and store.verify() == [] and store.status().noisy
        assert store.searchers.manifest.pages and fingerprint(store.root) == before
        assert store.add([{"id": "x", "text": A, "author": "Dee"}]).added == 0
        write_files(Path("library"))
        report = store.index("library", prefix="lib", ignore=["tuesday.*"], dry_run=True)
        assert report.actions == [("add", "lib/de.txt")]
        assert store.compact().segments == 1 and answers(store) == expected


def test_format_2_is_analysed_by_todays_rules_and_for_good_by_compact(caplog):
    expected = comparable(json.loads(make_format_2.ANSWERS.read_text("utf-8"))["warehouse"])
    root = shutil.copytree(Path(__file__).parent / "format-2", Path("w").absolute())
    before = fingerprint(root)
    with echoline.open(root) as store:
        assert answers(store) == expected and store.verify() == []
        assert "made with rules 1" in caplog.text and fingerprint(root) == before
        chinese = "FROM texts JOIN documents USING (doc_id) WHERE language = 'zh'"
        ((name, text),) = store.sql(f"SELECT name, text {chinese}").fetchall()
        assert store.sources(text + " zz" * 100)[0].source == name  # so long that phrases rank it
        store.compact()
    caplog.clear()
    with echoline.open(root) as store:
        assert answers(store) == expected and not caplog.text


def holds(now, then):
    """A later version may tell more."""
    if isinstance(then, dict):
        return all(holds(now[key], then[key]) for key in then)
    if isinstance(then, list):
        return len(now) == len(then) and all(map(holds, now, then))
    return now == then


def test_the_servers_first_database_opens_whole():
    expected = json.loads(make_format_2.ANSWERS.read_text("utf-8"))["server"]
    del expected["job"]["done"], expected["job"]["total"]  # progress is not stored
    root = shutil.copytree(make_format_2.ANSWERS.with_suffix(""), Path("w").absolute())
    with Server(root, "--jobs", 1) as server:
        assert holds(make_format_2.served(server), expected) and expected["findings"][0]["passages"]
        page = server.client.get(f"/checks/{expected['job']['id']}").text
    assert all(words in page for words in (make_format_2.REMARK, "Set text", "c.pdf"))


@pytest.fixture
def third():
    return shutil.copytree(make_format_3.ANSWERS.with_suffix(""), Path("w").absolute())


def test_format_3_opens_whole_with_every_table(third):
    expected = json.loads(make_format_3.ANSWERS.read_text("utf-8"))["warehouse"]
    with Snapshot(third) as snapshot:
        assert {name for one in snapshot.segments for name in one.entry.files} == set(TABLES)
        assert snapshot.manifest.history.tombstones and snapshot.manifest.erased
    with echoline.open(third) as store:
        assert store.verify() == [] and make_format_3.answers(store) == expected
        assert all(expected.values())


def test_format_3_keeps_its_removals_and_versions_out(third, model):
    with echoline.open(third) as store:
        old = [{"id": 1, "v": 1, "text": A}, {"id": 2, "v": 0, "text": A}]
        assert store.add(old, prefix="feed", version_column="v").outdated == 2
        assert store.add([{"id": "d", "text": A, "author": "Dee"}]).erased == 1
        write_files(Path("library"))
        assert store.index("library", prefix="lib").held_back == 1
        store.compact()
        assert store.verify() == [] and store.check(SECOND).similarity == 1


def test_the_servers_second_database_opens_whole_and_finishes_its_queue(third, model):
    expected = json.loads(make_format_3.ANSWERS.read_text("utf-8"))
    assert all(make_format_3.rows_by_table(third).values())
    with Server(third, "--jobs", 1) as server:
        assert holds(make_format_3.served(server, *expected["jobs"]), expected["server"])
        until(lambda: {one["state"] for one in server.client.get("/api/jobs").json()} == {"done"})


def stored_codes(root):
    query = f"SELECT doc_id, rtrim(hex(t9), 'F') FROM '{root}/segments/*/codes*.parquet'"
    return set(duckdb.sql(query).fetchall())


def test_the_t9_code_is_stored_and_the_migration_adds_it(mixed):
    made = set(mixed.sql("SELECT doc_id, t9 FROM codes").fetchall())
    mixed.add([{"id": "new", "text": "Ça va, 中文?"}])
    assert stored_codes(mixed.root) >= {*made, (doc_id("new"), "2208210111")}


@pytest.fixture
def school():
    with opened("format-2-school") as store:
        yield store


def test_an_older_warehouse_is_attached_under_a_prefix(school):
    echoline.attach(mine := duckdb.connect(), school.root, prefix="old_")
    asked = "SELECT name, authors FROM {}documents ORDER BY name"
    assert mine.sql(asked.format("old_")).fetchall() == school.sql(asked.format("")).fetchall()


def test_format_2s_guesses_give_way_to_facts_with_or_without_a_write(school):
    asked = "SELECT name, author, authors, hand_in.student_id FROM documents ORDER BY name"
    before, found = fingerprint(school.root), school.sql(asked).fetchall()
    assert [row[1:] for row in found] == make_school.PEOPLE
    with pytest.raises(echoline.UsageError, match="compact"):
        school.export_views()
    assert school.erase("alee", dry_run=True).documents == [found[0][0]]
    with pytest.raises(echoline.ErasureError):
        school.erase("hist")
    assert fingerprint(school.root) == before
    school.index()
    assert school.status().format == 3 and school.sql(asked).fetchall() == found
    assert duckdb.connect().execute(school.export_views()).sql(asked).fetchall() == found
    assert school.check(make_school.HIDDEN).similarity == 1


def test_format_2s_erasures_block_the_people_meant_and_no_others(school):
    def is_blocked(name, author):
        return bool(school.add([{"id": name, "text": A, "author": author}], dry_run=True).erased)

    assert is_blocked("x", "Dee Fox") and is_blocked("x", "Ministry of Health and Sport")
    assert not is_blocked("x", "Department of Culture and Sport")
    assert not is_blocked("dee/essay.txt", "Carl Orr") and not is_blocked("dee/essay.txt", None)
    assert is_blocked("7", "sport and bray") and not is_blocked("8", "sport and bray")
    assert school.index(write("dee", {"essay.txt": A}), prefix="dee").erased == 1
    assert len(school.lift("Ministry of Health and Sport")) == 2 and len(school.erasures()) == 1


def test_a_kept_check_of_format_2_learns_whose_its_texts_are(school):
    report = school.erase("Ann Lee")
    assert (len(report.findings), len(report.excerpts)) == (2, 1)
    held = held_in(school.root)
    assert "ann lee" not in held and "annsword" not in held and "bo ray" in held
