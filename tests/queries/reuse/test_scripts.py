"""Other scripts are served as English is. The texts are model-made."""

import json
import random
import re
from dataclasses import dataclass
from itertools import pairwise

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

import echoline
from echoline.indexer.analysis import Analysis
from echoline.indexer.analysis.lengths import PerWord, Words
from echoline.queries.engine.documents import GivenDocument, GivenText
from echoline.queries.reuse.evidence.frequencies import PassagePhrases
from support import EXAMPLES

MADE = json.loads((EXAMPLES.parent / "benchmarks/translations.json").read_text("utf-8"))
LENGTHS = {"word": 1, "2.5": 1, "漢": 5 / 8, "𠀀": 5 / 8, "か": 3 / 8, "ｶ": 3 / 8, "น้": 9 / 32}
SIMPLIFIED = "维尔镇的盐业发展于渔业衰退之后，当时许多渔民转为盐工。后来连续干旱导致港湾淤积。"
TRADITIONAL = "維爾鎮的鹽業發展於漁業衰退之後，當時許多漁民轉為鹽工。後來連續乾旱導致港灣淤積。"
PERSIAN = "ماهیگیران روستای کوچک کنار دریاچه هر یکشنبه پیش از طلوع آفتاب قایقهای چوبی را می شویند."


def compared(query, source, **options):
    texts = (echoline.Document(*one) for one in (("query", query), ("source", source)))
    return echoline.compare(*texts, **options)


@given(st.lists(st.sampled_from(list(LENGTHS)), min_size=1, max_size=30), st.integers(1, 6))
def test_a_ruler_adds_up_the_lengths_of_words(words, wanted):
    ruler, each = Analysis(" ".join(words)).ruler, [LENGTHS[word] for word in words]
    spans = [(a, b) for a in range(len(words)) for b in range(a, len(words) + 1)]
    assert all(ruler.length(a, b) == sum(each[a:b]) for a, b in spans)
    enough = [(a, b) for a, b in spans if sum(each[a:b]) >= wanted]
    if enough:
        assert ruler.fewest(wanted) == min(b - a for a, b in enough)
    else:
        assert ruler.fewest(wanted) > len(words)
    for first, stop in enumerate(ruler.moved(np.arange(len(words)), wanted)):
        assert stop == min([b for a, b in enough if a == first], default=len(words))
        assert ruler.around(first, 0, wanted) == (first, stop)


def test_settings_are_scaled_by_their_units():
    @dataclass(frozen=True)
    class Settings:
        gap: Words = 10
        cost: PerWord = 3.0
        count: int = 10

    assert Analysis(SIMPLIFIED).ruler.scaled(Settings()) == Settings(15, 2.0, 10)
    assert Analysis(PERSIAN).ruler.scaled(Settings()) == Settings()


@pytest.mark.parametrize("language", ["ja", "th"])
def test_a_translation_is_as_long_as_its_english(language):
    english, other = (Analysis(" ".join(MADE[one])).ruler.length() for one in ("en", language))
    assert other == pytest.approx(english, rel=0.1)


@pytest.mark.parametrize("language", ["en", "ja", "th"])
def test_a_copied_sentence_is_found_and_a_copied_phrase_is_not(language):
    own, source = MADE[language][:2], MADE[language][6]
    for share, count in ((0.1, 0), (0.35, 1)):
        taken = source[: int(share * len(source))]
        assert len(compared(f" {taken} ".join(own), source).passages) == count


@pytest.mark.parametrize("language", ["ja", "th"])
def test_an_edited_copy_is_found_in_a_warehouse(stocked, language):
    texts = MADE[language]
    library = stocked({f"{at}.txt": texts[at] for at in range(2, 8)})
    size = len(texts[6]) // 8
    edited = "".join(texts[6][at : at + size - 3] for at in range(0, len(texts[6]), size))
    (found,) = library.check(f" {edited} ".join(texts[:2])).passages
    assert found.source == "lib/6.txt" and len(found.query_text) > 0.8 * len(edited)
    assert not library.sql("FROM pairs()").fetchall()


