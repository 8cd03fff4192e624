import json
import os
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import duckdb
import pytest
from forking import printed

import echoline
from echoline import Document, UsageError, WarehouseError
from echoline.indexer import merging
from echoline.indexer.building.segment import build_segment
from echoline.warehouse.manifest import Manifest
from echoline.warehouse.merge_policy import MergePolicy
from echoline.warehouse.storage import storage
from echoline.warehouse.writer import writing
from mixed_library import ANSWERS, answers, comparable
from serving import Server
from support import A, B, prose, records, run, write

FILES = {"a.txt": f"{prose(1)} {A}", "b.txt": B}


def texts(url):
    with echoline.open(url) as store:
        return dict(store.sql("SELECT name, text FROM documents NATURAL JOIN texts").fetchall())


def copies():
    return list(Path("cache/s3").rglob("*.parquet"))


def add(writer, name, text):
    writer.add(build_segment(writer.root, [Document(name, text)]))


def test_a_bucket_answers_as_a_folder_does(url, s3):
    results = []
    for root in (url, "local"):
        run("index", write("in", FILES), "-w", root)
        (finding,) = records("check", "-", "-w", root, stdin=f"{B} {A}")
        tokens = records("sql", "FROM tokens ORDER BY ALL", "-w", root)
        results.append((finding["passages"], tokens, records("verify", "-w", root)[0]["sound"]))
    assert results[0] == results[1] and len(results[0][0]) == 2
    secret = os.environ["AWS_SECRET_ACCESS_KEY"].encode()
    assert not any(secret in content for content in s3.cat(s3.find(url)).values())
    with echoline.open(url) as store, pytest.raises(UsageError, match="inside the warehouse"):
        store.sql(f"COPY documents TO '{url}/segments/x.csv'")


def test_the_store_refuses_the_second_write_of_a_manifest(url, monkeypatch):
    with echoline.open(url, create=True) as store:
        store.index(write("in", FILES))
    # As when both writers have looked, and neither has written yet.
    monkeypatch.setattr(storage(url), "numbers", lambda: [0])
    assert not storage(url).publish(Manifest(1))
    assert len(storage(url).manifest(1).loose) == 1


def test_an_overtaken_writer_thinks_again(url):
    echoline.open(url, create=True).close()
    with writing(url) as one, writing(url) as other:
        add(one, "x", A), add(one, "y", A), add(other, "x", B), add(one, "z", B)
        assert texts(url) == {"x": B, "y": A, "z": B}
        # A merge of what another writer has since removed must not bring it back.
        planned = list(one.manifest.loose)
        other.amend(["y"])
        assert not merging.merge(one, [planned], jobs=1)
    assert texts(url) == {"x": B, "z": B}


def test_racing_writers_lose_nothing(url):
    def nights(writer):
        with echoline.open(url, create=True) as store:
            for night in range(4):
                store.index(
                    write(f"{writer}{night}", {"t": prose(night)}), prefix=f"{writer}{night}"
                )

    with ThreadPoolExecutor() as pool:
        list(pool.map(nights, "ab"))
    assert texts(url) == {f"{writer}{n}/t": prose(n) for writer in "ab" for n in range(4)}


def test_old_files_stay_for_readers_and_then_go(url, s3, monkeypatch, tmp_path):
    monkeypatch.setenv("ECHOLINE_CACHE", str(tmp_path / "cache"))
    with echoline.open(url, create=True) as store, echoline.open(url) as reader:
        store.index(write("in", FILES), prefix="p")
        s3.pipe_file(f"{url}/segments/notes.txt", b"mine")
        reader.sources(A), store.remove("p/a.txt")
        assert store.compact().pinned_files > 0
        assert (
            "ECHOLINE_KEEP_HOURS=0" in run("remove", "-w", url, "--author", "X", "--unknown").stderr
        )
        assert reader.check(A).similarity == 1
        monkeypatch.setenv("ECHOLINE_KEEP_HOURS", "0")
        assert store.compact().pinned_files == 0
        sizes = s3.du(f"{url}/segments", total=False)
        kept = sum(size for name, size in sizes.items() if not name.endswith(".json"))
        assert kept == store.status().bytes + len(b"mine")
        assert 0 < sum(file.stat().st_size for file in copies()) <= store.status().bytes


