import pytest
import Stemmer

import echoline
from echoline.warehouse.merge_policy import MergePolicy
from support import EXAMPLES, A, prose, records, run, write

FILES = {f"{n}.txt": f"{prose(n)} {prose(n + 1, 50)}" for n in range(12)}


def contents(store):
    return store.sql("FROM tokens ORDER BY doc_id, pos").fetchall()


@pytest.mark.parametrize("is_on_s3", [False, True], ids=["folder", "s3"])
def test_a_cluster_gives_what_one_machine_gives(cluster, request, is_on_s3):
    root = request.getfixturevalue("url") if is_on_s3 else "shared"
    far = "--scheduler", cluster.address
    tasks_run = lambda: cluster.client.run(lambda dask_worker: dask_worker.state.executed_count)  # noqa: E731
    before = sum(tasks_run().values())
    assert records("index", write("in", FILES), "-w", root, *far)[0]["added"] == 12
    for command in (["sources", "in"], ["check", "in"], ["check", "in", "--peers"], ["pairs"]):
        here = records(*command, "-w", root)
        assert records(*command, "-w", root, *far) == here and len(here) >= 11
    for command in (["clusters"], ["dedup"], ["sql", "FROM shared_passages()"]):
        earlier = sum(tasks_run().values())
        assert records(*command, "-w", root, *far) == records(*command, "-w", root) != []
        assert sum(tasks_run().values()) > earlier
    assert sum(tasks_run().values()) - before > 3 * 12


def test_a_killed_worker_changes_nothing(cluster, store):
    def kill_one(done, total):
        if done and cluster.workers[0].poll() is None:
            cluster.workers[0].kill(), cluster.workers[0].wait()

    store.index(write("in", FILES))
    with echoline.open("far", create=True, scheduler=cluster.address) as far:
        far.policy = MergePolicy(segment_chars=1000)
        assert far.index("in", progress=kill_one).added == 12
        assert cluster.workers[0].poll() is not None
        assert contents(far) == contents(store) and far.verify() == []
    cluster.add_worker()


def test_a_workers_failure_is_the_commands(cluster):
    run("index", write("in", FILES))
    failed = run("check", "in", "--exclude-own", "--scheduler", cluster.address, status=1)
    assert "has no author" in failed.stderr


def test_an_unreachable_scheduler_is_one_line(closed_port):
    failed = run("index", write("in", {"a.txt": A}), "--scheduler", closed_port, status=1)
    assert failed.stderr == f"No Dask scheduler answers at {closed_port}.\n"


def test_a_worker_with_another_stemmer_is_refused_by_name(cluster, store, monkeypatch):
    monkeypatch.setattr(Stemmer, "version", lambda: "99")
    store.index(write("first", {"a.txt": A}))
    before = store.status()
    for command in (["index", write("in", FILES)], ["check", "in"]):
        refusal = run(*command, "--scheduler", cluster.address, status=1).stderr
        assert "Snowball 99" in refusal and "PyStemmer" in refusal
    assert store.status() == before


def test_meaning_on_a_cluster_and_a_bucket(cluster, url, model):
    far, query = ("-w", url, "--scheduler", cluster.address), EXAMPLES / "aufsatz.txt"
    run("index", EXAMPLES / "library", "--meaning", "--noisy", *far)
    (there,) = records("check", query, *far)
    (here,) = records("check", query, "--against", EXAMPLES / "library", "--meaning")
    assert there["passages"] == here["passages"] != []
