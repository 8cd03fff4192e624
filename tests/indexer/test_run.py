import os
import time

import pytest

import echoline
from echoline import Labels
from echoline.indexer.reading import documents
from echoline.warehouse.merge_policy import MergePolicy
from support import A, B, fingerprint, prose, write


def texts(store):
    return dict(store.sql("SELECT name, text FROM documents JOIN texts USING (doc_id)").fetchall())


def counts(report):
    return report.added, report.changed, report.unchanged, report.removed, report.failed


def settle():
    """A file that has only just been written is read again, in case it changed unseen."""
    time.sleep(0.05)


@pytest.fixture
def files_read(monkeypatch):
    names, unpack = [], documents.unpack
    monkeypatch.setattr(
        documents, "unpack", lambda file, how: names.append(file.name) or unpack(file, how)
    )
    return names


def test_a_run_reads_only_new_and_touched_files(store, files_read):
    folder = write("in", {"a.txt": A, "b.txt": B})
    settle()
    assert counts(store.index(folder, prefix="p")) == (2, 0, 0, 0, 0)
    before = fingerprint(store.root)
    assert counts(store.index(folder, prefix="p")) == (0, 0, 2, 0, 0)
    assert fingerprint(store.root) == before

    write(folder, {"a.txt": A})
    settle()
    assert counts(store.index(folder, prefix="p")) == (0, 0, 2, 0, 0)
    assert counts(store.index(folder, prefix="p")) == (0, 0, 2, 0, 0)
    assert files_read == ["p/a.txt", "p/b.txt", "p/a.txt"]
    assert store.status().segments == 1


def test_an_edit_that_keeps_size_and_time_is_noticed(store):
    file = write("in", {"a.txt": A}) / "a.txt"
    settle()
    store.index("in", prefix="p")
    (first_id,), status = store.sql("SELECT doc_id FROM documents").fetchall()[0], file.stat()
    file.write_text(A.replace("eleven", "twelve"))
    os.utime(file, ns=(status.st_atime_ns, status.st_mtime_ns))
    assert counts(store.index("in", prefix="p")) == (0, 1, 0, 0, 0)
    assert texts(store) == {"p/a.txt": A.replace("eleven", "twelve")}
    assert store.sql("SELECT doc_id FROM documents").fetchall() == [(first_id,)]


def test_a_file_that_turns_unreadable_keeps_its_last_text(stocked):
    store = stocked({"a.txt": A})
    report = store.index(write("lib", {"a.txt": bytes(range(256))}), prefix="lib", prune=True)
    assert counts(report) == (0, 0, 0, 0, 1)
    assert texts(store) == {"lib/a.txt": A}


def test_names_are_absolute_paths_and_hidden_entries_stay_out(store, tmp_path):
    write("in", {"2025/essay.txt": A, "2026/essay.txt": B, ".git/x": A, ".hidden.txt": A})
    assert store.index("in", "in/2025", "in/2026/essay.txt").added == 2
    assert set(texts(store)) == {str(tmp_path / "in" / y / "essay.txt") for y in ("2025", "2026")}


def test_two_files_cannot_take_one_name(store):
    write(".", {"x/a.txt": A, "y/a.txt": B})
    report = store.index("x", "y", prefix="p")
    assert "is also named p/a.txt" in report.failures[0].cause
    assert texts(store) == {"p/a.txt": A}


def test_links_loops_pipes_and_odd_names(store):
    folder = write("in", {"a.txt": A, os.fsdecode(b"caf\xe9.txt"): B})
    (folder / "loop").symlink_to(".")
    (folder / "broken.txt").symlink_to("nowhere")
    os.mkfifo(folder / "pipe")
    report = store.index(folder, prefix="p")
    assert [failure.cause for failure in report.failures] == ["no such file or directory"]
    assert texts(store) == {"p/a.txt": A, "p/caf\\xe9.txt": B}


def test_a_warehouse_is_not_indexed_into_itself(store):
    write(".", {"a.txt": A})
    store.index(".")
    assert counts(store.index(".")) == (0, 0, 1, 0, 0)