def test_the_cache_keeps_to_its_limit(url, monkeypatch, tmp_path):
    monkeypatch.setenv("ECHOLINE_CACHE", str(tmp_path / "cache"))
    monkeypatch.setenv("ECHOLINE_CACHE_SIZE", "12kB")
    run("index", write("in", FILES), "-w", url)
    assert records("check", "-", "-w", url, stdin=A)[0]["similarity"] == 1
    assert 0 < sum(file.stat().st_size for file in copies()) <= 12_000


def test_verify_reads_past_the_cache(url, s3):
    with echoline.open(url, create=True) as store:
        store.index(write("in", FILES)), store.check(A)
        (tokens,) = s3.glob(f"{url}/segments/*/tokens.parquet")
        s3.pipe_file(tokens, s3.cat_file(tokens)[::-1])
        assert store.verify()[0].faults == ["tokens.parquet fails its checksum"]
        store.repair()
        assert store.verify() == []


def test_a_place_that_holds_other_things_is_refused(url, s3):
    s3.pipe_file(f"{url}/theirs/a.txt", b"a")
    with pytest.raises(WarehouseError, match="not a warehouse"):
        echoline.open(url, create=True)
    assert "echoline index" in run("status", "-w", f"{url}/nothing", status=1).stderr


def test_failures_are_one_line_without_secrets(url, closed_port, monkeypatch):
    monkeypatch.setenv("AWS_SECRET_ACCESS_KEY", "wrong-secret")
    denied = run("status", "-w", url, status=1).stderr
    monkeypatch.setenv("AWS_ENDPOINT_URL", f"http://{closed_port}")
    unreachable = run("status", "-w", f"{url}/other", status=1).stderr
    in_url = run("status", "-w", "s3://key:wrong-secret@tests/x", status=2).stderr
    assert "Cannot use s3://" in denied and "Could not connect" in unreachable
    for message in (denied, unreachable, in_url):
        assert message.count("\n") == 1 and "wrong-secret" not in message


def test_a_refusal_that_nobody_won_is_tried_again(url, monkeypatch):
    files = storage(url).filesystem
    real, refusals = files.pipe_file, [OSError("conflict")]

    def refuse_once(*given, **more):
        if refusals:
            raise refusals.pop()
        real(*given, **more)

    monkeypatch.setattr(files, "pipe_file", refuse_once)
    assert storage(url).publish(Manifest(0)) and storage(url).numbers() == [0]


def test_format_1_opens_and_is_migrated(url, s3):
    fixture, expected = ANSWERS.with_suffix(""), comparable(json.loads(ANSWERS.read_text("utf-8")))
    for file in (*fixture.glob("*.json"), *fixture.rglob("*.parquet")):
        s3.put_file(file, f"{url}/{file.relative_to(fixture).as_posix()}")
    before = s3.find(url)
    with echoline.open(url) as store:
        assert answers(store) == expected and s3.find(url) == before
        store.index()
        assert store.status().format == 3 and answers(store) == expected


@pytest.mark.parametrize(
    "harm", [lambda size: bytes(size), lambda size: b""], ids=["zeroed", "empty"]
)
def test_a_damaged_copy_in_the_cache_is_fetched_again(url, monkeypatch, harm):
    monkeypatch.setenv("ECHOLINE_CACHE", "cache")
    run("index", write("in", FILES), "-w", url)
    expected = records("check", "-", "-w", url, stdin=A)
    for copy in copies():
        copy.write_bytes(harm(copy.stat().st_size))
    assert records("check", "-", "-w", url, stdin=A) == expected and expected[0]["similarity"] == 1


def test_a_damaged_index_in_the_bucket_is_never_searched(url, s3, monkeypatch):
    run("index", write("in", FILES), "-w", url)
    monkeypatch.setenv("ECHOLINE_CACHE", "cache")
    (tokens,) = s3.glob(f"{url}/segments/*/tokens.parquet")
    content = s3.cat_file(tokens)
    s3.pipe_file(tokens, content[:60] + bytes(200) + content[260:])
    assert "fails its checksum" in run("check", "-", "-w", url, stdin=A, status=1).stderr


def test_a_lost_manifest_is_made_anew(url, s3):
    run("index", write("in", FILES), "-w", url)
    expected = texts(url)
    s3.rm_file(s3.glob(f"{url}/manifest-*")[-1])
    assert "verify --repair" in run("index", "in", "-w", url, status=1).stderr
    run("verify", "--repair", "-w", url)
    assert texts(url) == expected


