"""A prepared model that is damaged is noticed, and prepared again."""

import os
import shutil
from datetime import date
from pathlib import Path
from types import SimpleNamespace

import pytest

import echoline
from echoline.indexer.meaning import store as models
from support import EXAMPLES, run

GERMAN = (EXAMPLES / "aufsatz.txt").read_text("utf-8")


def zero(file):
    size = file.stat().st_size
    os.truncate(file, min(4096, size // 2))
    os.truncate(file, size)


def cut(file):
    os.truncate(file, file.stat().st_size // 2)


def flip(file):
    with file.open("r+b") as content:
        byte = content.read(file.stat().st_size // 2)[-1]
        content.seek(-1, os.SEEK_CUR)
        content.write(bytes([byte ^ 1]))


@pytest.fixture
def folder(model, store, monkeypatch):
    """A copy of the model as version 0.1.0 left it, and a warehouse that uses it."""
    store.index(EXAMPLES / "library", meaning=True)
    copy = Path("cache/models").absolute()
    shutil.copytree(models.models_folder(), copy, ignore=shutil.ignore_patterns("record.json"))
    monkeypatch.setenv("ECHOLINE_CACHE", str(copy.parent))
    monkeypatch.setattr("huggingface_hub.hf_hub_download", None)
    yield copy / model.partition("#")[2]
    shutil.rmtree(copy)


@pytest.fixture
def no_source(monkeypatch):
    monkeypatch.setattr("huggingface_hub.constants.HF_HUB_CACHE", "empty")


def test_a_search_prepares_it_again(store, folder):
    expected = store.check(GERMAN).passages
    zero(folder / "table.npy")
    assert store.check(GERMAN).passages == expected and expected[0].kind == "translated"


def test_the_command_prepares_it_again(model, folder):
    size = (folder / "model.bin").stat().st_size
    cut(folder / "model.bin")
    assert run("model").stdout.strip() == model
    assert (folder / "model.bin").stat().st_size == size


def test_one_without_checksums_goes_on_working(store, folder, no_source):
    assert store.check(GERMAN).passages[0].kind == "translated"


@pytest.mark.parametrize("harm", [zero, cut, Path.unlink])
def test_damage_shows_without_checksums_and_nothing_is_fetched(store, folder, no_source, harm):
    for file in list(folder.iterdir()):
        shutil.copy(file, "sound")
        harm(file)
        with pytest.raises(echoline.ModelError, match=r"is damaged.*echoline model"):
            store.check(GERMAN)
        shutil.move("sound", file)


def test_one_bit_shows_with_checksums(model, store, folder, no_source):
    models.load(model)
    flip(folder / "model.bin")
    with pytest.raises(echoline.ModelError, match="is damaged"):
        store.check(GERMAN)


def test_a_warm_start_reads_no_file_until_the_next_day(model, folder, monkeypatch):
    from echoline.indexer.meaning import integrity

    models.load(model)
    read = []
    monkeypatch.setattr(integrity, "_checksums", read.append)
    integrity._is_sound.cache_clear()  # as in another process
    assert integrity.is_sound(folder) and not read
    monkeypatch.setattr(integrity, "date", SimpleNamespace(today=lambda: date.max))
    assert not integrity.is_sound(folder) and read
