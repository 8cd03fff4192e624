"""A warehouse of many segments, most of which are listed in pages."""

import json
import shutil
from collections import Counter
from pathlib import Path

import pytest

import echoline
from echoline import WarehouseError
from echoline.warehouse import contents, integrity, writer
from echoline.warehouse.merge_policy import MergePolicy
from echoline.warehouse.schema import PROVENANCE
from echoline.warehouse.snapshot import Snapshot
from echoline.warehouse.storage.folder import Folder
from support import A, B, fingerprint, prose, write

FILES = {f"{n}.txt": prose(n, 50) for n in range(30)} | {
    "rows.jsonl": "\n".join(json.dumps({"id": n, "text": prose(50 + n, 50)}) for n in range(2))
}


@pytest.fixture
def paged(store, monkeypatch):
    monkeypatch.setattr(contents, "MOST_LOOSE", 4)
    monkeypatch.setattr(contents, "PAGE_SEGMENTS", 6)
    monkeypatch.setattr(writer, "_SWEEP_EVERY", 7)
    store.policy = MergePolicy(segment_chars=1000)
    assert store.index(write("in", FILES), prefix="p").added == 32
    store.close()
    return store


def texts(store):
    return dict(store.sql("SELECT name, text FROM documents NATURAL JOIN texts").fetchall())


def files_read(monkeypatch, act):
    keys, real = set(), Folder.map
    with monkeypatch.context() as patch:
        patch.setattr(
            Folder, "map", lambda *given, **more: keys.add(given[1]) or real(*given, **more)
        )
        act()
    return Counter(key.partition("/")[0] for key in {key.rpartition("-")[0] or key for key in keys})


def is_tidy(store):
    with Snapshot(store.root) as snapshot:
        pages = len(snapshot.manifest.pages)
    stored = sum(file.stat().st_size for file in store.root.glob("segments/*/*.parquet"))
    status, own = store.status(), [*store.root.glob("segments/*/*.json")]
    return (
        stored == status.bytes
        and len([*store.root.glob("contents/*")]) == pages + 1
        and len([*store.root.glob("segments/*")]) == len(own) == status.segments
        and len([*store.root.glob("manifest-*")]) == 1
    )


def test_it_answers_as_one_segment_does(paged):
    query = f"{prose(3, 50)} {A} {prose(29, 50)}"
    with echoline.temporary(paged.description) as plain:
        plain.index("in", prefix="p")
        assert paged.check(query) == plain.check(query) and texts(paged) == texts(plain)
        assert paged.status().words == plain.status().words
    assert paged.status().segments == 32 and paged.verify() == [] and is_tidy(paged)


def test_opening_reads_no_page_and_a_commit_few_segments(paged, monkeypatch):
    paged.index("in", prefix="p")  # the first run came too soon to trust the files' times
    assert not files_read(monkeypatch, lambda: echoline.open(paged.root).status())
    monkeypatch.setattr(Folder, "files", None)  # nothing lists the whole warehouse
    added = files_read(monkeypatch, lambda: paged.add([{"id": "p/3.txt", "text": A}]))
    night = files_read(monkeypatch, lambda: paged.index("in", prefix="p", ignore=["3.txt"]))
    assert added["segments"] <= 7 and night["segments"] <= 6


@pytest.mark.parametrize("is_repeated", [True, False], ids=["lists in the page", "lists apart"])
def test_documents_in_pages_change_and_leave_nothing_behind(store, monkeypatch, is_repeated):
    monkeypatch.setattr(contents, "MOST_LOOSE", 2)
    for name in ("_MOST_IDS", "_MOST_DOCUMENTS") if not is_repeated else ():
        monkeypatch.setattr(contents, name, 0)
    store.policy = MergePolicy(segment_chars=2000)
    store.index(write("in", FILES), prefix="p")
    expected = texts(store) | {"p/1.txt": A, "p/2.txt": B}
    Path("in/0.txt").unlink()
    report = store.index(write("in", {"1.txt": A}), prefix="p", prune=True)
    assert (report.changed, report.removed, report.unchanged) == (1, 1, 30)
    assert store.add([{"id": "p/2.txt", "text": B}]).changed == 1
    store.label("p/9.txt", author="Zoë", metadata={})
    assert store.remove("p/7.txt", "p/8.txt").removed == 2
    assert texts(store) == {
        k: v for k, v in expected.items() if k not in ("p/0.txt", "p/7.txt", "p/8.txt")
    }
    assert store.sql("SELECT name FROM documents WHERE author = 'Zoë'").fetchall() == [("p/9.txt",)]
    assert is_tidy(store)


def test_a_reader_keeps_its_pages(paged):
    with echoline.open(paged.root) as reader:
        before = texts(reader)
        paged.remove("p")
        assert texts(reader) == before
    paged.index()
    assert [path.name[:6] for path in paged.root.glob("[cs]*/*")] == ["commit"]


@pytest.mark.parametrize("harm", [Path.unlink, lambda page: page.write_bytes(bytes(900))])
def test_a_damaged_page_is_an_error_and_is_made_anew(paged, harm):
    expected = texts(paged)
    paged.close()
    harm(next(paged.root.glob("contents/*.parquet")))
    before = fingerprint(paged.root)
    for attempt in (lambda: paged.check(A), paged.compact, lambda: paged.index("in", prefix="p")):
        with pytest.raises(WarehouseError, match="verify --repair"):
            attempt()
    assert paged.verify() and fingerprint(paged.root) == before
    paged.repair()
    assert texts(paged) == expected and paged.verify() == [] and is_tidy(paged)


def test_damage_elsewhere_does_not_stop_a_removal(paged):
    paged.add([{"id": f"more {n}", "text": prose(90 + n, 500)} for n in range(8)])
    with Snapshot(paged.root) as snapshot:
        listed = (one for page in snapshot.contents.pages for one in page.segments)
        file = Path(next(one.path(PROVENANCE) for one in listed if one.has(PROVENANCE)))
    paged.close()
    file.unlink()
    assert paged.remove("p/3.txt").removed == 1


def test_an_older_manifest_is_refused(paged):
    (older,) = paged.root.glob("manifest-*")
    content = older.read_bytes()
    paged.add([{"id": "new", "text": A}])
    next(paged.root.glob("manifest-*")).unlink()
    older.write_bytes(content)
    with pytest.raises(WarehouseError, match="latest manifest"):
        paged.index()


def test_the_next_writer_finishes_a_commit(paged, monkeypatch):
    def dying(*_):
        shutil.copytree(paged.root, "killed")
        raise KeyboardInterrupt

    with monkeypatch.context() as patch, pytest.raises(KeyboardInterrupt):
        patch.setattr(writer, "write_own", dying)
        paged.add([{"id": "p/5.txt", "text": A}])
    with echoline.open("killed") as store:
        store.index()
        assert is_tidy(store) and texts(store)["p/5.txt"] == A


def test_a_month_of_nights_checks_every_paged_file(paged, monkeypatch):
    checked = set()
    monkeypatch.setattr(integrity, "_fault", lambda one, table: checked.add(one.path(table)))
    with Snapshot(paged.root) as snapshot:
        for day in range(1000, 1029):
            integrity.scrub(snapshot.contents, day)
    assert checked == set(map(str, paged.root.glob("segments/*/*.parquet")))


def test_full_segments_merge_where_a_memory_limit_has_room(paged):
    expected = texts(paged)
    assert paged.compact().segments == 32
    paged.memory_limit = 10**9
    assert paged.compact().segments == 4 and texts(paged) == expected and is_tidy(paged)
