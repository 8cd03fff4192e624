import gc

import duckdb
import pytest

import echoline
from support import A, B

SETTINGS = "SELECT name, value FROM duckdb_settings()"


def test_a_connection_gets_everything_and_keeps_what_it_had(stocked):
    store = stocked({"a": A, "b": A})
    with duckdb.connect("mine.db") as mine:
        mine.execute("CREATE TABLE Documents AS SELECT 7 AS n; CREATE MACRO search(x) AS x + 1")
    with duckdb.connect("mine.db", read_only=True) as mine:
        before = mine.sql(SETTINGS).fetchall()
        echoline.attach(mine, store.root)
        assert mine.sql(SETTINGS).fetchall() == before
        assert mine.sql("SELECT search(n) FROM documents").fetchall() == [(8,)]
        assert mine.sql("SELECT count(*) FROM echoline_documents").fetchall() == [(2,)]
        for query in ("FROM tokens", f"FROM passages('{A}')", "FROM pairs()", "FROM duplicates()"):
            assert sorted(mine.sql(query).fetchall()) == sorted(store.sql(query).fetchall()) != []
        assert mine.sql("FROM help WHERE name = 'concordance'").fetchall()


def test_it_holds_its_snapshot_until_it_is_attached_again(stocked):
    store, mine, count = stocked({"a": A}), duckdb.connect(), "SELECT count(*) FROM texts"
    echoline.attach(mine)
    stocked({"b": B}).compact()
    assert mine.sql(count).fetchall() == [(1,)]
    echoline.attach(mine)
    echoline.attach(cursor := mine.cursor())
    assert mine.sql(count).fetchall() == cursor.sql(count).fetchall() == [(2,)]
    store.remove("lib/a")
    assert store.compact().pinned_files
    del mine, cursor
    gc.collect()
    assert not store.compact().pinned_files


def test_an_empty_warehouse_and_a_missing_one(store):
    echoline.attach(mine := duckdb.connect())
    assert mine.sql("FROM documents").fetchall() == []
    with pytest.raises(echoline.WarehouseError):
        echoline.attach(mine, "nowhere")


def test_two_warehouses_side_by_side(stocked):
    new, mine = stocked({"a": A, "b": B}), duckdb.connect()
    with echoline.open("old", create=True) as old:
        old.add([{"id": "first", "text": A}, {"id": "second", "text": A}])
        echoline.attach(mine, "old", prefix="old_")
        echoline.attach(mine, new.root)
        views = mine.sql("SELECT name FROM help WHERE kind = 'view'").fetchall()
        calls = [f"passages('{A}')", f"sources('{A}')", "pairs()", "duplicates()", "ngrams(3)"]
        for source in [*(name for (name,) in views), *calls]:
            for store, prefix in ((old, "old_"), (new, "")):
                found, own = mine.sql(f"FROM {prefix}{source}"), store.sql(f"FROM {source}")
                assert sorted(map(str, found.fetchall())) == sorted(map(str, own.fetchall()))
        both = "SELECT count(*) FROM texts JOIN old_texts USING (text)"
        assert mine.sql(both).fetchall() == [(2,)]
        old.remove("first")
        echoline.attach(mine, "old", prefix="old_")
        assert mine.sql(both).fetchall() == [(1,)]
    with pytest.raises(echoline.UsageError, match="prefix"):
        echoline.attach(mine, "old", prefix="a b")