@pytest.mark.parametrize("fault", ["busy", "cut short"])
def test_a_passing_fault_of_the_store_is_waited_out(url, relay, monkeypatch, fault):
    run("index", write("in", FILES), "-w", url)
    monkeypatch.setattr(storage(url).filesystem, "retries", 1)  # so that ours are needed
    faults = [fault] * 3
    relay.spoil = lambda path: "tokens" in path and faults and faults.pop()
    assert records("check", "-", "-w", url, stdin=A)[0]["similarity"] == 1 and not faults

    monkeypatch.setenv("ECHOLINE_CACHE", "another")
    monkeypatch.setattr("echoline.warehouse.storage.bucket._PAUSES", [0.01])
    relay.spoil = lambda path: "tokens" in path and fault
    assert run("check", "-", "-w", url, stdin=A, status=1).stderr.startswith(f"Cannot use {url}")


def test_a_night_with_nothing_new_reads_few_manifests(url, relay):
    with echoline.open(url, create=True) as store:
        store.index(write("in", FILES))
        with writing(url) as writer:
            for _ in range(45):
                writer.commit()
        relay.requests.clear()
        store.index("in")
    assert sum("manifest-" in path for _, path in relay.requests) <= 8


def test_the_server_answers_from_a_bucket(url, tmp_path, monkeypatch):
    monkeypatch.setenv("XDG_DATA_HOME", str(tmp_path / "data"))
    with Server(url, "--jobs", 1) as server:
        assert server.client.put("/api/documents/a", json={"text": A}).json()["added"] == 1
        assert server.client.post("/api/check", json={"text": A}).json()["similarity"] == 1
        answer = server.client.post("/api/sql", json={"query": "SELECT text FROM texts"})
        assert answer.json() == {"columns": ["text"], "rows": [[A]], "truncated": False}
    echoline.attach(connection := duckdb.connect(), url)
    assert connection.sql("SELECT text FROM texts").fetchall() == [(A,)]


def test_inputs_in_a_bucket_are_indexed_as_a_folder_is(url, s3, store):
    tex = {"p/main.tex": r"\documentclass{article}\begin{document}\input{part}\end{document}"}
    files = FILES | tex | {"p/part.tex": prose(5), ".hidden": A, "old.bak": A}
    files["rows.jsonl"] = json.dumps({"id": 1, "text": prose(6)})
    s3.pipe({f"{url}/{name}": text.encode() for name, text in files.items()})
    s3.pipe_file(f"{url}-beside/c.txt", b"Not within it.")
    run("index", write("in", FILES), "-w", f"{url}/warehouse")
    with echoline.open("local", create=True) as local:
        local.index(write("in", files), prefix="p", ignore=["*.bak"])
    assert store.index(url, prefix="p", ignore=["*.bak"]).added == 4
    assert texts(store.root) == texts("local")
    assert store.index("in", prefix="p", ignore=["*.bak"]).failed == 3  # whose names are taken

    s3.pipe_file(f"{url}/a.txt", prose(7).encode()), s3.rm_file(f"{url}/b.txt")
    report = store.index(f"{url}/", prefix="p", ignore=["*.bak"], prune=True)
    assert sorted(report.actions) == [("change", "p/a.txt"), ("remove", "p/b.txt")]
    assert records("check", f"{url}/a.txt", "--against", f"{url}/rows.jsonl")[0]["similarity"] == 0
    s3.rm(s3.find(f"{url}/"))
    report = store.index(url, prefix="p", prune=True)
    assert report.removed == 0 and "does not exist" in report.failures[0].cause


def test_pages_in_a_bucket_are_swept_without_a_listing(url, s3, monkeypatch):
    monkeypatch.setattr("echoline.warehouse.contents.MOST_LOOSE", 2)
    monkeypatch.setenv("ECHOLINE_KEEP_HOURS", "0")
    with echoline.open(url, create=True) as store:
        store.policy = MergePolicy(segment_chars=1000)
        store.add({"id": n, "text": prose(n)} for n in range(6))
        monkeypatch.setattr(storage(url), "_files", None)
        store.remove("0", "1")
        assert len(s3.glob(f"{url}/segments/*/texts.parquet")) == len(texts(url)) == 4


@pytest.mark.skipif(not hasattr(os, "fork"), reason="Windows does not fork")
def test_a_forked_child_has_its_own_client(url):
    run("index", write("in", FILES), "-w", url)
    assert printed(url, "in_child('count(); store.refresh()'); count()") == ["2", "2"]