def test_gone_files_stay_unless_pruned(stocked, tmp_path):
    store = stocked({"a.txt": A, "b.txt": B, "c.txt": B})
    (tmp_path / "lib/a.txt").unlink()
    assert counts(store.index("lib", prefix="lib")) == (0, 0, 2, 0, 0)
    before = fingerprint(store.root)
    rehearsal = store.index("lib", prefix="lib", prune=True, dry_run=True)
    assert rehearsal.actions == [("remove", "lib/a.txt")]
    assert fingerprint(store.root) == before
    assert counts(store.index("lib", prefix="lib", prune=True, ignore=["c.*"])) == (0, 0, 1, 1, 0)
    assert set(texts(store)) == {"lib/b.txt", "lib/c.txt"}


@pytest.mark.parametrize("prefix", [None, "p"])
def test_pruning_one_folder_spares_another(store, prefix):
    write(".", {"2026/a.txt": A, "2026-old/b.txt": B})
    store.index("2026", "2026-old", prefix=prefix)
    assert store.index("2026", prefix=prefix, prune=True).removed == 0


def test_what_left_a_folder_before_it_moved_is_named_and_kept(store, tmp_path):
    store.index(write("old", {"a.txt": A, "deep/b.txt": B}), prefix="lib")
    (tmp_path / "old/deep/b.txt").unlink()
    (tmp_path / "old").rename(tmp_path / "new")
    report = store.index("new", prefix="lib", prune=True)
    assert report.removed == 0 and "lib/deep/b.txt were not pruned" in report.notes[0]


@pytest.mark.parametrize("is_missing", [True, False])
def test_a_disk_that_is_not_mounted_prunes_nothing(stocked, tmp_path, is_missing):
    store = stocked({"a.txt": A})
    (tmp_path / "lib/a.txt").unlink()
    if is_missing:
        (tmp_path / "lib").rmdir()
    report = store.index("lib", prefix="lib", prune=True)
    assert counts(report) == (0, 0, 0, 0, 1)
    assert "nothing was pruned" in str([report.notes, report.failures]).lower()
    assert set(texts(store)) == {"lib/a.txt"}


@pytest.mark.parametrize("glob", ["*.png", "scan[1].png", "scans", "scans/*", "in/scans/scan*"])
def test_ignored_files_do_not_fail(store, glob):
    write("in", {"a.txt": A, "scans/scan[1].png": bytes(range(256))})
    assert counts(store.index("in", ignore=[glob])) == (1, 0, 0, 0, 0)


def test_remove_takes_names_and_folders(store):
    write("in", {"a/1.txt": A, "a/2.txt": A, "ab/1.txt": A, "b.txt": B})
    store.index("in")
    report = store.remove("in/a/", "in/b.txt", "nothing", "")
    assert (report.removed, report.failed) == (3, 2)
    assert [name[-8:] for name in texts(store)] == [os.path.join("ab", "1.txt")]  # noqa: PTH118


def test_small_runs_merge_without_their_files(store, tmp_path):
    for night in range(9):
        store.index(write("in", {f"{night}.txt": prose(night)}), labels=Labels(author=f"a{night}"))
        (tmp_path / f"in/{night}.txt").unlink()
        if night == 0:
            first = store.sql("FROM documents").fetchall()
    assert store.status().segments < 4
    assert sorted(texts(store).values()) == sorted(map(prose, range(9)))
    assert store.sql("FROM documents WHERE author = 'a0'").fetchall() == first


def test_a_long_run_commits_as_it_goes(store):
    write("in", {f"{n}.txt": prose(n) for n in range(6)})
    store.policy = MergePolicy(segment_chars=1000)

    def interrupt(done, total):
        if done > total / 3:
            raise KeyboardInterrupt

    with pytest.raises(KeyboardInterrupt):
        store.index("in", jobs=2, progress=interrupt)
    kept = store.status().documents
    assert 0 < kept < 6 and len(list(store.root.glob("segments/*"))) == kept
    assert counts(store.index("in")) == (6 - kept, 0, kept, 0, 0)


@pytest.mark.parametrize(
    "name", ["a b", 'it\'s "so"', "w[1]", "a=b", "склад", "w*?", "s3:x", "{a,b}"]
)
def test_any_path_will_do_and_a_warehouse_can_move(tmp_path, name):
    write("in", {"a.txt": A})
    with echoline.open(tmp_path / name / name, create=True) as store:
        store.index("in")
        assert list(texts(store).values()) == [A]
    (tmp_path / name).rename(tmp_path / "moved")
    with echoline.open(tmp_path / "moved" / name) as store:
        assert store.check(A).similarity == 1
