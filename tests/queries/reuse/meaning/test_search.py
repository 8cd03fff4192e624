"""Translations and rewording, with the real model."""

import shutil
import socket
from pathlib import Path

import pytest

import echoline
from echoline.indexer.meaning import store as models
from echoline.warehouse.merge_policy import MergePolicy
from support import EXAMPLES, prose, records, run, write

pytestmark = pytest.mark.usefixtures("model")

GERMAN = (EXAMPLES / "aufsatz.txt").read_text("utf-8")
LIBRARY = {file.name: file.read_text("utf-8") for file in (EXAMPLES / "library").iterdir()}
OWN = "My aunt keeps bees behind her cottage, and last spring she finally let me wear the veil."
REWRITTEN = (
    "A coastline's form is just as important as what happens in the sky. When a bay tapers like a "
    "funnel, the rising flood is forced into an ever smaller space, and the water at the far end "
    "can rise above the height of a house, although on a nearby open island it hardly reaches a "
    "doorstep. In the past, pilots memorised such differences for each harbour and kept them as "
    "trade secrets."
)
SAME_SUBJECT = (
    "I never understood the tides until we camped by the sea. Twice a day our beach vanished, and "
    "we had to drag the canoes up to the grass. My father said that the moon was to blame. I did "
    "not believe him, since the water came just the same on nights with no moon at all."
)


@pytest.fixture
def library(stocked):
    return stocked(LIBRARY, meaning=True)


def test_a_translation_is_found_and_explains_itself(library):
    found = library.check(GERMAN)
    (passage,), source = found.passages, LIBRARY["tides.txt"]
    assert (passage.kind, passage.source_language, passage.query_language) == (
        "translated",
        "en",
        "de",
    )
    assert passage.query_text.startswith("Der Mond") and passage.query_text.endswith("Springflut")
    assert passage.source_text.startswith("The moon") and passage.source_text.endswith(
        "spring tide"
    )
    words = {
        (GERMAN[one.query_start : one.query_end], source[one.source_start : one.source_end])
        for sentence in passage.sentences
        for one in sentence.words
    }
    assert len(passage.sentences) == 3 and {("Linie", "line"), ("Wasser", "water")} <= words
    assert found.searched.meaning and "translations" not in str(found.searched)


def test_without_meaning_a_finding_says_what_was_not_searched(library):
    found = library.check(GERMAN, meaning=False)
    assert not found.passages and "translations and free rewording" in str(found.searched)


def test_rewording_is_found_in_any_order_and_a_shared_subject_is_not(library):
    sentences = REWRITTEN.split(". ")
    for text in (REWRITTEN, f"{sentences[2]} {sentences[0]}. {sentences[1]}."):
        (passage,) = library.check(f"{OWN} {text} {OWN}").passages
        assert (passage.source, passage.query_text) == ("lib/tides.txt", text[:-1])
    assert library.check(SAME_SUBJECT).passages == []


def test_a_copy_stays_verbatim_and_a_template_stays_out(library):
    copied = LIBRARY["tides.txt"].split("\n\n")[1]
    (passage,) = library.check(f"{OWN} {copied} {OWN}").passages
    assert (passage.kind, passage.sentences) == ("verbatim", [])
    assert library.check(GERMAN, template=GERMAN.split("\n\n")[2]).passages == []


def test_every_command_uses_it(library):
    write(".", {"class/a.txt": GERMAN, "class/b.txt": LIBRARY["tides.txt"]})
    for command in (
        ["check", "class/a.txt"],
        ["check", "class/a.txt", "--against", "class", "--meaning"],
        ["check", "class", "--peers", "--exclude", "lib"],
        ["compare", "class/a.txt", "class/b.txt", "--meaning"],
    ):
        assert {found["passages"][0]["kind"] for found in records(*command)} == {"translated"}
    assert len(records("pairs", "class", "--meaning")) == 1 and records("pairs", "class") == []
    assert records("sources", "class/a.txt", "--method", "meaning")[0]["source"] == "lib/tides.txt"
    assert "translated (en to de)" in run("check", "class/a.txt").stdout


def test_the_steps_in_sql_give_what_check_gives(library):
    steps = "SELECT kind, first_word, words FROM (SELECT search($1) AS s), "
    steps += "align_sentences(s, align_words(s, similar_windows(s)))"
    (passage,) = library.check(GERMAN).passages
    assert library.sql(steps, [GERMAN]).fetchall() == [
        ("translated", passage.first_word, passage.words)
    ]
    listed = (
        "SELECT list(pos ORDER BY pos), max(len(signs)) FROM windows JOIN documents USING (doc_id)"
    )
    assert library.sql(f"{listed} WHERE name = 'lib/tides.txt'").fetchall() == [
        ([0, 24, 48, 72, 96, 120], 96)
    ]


def test_it_is_added_from_the_stored_texts_and_no_result_depends_on_the_segments(library):
    with echoline.open("other", create=True) as other:
        other.policy = MergePolicy(segment_chars=900, smallest_chars=10)
        other.index(write("in", {**LIBRARY, "gone.txt": GERMAN, "none.txt": ""}), prefix="lib")
        with pytest.raises(echoline.UsageError, match="index --meaning"):
            other.check(GERMAN, meaning=True)
        shutil.rmtree("in")
        other.add([], meaning=True)
        other.add([{"id": "later", "text": prose(1)}])
        other.remove("lib/gone.txt")
        expected = library.check(GERMAN).passages
        assert other.check(GERMAN, where="name <> 'later'").passages == expected
        other.compact()
        assert other.check(GERMAN, exclude=["later"]).passages == expected and other.verify() == []


def test_a_rebuilt_manifest_remembers_it(library, model):
    for manifest in library.root.glob("manifest-*"):
        manifest.write_text("{")
    library.close()
    library.repair()
    assert library.status().model == model


def test_a_folder_serves_with_no_network_and_another_model_is_refused(library, monkeypatch):
    from huggingface_hub import hf_hub_download

    files = Path(
        hf_hub_download(
            models.DEFAULT,
            "config.json",
            revision=models.REVISIONS[models.DEFAULT],
            local_files_only=True,
        )
    )
    monkeypatch.setattr(socket, "socket", None)
    assert library.check(GERMAN, model=files.parent).passages
    monkeypatch.setattr(models, "_prepared", lambda *_: "another#0123")
    with pytest.raises(echoline.ModelError, match=r"MiniLM.*another#0123 is another"):
        library.check(GERMAN, model="a/nother")


def test_without_the_model_a_search_fails_and_fetches_nothing(library, monkeypatch):
    monkeypatch.setenv("ECHOLINE_CACHE", "empty")
    monkeypatch.setattr(models, "_download", None)
    write(".", {"a.txt": GERMAN})
    assert "echoline model" in run("check", "a.txt", status=1).stderr
    run("check", "a.txt", "--no-meaning")
    assert "lacks config.json" in run("model", ".", status=1).stderr
