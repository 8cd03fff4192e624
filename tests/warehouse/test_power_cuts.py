"""Whatever was not synced may be lost, in any order. The warehouse must open at a whole commit."""

import os
import random
import shutil
from pathlib import Path

import pytest

import echoline
from echoline.warehouse.snapshot import Snapshot
from echoline.warehouse.storage import disk
from mixed_library import ANSWERS
from support import A, B, prose, write

pytestmark = pytest.mark.skipif(os.name != "posix", reason="It follows files by their inodes.")


class Drive:
    """Keeps what has been synced, and before each sync notes what a power cut could leave."""

    def __init__(self, root, patch):
        self.root, self.pick, self.states, self.open = root, random.Random(0), set(), {}
        self.names, self.contents = self.look()
        patch.setattr(os, "fsync", self.sync)

    def look(self):
        """Each path's inode, and each file's bytes. All stay open, so that no inode is reused."""
        names = {path: path.stat().st_ino for path in self.root.rglob("*")}
        for path, inode in names.items():
            if inode not in self.open:
                self.open[inode] = os.open(path, os.O_RDONLY)
        return names, {inode: path.read_bytes() for path, inode in names.items() if path.is_file()}

    def sync(self, descriptor):
        for chance in (0, 1, 0.3, 0.5, 0.8):
            self.states.add(self.cut(chance))
        (names, contents), inode = self.look(), os.fstat(descriptor).st_ino
        if inode in contents:
            self.contents[inode] = contents[inode]
            return
        folder = next((path for path in names if names[path] == inode), self.root)
        self.names = {path: one for path, one in self.names.items() if path.parent != folder}
        self.names |= {path: one for path, one in names.items() if path.parent == folder}

    def cut(self, chance):
        """The files that are left if each unsynced change has this chance to reach the disk."""
        (names, contents), left, folders = self.look(), set(), {self.root}
        for path in sorted({*names, *self.names}):
            inode = (names if self.pick.random() < chance else self.names).get(path)
            if inode is None or path.parent not in folders:
                continue
            if not path.suffix:
                folders.add(path)
                continue
            content = contents.get(inode, b"")
            torn = content if self.pick.random() < chance else content[: len(content) // 2]
            left.add((path.relative_to(self.root), self.contents.get(inode, torn)))
        return frozenset(left)

    def close(self):
        for descriptor in self.open.values():
            os.close(descriptor)


def stored(root):
    with Snapshot(root) as snapshot:
        rows = (row for segment in snapshot.segments for row in segment.documents())
        return sorted((row["name"], row["digest"], row["author"] or "") for row in rows)


def after_a_cut(files):
    shutil.rmtree("cut", ignore_errors=True)
    with echoline.open(write("cut", dict(files))) as store:
        assert store.verify(jobs=1) == []
        found = stored(store.root)
        store.remove()  # the next writer clears up
        assert store.verify(jobs=1) == [] and stored(store.root) == found
    return found


def commit(store):
    store.index(write("in", {"edited.txt": prose(1), "new.txt": prose(2)}), jobs=1)


def survives(change, monkeypatch):
    root = Path("w").absolute()
    if change == "migration":
        shutil.copytree(ANSWERS.with_suffix(""), root)
    with echoline.open(root, create=True) as store:
        if change != "migration":
            store.index(write("in", {"kept.txt": A, "edited.txt": B}))
        if change == "compaction":
            commit(store)
        before = stored(root)
        with monkeypatch.context() as patch:
            drive = Drive(root, patch)
            {"commit": commit, "compaction": lambda one: one.compact(1)}.get(
                change, lambda one: one.remove()
            )(store)
        returned = drive.cut(0)
        drive.close()
    assert after_a_cut(returned) == stored(root), "what was acknowledged is lost"
    for files in drive.states:
        assert after_a_cut(files) in (before, stored(root))
    return len(drive.states)


@pytest.mark.parametrize("change", ["commit", "compaction", "migration"])
def test_a_power_cut_at_any_step_leaves_a_whole_commit(change, monkeypatch):
    assert survives(change, monkeypatch) > 10


def test_the_simulation_notices_a_missing_sync(monkeypatch):
    monkeypatch.setattr(disk, "sync_folder", lambda folder: None)
    with pytest.raises(AssertionError, match="acknowledged"):
        survives("commit", monkeypatch)
