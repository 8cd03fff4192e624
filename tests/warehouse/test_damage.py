import contextlib
import json
import random
from pathlib import Path

import pytest

import echoline
from echoline import DamageError, EcholineError, Labels, WarehouseError
from echoline.warehouse.schema import TABLES
from support import A, B, fingerprint, prose

# Only archives and collections have the first, and the others need the model of meaning.
NAMES = [name for name in TABLES if name not in ("provenance", "windows", "window_lists")]


@pytest.fixture
def root(stocked):
    store = stocked({"a.txt": A + prose(1), "b.txt": B}, labels=Labels(author="Zoë"), noisy=True)
    store.close()
    return store.root


def file_of(root, table):
    (file,) = root.glob(f"segments/*/{table}*.parquet")
    return file


def flip(file, at):
    content = bytearray(file.read_bytes())
    content[at] ^= 0xFF
    file.write_bytes(content)


@pytest.mark.parametrize("table", NAMES)
@pytest.mark.parametrize("is_missing", [True, False], ids=["missing", "truncated"])
def test_a_short_or_missing_file_is_an_error_and_is_named(root, table, is_missing):
    file = file_of(root, table)
    file.unlink() if is_missing else file.write_bytes(file.read_bytes()[:-20])
    with echoline.open(root) as store:
        with pytest.raises(DamageError, match=file.name):
            store.sources(A)
        (damage,) = store.verify()
    assert damage.segment == file.parent.name and file.name in damage.faults[0]
    assert damage.documents == ["lib/a.txt", "lib/b.txt"]


@pytest.mark.parametrize("table", NAMES)
def test_flipped_bytes_never_crash_and_never_pass_verify(root, table):
    file, pick = file_of(root, table), random.Random(table)
    sound = file.read_bytes()
    for _ in range(6):
        file.write_bytes(sound)
        for at in pick.sample(range(len(sound) // 2), 8):
            flip(file, at)
        with echoline.open(root) as store:
            for query in (
                store.check,
                store.sources,
                lambda text: store.sources(text, method="wordlen"),
            ):
                with contextlib.suppress(EcholineError):
                    query(A + prose(1))
            assert len(store.verify()) == 1


def test_a_damaged_index_is_rebuilt_from_the_texts(root):
    file_of(root, "suffixes").unlink()
    with echoline.open(root) as store:
        (damage,) = store.repair()
        assert damage.is_lossless and store.verify() == []
        assert store.check(B, exclude=[]).passages[0].source == "lib/b.txt"
        assert store.sql("SELECT DISTINCT author FROM documents").fetchall() == [("Zoë",)]


def test_lost_texts_are_named_and_dropped_only_on_request(stocked):
    store = stocked({f"{n}.txt": prose(n, 30_000) for n in range(3)})
    file = file_of(store.root, "texts")
    flip(file, file.stat().st_size // 2)
    Path("lib").rename("moved")
    before = fingerprint(store.root)
    (damage,) = store.repair()
    assert len(damage.lost_texts) == 1 and fingerprint(store.root) == before
    store.remove(next(name for name in damage.documents if name not in damage.lost_texts))
    with pytest.raises(DamageError):
        store.compact()
    store.repair(accept_loss=True)
    assert (store.verify(), store.status().documents) == ([], 1)
    report = store.index("moved", prefix="lib")
    assert (report.added, report.held_back) == (1, 1)


def test_texts_outlive_their_list_and_newer_versions_win(root, stocked):
    documents = file_of(root, "documents").parent
    store = stocked({"b.txt": prose(2)})
    next(documents.glob("documents*")).unlink()
    assert store.repair(accept_loss=True)[0].lost_labels
    texts = store.sql("SELECT text FROM documents JOIN texts USING (doc_id) ORDER BY name")
    assert texts.fetchall() == [(A + prose(1),), (prose(2),)]


def test_a_damaged_manifest_stops_readers_and_writers(root):
    (manifest,) = root.glob("manifest-*")
    manifest.write_text(manifest.read_text().replace('"documents": 2', '"documents": 1'))
    before = fingerprint(root)
    with pytest.raises(WarehouseError, match="damaged"):
        echoline.open(root, create=True).index()
    assert fingerprint(root) == before


def test_damaged_provenance_only_has_a_collection_read_again(stocked):
    store = stocked({"rows.jsonl": json.dumps({"id": 1, "text": A, "author": "Zoë"})})
    next(store.root.rglob("provenance*")).write_bytes(b"")
    assert [damage.is_lossless for damage in store.repair()] == [True]
    assert store.index("lib", prefix="lib", prune=True).unchanged == 1
    assert store.remove("lib").removed == 1
