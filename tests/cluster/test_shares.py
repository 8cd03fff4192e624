"""Three workers, none of whose caches can hold the warehouse."""

from pathlib import Path

import echoline
from echoline.queries.engine.cluster.placement import owners
from echoline.warehouse.merge_policy import MergePolicy
from serving import Server
from support import prose

TEXTS = [f"{prose(n, 1500)} {prose(n + 1, 60)}" for n in range(24)]
QUERIES = [f"{prose(n, 100)} {prose(99, 50)} {prose(n + 7, 100)}" for n in range(12)]
EXACT = [
    f"FROM concordance('{prose(4, 10)[:-1]}') ORDER BY ALL",
    "FROM frequencies(2, by := 'name', unit := 'cased', within := 'sentence') LIMIT 50",
    f"FROM collocates('{prose(4, 10).split()[1]}', within := 'sentence')",
    f"FROM shared_runs('{QUERIES[0]}') ORDER BY ALL",
    f"FROM unit_scores('{QUERIES[1]}') ORDER BY ALL",
]


def answers(store):
    return (
        [store.sources(query) for query in QUERIES],
        list(store.check_many(QUERIES)),
        [store.sql(query).fetchall() for query in EXACT],
    )


def corpus_work(store):
    """Any worker may get one of its tasks, and then reads the lists of the others' segments."""
    return store.pairs().pairs, store.clusters(), store.dedup()


def test_a_worker_that_goes_moves_little_but_its_own_share():
    sizes, workers = dict.fromkeys(map(str, range(600)), 1), list("abcdef")
    before, after = owners(sizes, workers), owners(sizes, workers[1:])
    assert {one for one in sizes if before[one] != after[one]} == {
        one for one in sizes if before[one] == "a"
    }


def test_warm_queries_fetch_nothing_and_outlive_a_worker(url, relay, make_cluster, monkeypatch):
    with echoline.open(url, create=True) as store:
        store.policy = MergePolicy(segment_chars=22_000)
        store.add({"id": n, "text": text} for n, text in enumerate(TEXTS))
        expected, shared, size = answers(store), corpus_work(store), store.status().bytes
        assert store.status().segments == 12 and all(expected[2])
    monkeypatch.setenv("ECHOLINE_CACHE", "coordinator")
    monkeypatch.setenv("ECHOLINE_CACHE_SIZE", f"{size // 2000}kB")
    cluster = make_cluster(3)
    with echoline.open(url, scheduler=cluster.address) as far:
        assert answers(far) == expected
        relay.requests.clear()
        assert answers(far) == expected
        assert relay.requests == []
        assert corpus_work(far) == shared
        held = [{file.name for file in cache.glob("s3/*/*")} for cache in cluster.caches]
        indexes = {
            f"{one.id}-{one.files[table].sha256}.parquet"
            for one in far.searchers.manifest.loose
            for table in ("phrases", "tokens", "suffixes", "vocabulary", "texts")
        }
        assert all(sum(name in some for some in held) <= 1 for name in indexes) and all(held)
        assert indexes.isdisjoint(file.name for file in Path("coordinator").glob("s3/*/*"))

        found = []
        for finding in far.check_many(QUERIES * 8):
            found.append(finding.passages)
            cluster.workers[0].kill()
        assert found == [one.passages for one in expected[1]] * 8
        assert answers(far) == expected and corpus_work(far) == shared

    monkeypatch.setenv("XDG_DATA_HOME", str(Path("data").absolute()))
    with Server(url, "--jobs", 1, "--scheduler", cluster.address) as server:
        served = server.client.post("/api/check", json={"text": QUERIES[0]}).json()
    assert served["similarity"] == expected[1][0].similarity > 0
