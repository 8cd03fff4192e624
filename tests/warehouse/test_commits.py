import errno
import io
import json
import os
import shutil
import subprocess
import sys
import threading
from itertools import count
from pathlib import Path

import pyarrow.parquet as pq
import pytest

import echoline
from echoline import WarehouseError
from echoline.warehouse.writer import writing
from support import A, B, fingerprint, prose, write


def texts(root):
    with echoline.open(root) as store:
        assert store.verify() == []
        return sorted(text for (text,) in store.sql("SELECT text FROM texts").fetchall())


def has_debris(root):
    with echoline.open(root) as store:
        listed = store.status().bytes
        listed += sum(file.bytes for file in store.searchers.manifest.history.files)
    stored = sum(file.stat().st_size for file in root.glob("[sh]*/**/*.parquet"))
    has_spare = len([*root.glob("segments/*/*.json")]) != len([*root.glob("segments/*")])
    return stored != listed or has_spare or len(list(root.iterdir())) != 5


def anywhere(root, word):
    """Whether any file holds a word, as it is or compressed."""
    files = [file for file in root.rglob("*") if file.is_file()]
    tables = [pq.read_table(file).to_pydict() for file in files if file.suffix == ".parquet"]
    return word in str(tables) or any(word.encode() in file.read_bytes() for file in files)


class FailingDisk:
    """Counts every folder made, write, sync, rename and deletion, and fails from one of them on."""

    def __init__(self, patch, first_failure, lasts):
        self.steps, self.has_failed = count(), False
        self.failing = range(first_failure, sys.maxsize if lasts else first_failure + 1)
        for name in ("mkdir", "fsync", "replace", "unlink"):
            patch.setattr(os, name, self.guarded(getattr(os, name)))
        disk, real_open = self, Path.open

        class File(io.FileIO):
            def write(self, data):
                super().write(data[: len(data) // 2])
                if not hasattr(self, "is_begun"):
                    self.is_begun = disk.step()
                return len(data) // 2 + super().write(data[len(data) // 2 :])

        def opened(path, mode="r", *rest, **more):
            return File(path, mode) if mode == "xb" else real_open(path, mode, *rest, **more)

        patch.setattr(Path, "open", opened)

    def step(self):
        if next(self.steps) in self.failing:
            self.has_failed = True
            raise OSError(errno.ENOSPC, os.strerror(errno.ENOSPC))

    def guarded(self, call):
        return lambda *arguments, **more: self.step() or call(*arguments, **more)


@pytest.mark.parametrize("lasts", [False, True], ids=["once", "from then on"])
def test_each_step_of_a_commit_may_fail(tmp_path, monkeypatch, lasts):
    with echoline.open("before", create=True) as store:
        store.index(write("in", {"kept.txt": A, "edited.txt": B}))
    write("in", {"edited.txt": prose(1), "new.txt": prose(2)})
    old, new, seen = sorted([A, B]), sorted([A, prose(1), prose(2)]), []
    for step in count():
        root = shutil.copytree("before", tmp_path / f"try{step}")
        with monkeypatch.context() as patch, echoline.open(root) as store:
            disk = FailingDisk(patch, step, lasts)
            try:
                store.index("in", jobs=1)
            except WarehouseError as error:
                assert "No space left" in str(error)
        if not disk.has_failed:
            break
        seen.append([old, new].index(texts(root)))
        with echoline.open(root) as store:
            store.index("in")
        assert not has_debris(root) and store.status().words == 415
    assert seen == sorted(seen) and seen.count(0) > 20 and seen.count(1) > 1


def test_a_reader_keeps_its_snapshot_through_a_compaction(stocked):
    store = stocked({"secret.txt": A + " quokkafjord", "b.txt": B})
    with echoline.open(store.root) as reader:
        assert reader.check(A).similarity == 1
        store.remove("lib/secret.txt")
        assert store.compact().pinned_files > 0
        assert reader.check(A).similarity == 1
        assert reader.sql("SELECT count(*) FROM texts").fetchall()[0] == (2,)
        reader.refresh()
        assert reader.check(A).similarity == 0
    assert anywhere(store.root, "quokkafjord")
    store.index()
    assert not anywhere(store.root, "quokkafjord") and not anywhere(
        store.root / "segments", "secret"
    )
    assert anywhere(store.root, "orchestra")


def test_compaction_erases_an_edited_text_too(stocked):
    stocked({"a.txt": "quokkafjord", "b.txt": B})
    store = stocked({"a.txt": A})
    assert store.sql("SELECT count(*) FROM tokens WHERE word = 'quokkafjord'").fetchall()[0] == (0,)
    done = store.compact()
    assert (done.segments, done.pinned_files) == (1, 0)
    assert not anywhere(store.root, "quokkafjord")


def test_readers_do_not_wait_and_a_second_writer_does(stocked):
    store = stocked({"a.txt": A})
    with writing(store.root):
        assert texts(store.root) == [A]
        with pytest.raises(WarehouseError, match="Another process is writing"):
            store.compact()
        patient = threading.Thread(target=echoline.open(store.root, wait=60).remove, args=["lib"])
        patient.start()
        patient.join(0.3)
        assert patient.is_alive()
    patient.join()
    assert texts(store.root) == []


def test_a_killed_process_leaves_no_lock_and_no_pin(stocked):
    store = stocked({"a.txt": A})
    script = (
        "import sys, pathlib; from echoline.warehouse import snapshot, writer\n"
        "root = pathlib.Path(sys.argv[1])\n"
        "with snapshot.Snapshot(root), writer.writing(root): print(flush=True); input()"
    )
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE}
    with subprocess.Popen([sys.executable, "-c", script, store.root], **pipes) as process:
        process.stdout.readline()
        with pytest.raises(WarehouseError, match="Another process"):
            store.remove("lib")
        process.kill()
    store.remove("lib")
    assert store.compact().pinned_files == 0 and not anywhere(store.root, "ferryman")


def test_clean_up_deletes_only_our_own_files(stocked):
    store = stocked({"a.txt": A})
    (segment,) = store.root.glob("segments/*")
    theirs = ["notes.txt", "segments/mine/texts.parquet", f"segments/{segment.name}/notes.parquet"]
    write(store.root, dict.fromkeys(theirs, "mine"))
    store.remove("lib")
    assert [(store.root / name).read_text() for name in theirs] == ["mine"] * 3
    assert not (segment / "texts.parquet").exists()


@pytest.mark.parametrize("name", ["a.txt", ".git/config", "manifest.json", "segments/x"])
def test_a_folder_that_is_not_a_warehouse_is_never_written_into(name):
    before = fingerprint(write("theirs", {name: "{}"}))
    with pytest.raises(WarehouseError, match="not a warehouse"):
        echoline.open("theirs", create=True)
    assert fingerprint("theirs") == before


def test_a_newer_format_is_refused_by_name(store):
    (manifest,) = store.root.glob("manifest-*")
    manifest.write_text(json.dumps({"format": 7}))
    before = fingerprint(store.root)
    for attempt in (store.compact, lambda: echoline.open(store.root, create=True)):
        with pytest.raises(WarehouseError, match=r"format 7.*Upgrade echoline"):
            attempt()
    assert fingerprint(store.root) == before


def test_reading_changes_nothing(stocked):
    store = stocked({"a.txt": A})
    before = fingerprint(store.root)
    store.check(A), store.sources(A), store.verify(), list(store.check_many([A, B], peers=True))
    assert fingerprint(store.root) == before
