import json
from pathlib import Path

import pytest
import Stemmer

import echoline
from echoline.indexer import spool
from echoline.warehouse.merge_policy import MergePolicy
from serving import until
from support import EXAMPLES, A, prose, records, run, write

FILES = {f"{n}.txt": f"{prose(n)} {prose(n + 1, 50)}" for n in range(12)}


def contents(store):
    return store.sql("FROM tokens ORDER BY doc_id, pos").fetchall()


@pytest.mark.parametrize("is_on_s3", [False, True], ids=["folder", "s3"])
def test_a_cluster_gives_what_one_machine_gives(cluster, request, is_on_s3):
    root = request.getfixturevalue("url") if is_on_s3 else "shared"
    far = "--scheduler", cluster.address
    tasks_run = lambda: cluster.client.run(lambda dask_worker: dask_worker.state.executed_count)  # noqa: E731
    assert records("index", write("in", FILES), "-w", root, *far)[0]["added"] == 12
    for command in (["sources", "in"], ["check", "in"], ["check", "in", "--peers"], ["dedup"]):
        here = records(*command, "-w", root)
        assert records(*command, "-w", root, *far) == here and len(here) >= 11
    short = write("short", {"a.txt": prose(3, 10)})
    for command in (["parallels", "in"], ["sources", short]):
        assert records(*command, "-w", root, *far) == records(*command, "-w", root) != []
    for command in (["clusters"], ["pairs"], ["sql", "FROM shared_passages()"]):
        earlier = sum(tasks_run().values())
        assert records(*command, "-w", root, *far) == records(*command, "-w", root) != []
        assert sum(tasks_run().values()) > earlier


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
    cluster.client.wait_for_workers(2, timeout=60)


@pytest.mark.parametrize("is_on_s3", [False, True], ids=["folder", "s3"])
def test_the_workers_read_the_inputs(cluster, request, store, monkeypatch, caplog, is_on_s3):
    rows = [{"id": n % 40, "text": prose(n), "author": "Zoë"} for n in range(41)]
    files = FILES | {
        "rows.jsonl": "\n".join(map(json.dumps, rows)),
        "bad.pdf": "%PDF-",
        "none.txt": "",
    }
    inputs = write("in", files).absolute()
    expected = store.index(inputs, prefix="p")
    if is_on_s3:
        request.getfixturevalue("s3").put(
            str(inputs), inputs := request.getfixturevalue("url"), recursive=True
        )
    caplog.clear()
    monkeypatch.setattr(spool, "read_files", None)  # the coordinator's
    monkeypatch.setattr(spool, "_TASK_FILES", 5)
    with echoline.open("far", create=True, scheduler=cluster.address) as far:
        far.policy = MergePolicy(segment_chars=20_000)
        assert far.index(inputs, prefix="p") == expected and expected.failures and expected.warnings
        assert contents(far) == contents(store) and "only the last row" in caplog.text
        assert len([*far.root.glob("segments/*")]) == far.status().segments
        assert far.index(inputs, prefix="p").unchanged == expected.added


def test_what_only_the_coordinator_can_see_is_read_there(cluster):
    assert records("index", "-", "--scheduler", cluster.address, stdin=A)[0]["added"] == 1
    assert records("check", "-", stdin=A)[0]["similarity"] == 1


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


@pytest.mark.skipif(not Path("/proc/self/maps").exists(), reason="It reads Linux's /proc.")
def test_an_idle_worker_lets_go_of_deleted_files(cluster, store):
    def mapped():
        maps = cluster.client.run(lambda: Path("/proc/self/maps").read_text()).values()
        return [line for some in maps for line in some.splitlines() if str(store.root) in line]

    store.add([{"id": "a", "text": prose("a", 30_000)}, {"id": "b", "text": prose("b", 30_000)}])
    with echoline.open(store.root, scheduler=cluster.address) as far:
        assert far.check(prose("a")).similarity == 1 and far.pairs().pairs == [] and mapped()
    store.remove("a"), store.compact()
    until(lambda: not mapped(), 20)
