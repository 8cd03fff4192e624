"""A query keeps its snapshot to its end, whatever happens to the warehouse meanwhile."""

import gc
from concurrent.futures import ThreadPoolExecutor
from threading import Event

import pytest

import echoline
from echoline.queries.reuse.passages.methods import DETECTORS
from support import A, B, prose


def replace_everything(store):
    store.remove("a")
    store.add([{"id": "b", "text": B}])
    store.compact()


def close_and_erase(store):
    store.close()
    with echoline.open(store.root) as other:
        replace_everything(other)


def erase_and_refresh(store):
    with echoline.open(store.root) as other:
        replace_everything(other)
        store.refresh()
        other.compact()


def pinned(store):
    gc.collect()
    with echoline.open(store.root) as other:
        return other.compact().pinned_files


changes = pytest.mark.parametrize(
    "change", [replace_everything, close_and_erase, erase_and_refresh]
)
QUERIES = {
    "check": lambda store: [one.source for one in store.check(f"{A} {B}").passages],
    "sql": lambda store: store.sql(
        "SELECT list(source) FROM passages($1)", [f"{A} {B}"]
    ).fetchall()[0][0],
}


@changes
@pytest.mark.parametrize("query", QUERIES.values(), ids=QUERIES)
def test_a_change_between_two_steps_of_a_query_is_not_seen(store, monkeypatch, change, query):
    store.add([{"id": "a", "text": A}])
    retrieved, changed, usual = Event(), Event(), DETECTORS["align"]

    def retrieve(*given):
        found = usual.retrieve(*given)
        retrieved.set()
        assert changed.wait(60)
        return found

    monkeypatch.setitem(DETECTORS, "align", usual._replace(retrieve=retrieve))
    with ThreadPoolExecutor() as pool:
        running = pool.submit(query, store)
        assert retrieved.wait(60)
        try:
            change(store)
        finally:
            changed.set()
        assert running.result() == ["a"]
    assert query(store) == ["b"]
    assert not pinned(store)


@changes
def test_a_batch_has_one_snapshot(store, change):
    store.add([{"id": "a", "text": A}])
    findings = store.check_many([A] * 40, jobs=1)
    first = next(findings)
    change(store)
    assert [one.passages for one in findings] == [first.passages] * 39 and first.similarity == 1
    assert not pinned(store)


@changes
@pytest.mark.parametrize("is_ours", [True, False])
def test_a_stream_has_one_snapshot(store, change, is_ours):
    store.add([{"id": "a", "text": prose(1, 300_000)}])
    query = "SELECT word, start_char FROM tokens"
    with store.stream(query) if is_ours else store.sql(query).to_arrow_reader(100) as batches:
        first = batches.read_next_batch()
        change(store)
        assert len(first) + len(batches.read_all()) == 300_000
    del batches
    assert store.sql("SELECT name FROM documents").fetchall() == [("b",)]
    assert not pinned(store)


def test_a_relation_runs_on_the_snapshot_of_its_fetch_and_tables_outlast_it(store):
    store.sql("CREATE TABLE mine AS SELECT 'a' AS name")
    joined = store.sql("FROM mine SEMI JOIN documents USING (name)")
    assert joined.fetchall() == []
    store.add([{"id": "a", "text": A}])
    assert joined.fetchall() == [("a",)]


def test_a_rollback_does_not_bring_an_old_snapshot_back(store):
    store.sql("BEGIN")
    store.add([{"id": "a", "text": A}])
    store.sql("ROLLBACK")
    assert store.sql("SELECT text FROM texts").fetchall() == [(A,)]


def test_a_finished_query_of_another_thread_pins_nothing(store):
    store.add([{"id": "a", "text": A}])
    with ThreadPoolExecutor() as pool:
        names = pool.submit(store.sql, "SELECT name FROM documents").result()
    replace_everything(store)
    assert not pinned(store) and names.fetchall() == [("b",)]
