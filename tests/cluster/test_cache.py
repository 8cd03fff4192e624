"""A machine's cache drops what its warehouse no longer has, when it next looks."""

import hashlib
import os
import shutil
from contextlib import contextmanager
from pathlib import Path
from unittest.mock import patch

import pyarrow.parquet as pq
import pytest

import echoline
from echoline.warehouse.merge_policy import MergePolicy
from support import A, B, prose, run

ANN = {"id": "ann-essay", "text": A, "author": "Ann Lee"}
BOB = {"id": "bob-essay", "text": B, "author": "Bob Ray"}


@contextmanager
def on(machine, url, **options):
    with (
        patch.dict(os.environ, ECHOLINE_CACHE=machine, ECHOLINE_KEEP_HOURS="24"),
        echoline.open(url, create=True, **options) as store,
    ):
        store.policy = MergePolicy(segment_chars=1000)
        yield store


def copies(machine):
    return set(Path(machine, "s3").rglob("*.parquet"))


def holds(machine, words):
    return any(words in str(pq.read_table(copy).to_pylist()) for copy in copies(machine))


def look(machine, url):
    with on(machine, url) as store:
        store.status()


@pytest.mark.parametrize("most_loose", [64, 2], ids=["loose", "paged"])
def test_an_erased_text_goes_and_the_rest_stays_warm(url, relay, monkeypatch, most_loose):
    monkeypatch.setattr("echoline.warehouse.contents.MOST_LOOSE", most_loose)
    with on("writer", url) as store:
        store.add([ANN, *({"id": n, "text": prose(n)} for n in range(6))])
    with on("reader", url) as store:
        assert store.check(A).similarity == store.check(prose(4)).similarity == 1
    assert holds("reader", "ferryman") and holds("reader", "ann-essay")
    with on("writer", url) as store:
        store.remove(author="Ann Lee")
    look("reader", url)
    for machine in ("reader", "writer"):
        assert not holds(machine, "ferryman") and not holds(machine, "ann-essay")
    assert holds("reader", prose(4))
    with on("reader", url) as store:
        store.check(prose(4))
    with on("reader", url) as store:
        relay.requests.clear()
        store.check(prose(4))
        assert not [path for _, path in relay.requests if ".parquet" in path]
        relay.requests.clear()
        store.check(prose(4))
        assert relay.requests == []


@pytest.mark.parametrize("most_loose", [64, 2], ids=["loose", "paged"])
def test_the_old_list_of_a_segment_that_stays_goes(url, monkeypatch, most_loose):
    monkeypatch.setattr("echoline.warehouse.contents.MOST_LOOSE", most_loose)
    with on("writer", url) as store:
        store.add([{**ANN, "text": f"{A} {prose(9, 400)}"}])
    with on("reader", url) as store:
        store.check(A)
    with on("writer", url) as store:
        store.label("ann-essay", author=None, metadata={})
        store.add({"id": n, "text": prose(n)} for n in range(4))
    assert holds("reader", "Ann Lee")
    look("reader", url)
    assert holds("reader", "ferryman") and not holds("reader", "Ann Lee")


def test_other_warehouses_keep_theirs_and_a_deleted_one_keeps_none(url, s3):
    for root, row in ((f"{url}/a", ANN), (f"{url}/b", BOB)):
        with on("shared", root) as store:
            store.add([row]), store.check(row["text"])
    s3.rm(s3.find(f"{url}/a"))
    with patch.dict(os.environ, ECHOLINE_CACHE="shared"):
        run("status", "-w", f"{url}/a", status=1)
    assert holds("shared", "orchestra") and not holds("shared", "ferryman")


def test_what_a_reader_that_is_behind_fetches_goes_at_the_next_look(url):
    with on("writer", url) as store:
        store.add([ANN, BOB])
    with on("reader", url) as behind:
        behind.sources(B)
        with on("writer", url) as store:
            store.remove(author="Ann Lee")
        look("reader", url), look("reader", url)
        assert behind.check(A).similarity == 1 and holds("reader", "ferryman")
    look("reader", url)
    assert not holds("reader", "ferryman")


def test_derived_numbers_go_with_their_segment(url, monkeypatch):
    monkeypatch.setattr("echoline.queries.reuse.units.cutting._WORTH_KEEPING", 0)

    def derived():
        return [copy for copy in copies("reader") if pq.read_schema(copy).names == ["number"]]

    with on("writer", url) as store:
        store.add([ANN])
    with on("reader", url) as store:
        store.sql("FROM unit_scores($1)", [A]).fetchall()
    look("reader", url)
    assert derived()
    with on("writer", url) as store:
        store.remove(author="Ann Lee")
    look("reader", url)
    assert not derived()


def test_copies_of_the_first_layout_go(url):
    with on("writer", url) as store:
        store.add([ANN]), store.check(A)
    Path("reader/s3").mkdir(parents=True)
    for copy in copies("writer"):
        shutil.copy(copy, f"reader/s3/{hashlib.sha256(copy.read_bytes()).hexdigest()}.parquet")
    look("reader", url)
    assert not copies("reader")


def test_a_worker_looks_when_it_fetches(url, make_cluster):
    def forget_the_last_look():
        from echoline.warehouse.storage import bucket

        bucket._LOOK_SECONDS = 0

    with on("writer", url) as store:
        store.add([ANN, BOB])
    cluster = make_cluster(1)
    with on("coordinator", url, scheduler=cluster.address) as far:
        assert far.check(A).similarity == 1 and holds(cluster.caches[0], "ferryman")
        with on("writer", url) as store:
            store.remove(author="Ann Lee")
        cluster.client.run(forget_the_last_look)
        far.refresh()
        assert far.check(B).similarity == 1 and not holds(cluster.caches[0], "ferryman")
