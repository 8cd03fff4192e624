"""No run drops or overwrites a document unless it is clearly meant."""

import io
import json
import os
import shutil
import sys
import zipfile
from pathlib import Path

import pyarrow.parquet as pq
import pytest

from echoline import Labels
from echoline.indexer.reading import read_files
from support import A, B, prose, run, write


def rows(count):
    return "\n".join(json.dumps({"id": n, "text": prose(n, 10)}) for n in range(count))


def zipped(members):
    content = io.BytesIO()
    with zipfile.ZipFile(content, "w") as archive:
        for name, text in members.items():
            archive.writestr(name, text)
    return content.getvalue()


def stored(store):
    return store.sql(
        "SELECT name, author, text FROM documents NATURAL JOIN texts ORDER BY 1"
    ).fetchall()


LOSSES = {
    "an unmounted subfolder": (lambda: shutil.rmtree("lib/disk2"), 2),
    "an emptied one": (lambda: [file.unlink() for file in Path("lib/disk2").rglob("*.txt")], 2),
    "most of one": (lambda: [Path(f"lib/many/{n}.txt").unlink() for n in range(9)], 9),
    "a collection cut short": (lambda: write("lib", {"rows.jsonl": rows(1)}), 19),
}


@pytest.mark.parametrize("prefix", [[], ["--as", "lib"]])
@pytest.mark.parametrize(("lose", "lost"), LOSSES.values(), ids=LOSSES)
def test_a_large_loss_is_pruned_only_on_request(store, prefix, lose, lost):
    files = {
        "a.txt": A,
        "b.txt": B,
        "disk2/c.txt": A,
        "disk2/deep/d.txt": B,
        "rows.jsonl": rows(20),
    }
    files |= {f"{folder}/{n}.txt": A for folder in ("many", "more", "most") for n in range(10)}
    run("index", write("lib", files), *prefix)
    lose()
    Path("lib/b.txt").unlink()
    refused = run("index", "lib", "--prune", *prefix, status=1)
    assert f"has lost {lost} of" in refused.stderr and "1 removed" in refused.stdout
    assert f"{lost} removed" in run("index", "lib", "--prune", "--accept-loss", *prefix).stdout


def test_an_emptied_folder_is_spared_though_another_shares_its_prefix(store):
    store.index(write("one", {"a.txt": A}), write("two", {"b.txt": B}), prefix="p")
    Path("two/b.txt").unlink()
    report = store.index("one", "two", prefix="p", prune=True)
    assert (report.removed, [name for name, _ in report.failures]) == (
        0,
        [str(Path("two").absolute())],
    )


@pytest.mark.parametrize("name", ["essay.txt", "class.zip"])
def test_a_file_takes_the_name_of_another_only_on_request(store, name):
    for year, text in (("2025", A), ("2026", B)):
        write(year, {name: zipped({"x.txt": text}) if name.endswith("zip") else text})
    store.index("2025", prefix="essays", labels=Labels(author="Ann"))
    first = stored(store)
    assert "--replace" in run("index", "2026", "--as", "essays", "--prune", status=1).stderr
    assert stored(store) == first
    assert store.index("2026", prefix="essays", replace=True).changed == 1
    assert stored(store) == [(first[0][0], None, B)]


def test_a_moved_folder_and_a_record_sent_again_replace_as_ever(store):
    store.index(write("old", {"a.txt": A}), prefix="p", labels=Labels(author="Ann"))
    shutil.move("old", "new")
    assert store.index(write("new", {"a.txt": B}), prefix="p").changed == 1
    for day, text in (("monday", A), ("tuesday", B)):
        sent = write(day, {"feed.jsonl": json.dumps({"id": 1, "text": text})})
        assert not store.index(sent, prefix="p").failures
    assert stored(store) == [("p#1", None, B), ("p/a.txt", "Ann", B)]


def test_a_file_that_grows_after_it_was_listed_is_stored_whole(store, monkeypatch):
    def late(*given, **more):
        write("lib", {"a.txt": f"{A} {B}"})
        return read_files(*given, **more)

    monkeypatch.setattr("echoline.indexer.run.read_files", late)
    store.index(write("lib", {"a.txt": A}))
    assert stored(store)[0][2] == f"{A} {B}"


@pytest.mark.skipif(sys.platform != "linux", reason="Other systems refuse such names.")
def test_two_files_whose_names_are_stored_alike_are_a_failure(store):
    report = store.index(write("lib", {os.fsdecode(b"\xff.txt"): A, "\\xff.txt": B}))
    assert (report.added, report.failed) == (1, 1)


def test_links_that_fork_and_rejoin_give_a_file_once(store):
    write("level0", {"a.txt": A})
    for level in range(1, 18):
        Path(f"level{level}").mkdir()
        for fork in "xy":
            Path(f"level{level}", fork).symlink_to(f"../level{level - 1}")
    assert store.index("level17").added == 1


@pytest.mark.parametrize("readable", [{"bob/essay.txt": B}, {}])
def test_a_removed_folder_leaves_no_trace_of_its_unreadable_file(store, readable):
    archive = zipped({"ann/essay.txt": A, "bob/photo.png": "", "cy/essay.txt": B, **readable})
    store.index(write("lib", {"class.zip": archive}), prefix="lib")
    assert not store.remove("lib/class.zip/bob").failures
    store.compact()
    held = str([pq.read_table(f).to_pydict() for f in store.root.rglob("*.parquet")])
    assert "bob/" not in held.replace("bob/essay.txt", "")  # which `changes` names
    assert store.status().documents == 2
