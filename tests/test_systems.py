"""Privacy on disk, signals, and what can be simulated here of Windows, macOS and odd shares."""

import errno
import os
import shutil
import signal
import subprocess
import sys
import time
from functools import partial
from pathlib import Path

import portalocker
import pytest

import echoline
from echoline.cli import main
from echoline.core import scratch
from echoline.warehouse.storage import disk
from support import A, B, run, write

posix = pytest.mark.skipif(os.name != "posix", reason="It needs POSIX modes or signals.")


@posix
def test_a_new_warehouse_is_its_owners_alone_and_a_given_folder_keeps_its_mode():
    Path("shared").mkdir(0o750)
    for root in ("deep/new", "shared"):
        run("index", write("in", {"a.txt": A}), "-w", root)
    assert [Path(root).stat().st_mode & 0o777 for root in ("deep/new", "shared")] == [0o700, 0o750]


@posix
@pytest.mark.parametrize("name", ["SIGTERM", "SIGHUP", "SIGKILL"])
def test_a_signal_leaves_no_text_in_the_temporary_folder(name):
    number, temporary = getattr(signal, name), Path("tmp").absolute()
    temporary.mkdir()
    command, env = [sys.executable, "-m", "echoline"], {**os.environ, "TMPDIR": str(temporary)}
    waiting = [*command, "check", "-", "--against", write("in", {"a.txt": A})]
    heeding = partial(signal.signal, signal.SIGHUP, signal.SIG_DFL)  # also under nohup
    with subprocess.Popen(waiting, stdin=subprocess.PIPE, env=env, preexec_fn=heeding) as process:
        while not list(temporary.rglob("segments/*/manifest-*")):
            assert process.poll() is None
            time.sleep(0.05)
        subprocess.run([*command, "--help"], env=env, check=True, capture_output=True)
        assert list(temporary.rglob("texts.parquet")), "a running command's folder was erased"
        process.send_signal(number)
        assert process.wait() == -number
    if name == "SIGKILL":
        subprocess.run([*command, "status"], env=env, capture_output=True)
    assert not list(temporary.iterdir())


def test_a_folder_that_cannot_be_erased_yet_is_left_to_the_next_process(monkeypatch):
    def refuse(path):
        raise PermissionError(errno.EACCES, "It is mapped", path)

    with monkeypatch.context() as patch, echoline.temporary() as store:
        patch.setattr(shutil, "rmtree", refuse)
        store.add([{"id": 1, "text": A}])
    assert store.root.exists()
    scratch.erase_abandoned()
    assert not store.root.parent.exists()


@pytest.mark.skipif(sys.platform != "linux", reason="It reads /proc.")
def test_a_temporary_warehouse_is_unmapped_before_it_is_erased(monkeypatch):
    mapped, erase = [], shutil.rmtree

    def noting(folder):
        mapped.append(str(folder) in Path("/proc/self/maps").read_text())
        erase(folder)

    monkeypatch.setattr(shutil, "rmtree", noting)
    monkeypatch.setattr("echoline.warehouse.storage.disk._LEAST_MAPPED", 0)
    with echoline.temporary() as store:
        store.add([{"id": 1, "text": A}, {"id": 2, "text": B}])
        store.check(A), store.sql("FROM tokens").fetchall()
        list(store.check_many([A, B], peers=True))
        store.check(A, where="name != '2'"), store.sources(A, where="name != '2'")
        store.sql(
            "FROM concordance('the', among := (SELECT list(doc_id)[:1] FROM documents))"
        ).fetchall()
    assert mapped and not any(mapped)


def test_on_windows_paths_are_expanded_and_other_globs_are_not(store, monkeypatch):
    write(".", {"lib/a.txt": A, "lib/old.bak": B, "x.bak": B, "one.md": A})
    run("index", "one.md", "-w", "warm")
    monkeypatch.setattr(sys, "argv", ["echoline", "index", "li*", "--ignore", "*.bak", "--as", "l"])
    monkeypatch.setattr("click.core.os", type("Windows", (), {**vars(os), "name": "nt"}))
    monkeypatch.setattr("echoline.indexer.files.sys", type("Windows", (), {"platform": "win32"}))
    monkeypatch.setattr("echoline.cli.group.erase_on_signals", lambda: None)
    with pytest.raises(SystemExit, match="0"):
        main()
    assert store.sql("SELECT name FROM documents").fetchall() == [("l/a.txt",)]


def test_where_case_does_not_count_a_folder_is_indexed_once(store, monkeypatch):
    write("Library", {"a.txt": A})
    exists = os.path.lexists
    monkeypatch.setattr(os.path, "lexists", lambda p: exists(p) or p.lower().endswith("library"))
    assert (store.index("library").added, store.index("Library").unchanged) == (1, 1)


@posix
def test_macos_is_asked_to_flush_its_drive(monkeypatch):
    import fcntl

    asked = []
    monkeypatch.setattr(disk, "sys", type("Mac", (), {"platform": "darwin"}))
    monkeypatch.setattr(fcntl, "F_FULLFSYNC", 51, raising=False)
    monkeypatch.setattr(fcntl, "fcntl", lambda _, command: asked.append(command))
    with disk.create(Path("file")):
        disk.sync_folder(Path())
    assert asked == [51, 51]


def test_a_folder_with_only_a_systems_litter_becomes_a_warehouse():
    assert echoline.open(write("w", {".DS_Store": "x"}), create=True).status().documents == 0


def test_a_file_system_without_locks_is_a_clear_error(stocked, monkeypatch):
    def refuse(*_):
        raise portalocker.LockException(OSError(errno.ENOLCK, "No locks available"))

    stocked({"a.txt": A}).close()
    monkeypatch.setattr(portalocker, "lock", refuse)
    for command in (["index", "lib"], ["check", "lib/a.txt"], ["index", "lib", "-w", "new"]):
        assert "file system with locks" in run(*command, status=1).stderr
