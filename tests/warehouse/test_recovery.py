"""A damaged, old or lost manifest, and damage that nobody asked about."""

import random
import shutil
from pathlib import Path

import pyarrow as pa
import pyarrow.parquet as pq
import pytest

import echoline
from echoline import DamageError, WarehouseError
from echoline.warehouse import contents, integrity
from echoline.warehouse.merge_policy import MergePolicy
from echoline.warehouse.parquet import map_columns
from echoline.warehouse.schema import TOKENS
from echoline.warehouse.snapshot import Snapshot
from mixed_library import ANSWERS
from support import A, B, fingerprint, prose, records, run, write


def everything(store):
    return store.sql("FROM documents NATURAL JOIN texts ORDER BY name").fetchall()


def flipped(manifest, older):
    content = bytearray(manifest.read_bytes())
    content[random.Random(0).randrange(len(content))] ^= 1
    manifest.write_bytes(content)


def rolled_back(manifest, older):
    manifest.unlink()
    write(manifest.parent, older)


HARMS = {
    "a flipped bit": flipped,
    "a newer format by a slip": lambda manifest, _: manifest.write_text(
        manifest.read_text().replace('"format": 3', '"format": 4', 1)
    ),
    "emptied": lambda manifest, _: manifest.write_bytes(b""),
    "lost": lambda manifest, _: manifest.unlink(),
    "an older one": rolled_back,
    "an older one under the latest name": lambda manifest, older: manifest.write_bytes(
        *older.values()
    ),
}


@pytest.mark.parametrize("harm", HARMS.values(), ids=HARMS)
def test_a_manifest_is_made_anew_and_nothing_is_swept_meanwhile(stocked, harm):
    store = stocked({"a.txt": A, "gone.txt": prose(3)})
    older = {file.name: file.read_bytes() for file in store.root.glob("manifest-*")}
    stocked({"dropped.txt": prose(4)})
    with echoline.open(store.root) as reader:  # which keeps a dropped segment's files there
        reader.check(A)
        stocked({"b.txt": B}, labels=echoline.Labels(author="Zoë"))
        store.remove("lib/gone.txt", "lib/dropped.txt")
    expected = everything(store)
    store.close()
    *pinned, latest = sorted(store.root.glob("manifest-*"))
    for file in pinned:
        file.unlink()
    harm(latest, older)

    before = fingerprint(store.root)
    for command in (
        ["index", "lib", "--as", "lib"],
        ["compact"],
        ["check", "lib/b.txt"],
        ["verify"],
    ):
        assert "verify --repair" in run(*command, status=1).stderr
    assert not records("verify", status=1)[0]["sound"] and fingerprint(store.root) == before
    assert records("verify", "--repair")[0]["sound"]
    assert everything(store) == expected and store.verify() == []


def test_a_manifest_of_format_1_needs_a_backup():
    root = shutil.copytree(ANSWERS.with_suffix(""), Path("w"))
    next(root.glob("manifest-*")).write_text("{")
    before = fingerprint(root)
    with pytest.raises(WarehouseError, match="backup"):
        echoline.open(root).repair(accept_loss=True)
    assert fingerprint(root) == before


def test_a_segment_whose_own_manifest_is_damaged_too_is_given_up_only_on_request(stocked):
    store = stocked({"a.txt": A})
    stocked({"b.txt": B})
    own, _ = store.root.glob("segments/*/manifest-*")
    for file in (own, *store.root.glob("manifest-*")):
        file.write_text("{")
    with pytest.raises(WarehouseError, match="damaged too"):
        store.repair()
    store.repair(accept_loss=True)
    assert store.status().documents == 1


def test_lost_texts_are_read_again_from_their_files(stocked):
    rows = '{"id": 1, "text": "In a collection."}'
    store = stocked(
        {"a.txt": A, "edited.txt": B, "rows.jsonl": rows, "page.html": "<p>Parsed.</p>"}
    )
    expected = everything(store)
    (file,) = store.root.glob("segments/*/texts.parquet")
    file.write_bytes(bytes(file.stat().st_size))
    write("lib", {"edited.txt": prose(1)})
    assert [damage.lost_texts for damage in store.verify()] == [["lib/edited.txt"]]
    write("lib", {"edited.txt": B})
    assert [damage.is_lossless for damage in store.repair()] == [True]
    assert everything(store) == expected and store.verify() == []


def test_a_month_of_nights_checks_every_file_once(stocked, monkeypatch):
    stocked({"a.txt": A})
    store, checked = stocked({"b.txt": B}), []
    monkeypatch.setattr(integrity, "_SCRUB_BYTES", 0)
    monkeypatch.setattr(integrity, "_fault", lambda one, table: checked.append(one.key(table)))
    with Snapshot(store.root) as snapshot:
        for day in range(1000, 1029):
            integrity.scrub(snapshot.contents, day)
    files = store.root.glob("segments/*/*.parquet")
    assert sorted(checked) == sorted(file.relative_to(store.root).as_posix() for file in files)


def test_an_index_run_finds_a_flipped_bit_unasked(stocked):
    store = stocked({"a.txt": A})
    (file,) = store.root.glob("segments/*/tokens.parquet")
    content = bytearray(file.read_bytes())
    content[40] ^= 1
    file.write_bytes(content)
    with pytest.raises(DamageError, match="tokens"):
        stocked({"b.txt": B})
    assert store.status().documents == 2


def test_a_column_of_several_pages_is_not_mapped():
    sink = pa.BufferOutputStream()
    tokens = pa.table({"token": range(3000)}, schema=TOKENS.schema)
    pq.write_table(tokens, sink, compression="none", use_dictionary=False, max_rows_per_page=1000)
    with pytest.raises(ValueError, match="one page"):
        map_columns(sink.getvalue(), TOKENS)


@pytest.mark.parametrize("harm", HARMS.values(), ids=HARMS)
def test_erasures_and_options_survive_a_repair(store, harm):
    rows = [{"id": "a", "text": A, "author": "Ann Lee"}, {"id": "b", "text": B}]
    store.add(rows, noisy=True)
    older = {file.name: file.read_bytes() for file in store.root.glob("manifest-*")}
    store.erase("Ann Lee"), store.add([], noisy=False)
    expected = store.erasures()
    store.close()
    harm(*store.root.glob("manifest-*"), older)
    run("verify", "--repair")
    assert store.erasures() == expected and not store.status().noisy
    assert store.add(rows).erased == 1


@pytest.mark.parametrize("lost", ["contents/*.parquet", "manifest-*"])
def test_a_segment_that_no_manifest_lists_is_not_given_up_unasked(store, monkeypatch, lost):
    monkeypatch.setattr(contents, "MOST_LOOSE", 2)
    store.policy = MergePolicy(segment_chars=1000, fan_in=99)
    store.add([{"id": n, "text": prose(n)} for n in range(5)])
    store.close()
    for file in (*store.root.glob(lost), next(store.root.glob("segments/*/manifest-*"))):
        file.unlink()
    before = fingerprint(store.root)
    assert "had 5 segments, and only 4" in run("verify", "--repair", status=1).stderr
    assert fingerprint(store.root) == before
    assert records("verify", "--repair", "--accept-loss")[0]["documents"] == 4
