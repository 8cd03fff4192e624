"""`format-1` was made from examples/library, and every later version must open it whole."""

import shutil
from functools import cache
from pathlib import Path

import pytest
import Stemmer

import echoline
from echoline.indexer.analysis import lexicon
from support import EXAMPLES, fingerprint

ESSAY = (EXAMPLES / "essay.txt").read_text()
USED = {f"library/{name}.txt" for name in ("herons", "lighthouses", "tides")}


@pytest.fixture
def old(tmp_path):
    with echoline.open(
        shutil.copytree(Path(__file__).parent / "format-1", tmp_path / "w")
    ) as store:
        yield store


def test_format_1_opens_whole(old):
    assert old.verify() == []
    rows = old.sql("SELECT name, author, metadata, text FROM documents JOIN texts USING (doc_id)")
    assert sorted((*row[:3], row[3].split("\n")[0]) for row in rows.fetchall()) == [
        ("library/herons.txt", "example", {"year": "2021"}, "The Patient Fisher"),
        ("library/lighthouses.txt", "example", {"year": "2021"}, "Keeping a Light"),
        ("library/tides.txt", "example", {"year": "2021"}, "Why the Sea Rises Twice a Day"),
    ]
    for method in ("phrases", "wordlen", "wordlen-jaccard", "jaccard"):
        assert {one.source for one in old.sources(ESSAY, method=method, n=8)} == USED
    assert {passage.source for passage in old.check(ESSAY).passages} == USED
    assert old.index(EXAMPLES / "library", prefix="library").added == 1
    assert old.compact().segments == 1


def test_stored_words_are_those_that_todays_rules_give(old):
    """If this fails, raise `RULES` in indexer/version.py, to have old segments analysed anew."""
    query = "SELECT * FROM tokens WHERE doc_id = (SELECT min(doc_id) FROM documents) ORDER BY pos"
    before = old.sql(query).fetchall()
    old.compact()
    assert old.sql(query).fetchall() == before


def test_an_upgraded_stemmer_leaves_old_segments_searchable(stocked, monkeypatch, caplog):
    store = stocked({path.name: path.read_text() for path in (EXAMPLES / "library").iterdir()})
    expected = store.sources(ESSAY)
    store.close()
    stem_words = lexicon.stem_words
    monkeypatch.setattr(lexicon, "stem_words", lambda *given: [s + "q" for s in stem_words(*given)])
    monkeypatch.setattr(Stemmer, "version", lambda: "99")
    monkeypatch.setattr(
        lexicon, "_memory", cache(lexicon._memory.__wrapped__)
    )  # as in a new process
    before = fingerprint(store.root)
    assert store.sources(ESSAY) == expected
    assert "echoline compact" in caplog.text and fingerprint(store.root) == before
    store.close()
    caplog.clear()
    store.index()
    assert store.sources(ESSAY) == expected and not caplog.text
