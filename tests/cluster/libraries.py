"""One real use of each library. Only `.ci/run` runs this, on the lowest declared versions."""

import os
import select
import subprocess
import sys
import time
from pathlib import Path

import pytest

import echoline
from echoline.indexer.reading import ocr_packs
from serving import Server
from support import EXAMPLES, ROOT, A, records, run, write

ESSAY = EXAMPLES / "essay.txt"


@pytest.fixture
def library(store):
    run("index", EXAMPLES / "library")
    return store.root


def test_the_main_job(library):
    assert "lighthouses.txt: verbatim" in run("check", ESSAY).stdout
    run("check", ESSAY, "--html", "report.html")
    assert "lighthouses.txt" in Path("report.html").read_text("utf-8")
    assert records("sql", "SELECT count(*) AS n FROM tokens")[0]["n"] > 100


def test_a_command_ends_quietly(library):
    command = [sys.executable, "-m", "echoline", "sql", "SELECT 1"]
    assert subprocess.run(command, capture_output=True, check=True).stderr == b""


def test_every_format_is_read(store):
    essays = list((ROOT / "tests/indexer/saved").glob("essay.*"))
    report = store.index(*essays)
    assert (report.added, report.failures) == (len(essays), [])


def test_a_crawl_is_read():
    reply = f"HTTP/1.1 200 OK\r\nContent-Type: text/html\r\n\r\n<p>{A}</p>".encode()
    head = "WARC/1.0\r\nWARC-Type: response\r\nWARC-Target-URI: https://a.example/\r\n"
    head += f"Content-Length: {len(reply)}\r\n\r\n"
    Path("a.warc").write_bytes(head.encode() + reply + b"\r\n\r\n")
    assert echoline.read_one("a.warc").text.split() == A.split()


def test_a_language_names_its_pack_for_ocr():
    assert ocr_packs.named("zh-TW") == ["chi_tra"]


def test_the_server(library):
    with Server(library, "--jobs", 1) as server:
        api = server.client
        assert api.post("/api/check", json={"text": ESSAY.read_text()}).json()["similarity"] > 0
        job = server.ended(api.post("/api/checks", files={"files": ("e.txt", ESSAY.read_bytes())}))
        assert "lighthouses.txt" in api.get(f"/checks/{job['id']}").text
        assert api.put("/api/documents/a", files={"file": ("a.txt", A)}).json()["added"] == 1
        assert api.post("/api/sql", json={"query": "SELECT 1"}).json()["rows"] == [[1]]
        assert api.post("/api/check", json={}).status_code == 422
        for page in ("/", "/library", "/openapi.json", "/metrics"):
            assert api.get(page).status_code == 200, page


@pytest.mark.skipif(sys.platform == "win32", reason="Windows has no pty")
def test_the_shell_in_a_terminal(library):
    terminal, its_end = os.openpty()

    def wait_for(words):
        shown, deadline = b"", time.monotonic() + 60
        while words not in shown:
            assert shell.poll() is None and time.monotonic() < deadline, shown
            if select.select([terminal], [], [], 0.1)[0]:
                shown += os.read(terminal, 4096)

    ends = dict.fromkeys(["stdin", "stdout", "stderr"], its_end)
    env = os.environ | {"TERM": "xterm", "XDG_CONFIG_HOME": str(Path.cwd())}
    with subprocess.Popen([sys.executable, "-m", "echoline", "sql"], env=env, **ends) as shell:
        try:
            wait_for(b"echoline>")
            os.write(terminal, b"SELECT 111 * 111\r;\r")
            wait_for(b"12321")
            os.write(terminal, b"FROM vocabul\t")
            wait_for(b"ary")
        finally:
            shell.kill()
            os.close(terminal), os.close(its_end)


def test_a_cluster_on_s3(url, make_cluster):
    scheduler = make_cluster(1).address
    run("index", write("in", {"a.txt": A}), "-w", url, "--scheduler", scheduler)
    with echoline.open(url, scheduler=scheduler) as store:
        assert store.check(A).similarity == 1 and store.verify() == []
        assert store.sql("SELECT text FROM texts").fetchall() == [(A,)]


def test_meaning(model, store, monkeypatch):
    monkeypatch.setenv("ECHOLINE_CACHE", "cache")  # so that these libraries prepare it
    store.index(EXAMPLES / "library", meaning=True)
    found = store.check((EXAMPLES / "aufsatz.txt").read_text("utf-8"))
    assert [one.kind for one in found.passages] == ["translated"]