def test_an_edited_copy_is_found_where_every_pair_of_its_letters_is_common(scratch_store):
    source = MADE["th"][6]
    letters = re.findall(".[\u0e31\u0e34-\u0e3a\u0e47-\u0e4e]*", source.replace(" ", ""))
    pairs = [one + other for one, other in pairwise(letters)]
    others = ["".join(random.Random(seed).sample(pairs, len(pairs))) for seed in range(200)]
    edited = "".join(letter for at, letter in enumerate(letters) if at % 20 > 2)
    (found,) = scratch_store([*others, source]).check(edited).passages
    assert found.source_text in source and len(found.query_text) > 0.8 * len(edited)


@given(st.lists(st.sampled_from([*LENGTHS, "的"]), max_size=20))
def test_a_phrase_is_as_many_letters_as_make_about_two_words(words):
    content, expected = [at for at, word in enumerate(words) if word != "的"], {}
    for first in range(len(content)):
        for last in range(first, len(content)):
            phrase = tuple(words[at] for at in content[first : last + 1])
            if sum(map(LENGTHS.get, phrase)) >= 1.75:
                expected.setdefault(phrase, (content[first], content[last]))
                break
    found = PassagePhrases.read(GivenDocument(GivenText(" ".join(words), "a")), "zh", slice(None))
    assert sorted(zip(found.firsts, found.lasts, strict=True)) == sorted(expected.values())


def test_english_in_a_thai_text_is_measured_as_english():
    sentence = MADE["en"][1].partition(".")[0]
    (found,) = compared(f" {sentence}. ".join(MADE["th"][:2]), MADE["en"][1]).passages
    assert found.query_text == sentence


@pytest.mark.parametrize(
    "both",
    [
        (SIMPLIFIED, TRADITIONAL),
        (
            SIMPLIFIED.replace("民", "\u2f08").replace("工", "\u2f2f"),
            TRADITIONAL.replace("民", "人"),
        ),
        (PERSIAN.translate(str.maketrans("یک", "يك")), PERSIAN),
    ],
)
def test_other_forms_of_letters_are_the_same_text(both):
    finding = compared(*both)
    assert finding.similarity == 1 and finding.passages[0].kind == "verbatim"


@pytest.mark.parametrize("line", ["To be, or not to be", "I am that I am"])
def test_a_line_of_stop_words_has_its_source(scratch_store, line):
    texts = ["To be, or not to be, that is the question.", "And God said, I AM THAT I AM."]
    first, *_ = scratch_store(texts).sources(line)
    assert first.excerpt.lower() == line.lower()


@pytest.mark.usefixtures("model")
class TestMeaning:
    @pytest.mark.parametrize("language", ["ja", "th"])
    def test_a_translation_is_found_in_both_directions(self, stocked, language):
        library = stocked({"en.txt": MADE["en"][2], "other.txt": MADE[language][7]}, meaning=True)
        for query, source in ((MADE[language][2], "en"), (MADE["en"][7], "other")):
            finding = library.check(query)
            (found,) = finding.passages
            assert (found.kind, found.source) == ("translated", f"lib/{source}.txt")
            assert finding.similarity > 0.8 and not finding.warnings
        words = [one for sentence in found.sentences for one in sentence.words]
        shown = {MADE[language][7][one.source_start : one.source_end] for one in words}
        assert shown & {"裁判所", "契約", "会社", "ศาล", "สัญญา", "บริษัท"}

    def test_a_translation_needs_no_punctuation(self):
        query = MADE["hi"][2].replace("।", "")
        assert compared(query, MADE["en"][2], meaning=True).similarity > 0.9

    def test_a_finding_names_a_language_that_the_model_lacks(self, stocked):
        swahili = (
            "Maktaba ya mji ilifungwa kwa miaka miwili baada ya moto kuharibu paa lake. Watu wa "
            "kujitolea walibeba vitabu vilivyolowa hadi shuleni na kuvikausha ukurasa kwa ukurasa."
        )
        english, library = MADE["en"][0], stocked({"sw.txt": swahili}, meaning=True)
        for finding in (compared(swahili, english, meaning=True), library.check(english)):
            (warning,) = finding.warnings
            assert warning.kind == "meaning-language" and " sw," in warning.message
        assert not library.check(english, meaning=False).warnings
