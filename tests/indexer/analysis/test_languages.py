"""Languages, alphabets and disguises, from the word to the finding."""

# ruff: noqa: E501

import unicodedata

import pytest
from hypothesis import given
from hypothesis import strategies as st

import echoline
from echoline.indexer.analysis import Analysis, Utf8, detect_language, split_words
from echoline.indexer.analysis.homoglyphs import disguises
from support import A, B, prose

LOOK_ALIKE, INVISIBLE = "look-alike letters", "invisible characters"
TO_CYRILLIC = str.maketrans("aceopxyABCEHKMOPTX", "асеорхуАВСЕНКМОРТХ")
TO_GREEK = str.maketrans("oABEHIKMNOPT", "οΑΒΕΗΙΚΜΝΟΡΤ")
TO_LATIN = {cyrillic: latin for latin, cyrillic in TO_CYRILLIC.items()}

TEXTS = {
    "de": "Der Fährmann strich elf hölzerne Ruder hinter dem schiefen Bootshaus, während seine Tochter Netze flickte.",
    "el": "Ο βαρκάρης έβαψε έντεκα ξύλινα κουπιά πίσω από το παλιό υπόστεγο, ενώ η κόρη του μπάλωνε τα δίχτυα.",
    "es": "El barquero pintó once remos de madera detrás del cobertizo, mientras su hija remendaba las redes.",
    "fr": "Le passeur a peint onze rames derrière le vieux hangar, pendant que sa fille réparait les filets.",
    "grc": "ὁ δὲ πορθμεὺς τὰς κώπας ὄπισθεν τοῦ νεωσοίκου ἔχριεν, ἡ δὲ θυγάτηρ αὐτοῦ τὰ δίκτυα ἠκεῖτο.",
    "it": "Il barcaiolo dipinse undici remi di legno dietro la rimessa, mentre sua figlia riparava le reti.",
    "ja": "渡し守は曲がった船小屋の裏で十一本の木の櫂を塗り、娘はそのあいだ網を繕っていた。",
    "la": "Portitor undecim remos iuxta vetus navale pingebat, dum eius filia iuvenis retia vetera vento siccabat.",
    "pl": "Przewoźnik pomalował jedenaście drewnianych wioseł za starą szopą, a jego córka w tym czasie naprawiała sieci.",
    "ru": "Паромщик покрасил одиннадцать вёсел за сараем, а сор с берега убрала его дочь у самой реки.",
    "sr": "Скелеџија је офарбао једанаест дрвених весала иза старе шупе, док је његова ћерка крпила мреже.",
    "th": "คนแจวเรือทาสีไม้พายสิบเอ็ดอันหลังโรงเรือเก่าขณะที่ลูกสาวของเขาซ่อมแหอยู่ริมแม่น้ำ",
    "zh": "摆渡人在歪斜的船屋后面给十一支木桨刷漆，他的女儿在河边修补渔网。",
}
SERBIAN_LATIN = "Skeledžija je ofarbao jedanaest drvenih vesala iza stare šupe, dok je njegova ćerka krpila mreže."


def terms(text):
    return Analysis(text).terms.tolist()


@pytest.mark.parametrize("language", TEXTS)
def test_each_language_is_detected_and_is_no_disguise(language):
    assert detect_language(TEXTS[language]) == language
    assert disguises(TEXTS[language]) == disguises(f"{A} {TEXTS[language]} {B}") == []


@pytest.mark.parametrize(
    ("language", "forms"),
    [
        ("de", "Häuser Hauses Haus"),
        ("el", "θάλασσα θάλασσας ΘΑΛΑΣΣΕΣ"),
        ("es", "cantaba cantaron cantar"),
        ("fr", "chantait chantaient chanter"),
        ("grc", "λόγος λόγῳ λόγοις λόγους ΛΟΓΩΝ"),
        ("grc", "στρατεύειν στρατεύουσιν στρατεύονται"),
        ("it", "dipingere dipingeva dipingevano"),
        ("la", "navis nauem navibus nauesque"),
        ("la", "Julius IVLIVS Iulii"),
        ("pl", "łodzią łodziach łodziami"),
        ("ru", "лодка лодками лодке"),
        ("sr", "девојка devojke девојкама devojkom"),
        ("sr", "ђаци đaci"),
    ],
)
def test_forms_of_a_word_share_a_stem(language, forms):
    assert len(set(Analysis(forms).stems(language).hashes)) == 1


@pytest.mark.parametrize(
    ("language", "words"),
    [("la", "vel uel ejus eius"), ("sr", "који koji ће će"), ("grc", "καὶ ΚΑΙ τῷ"), ("bs", "je")],
)
def test_stop_words_in_every_spelling(language, words):
    assert not Analysis(words).stems(language).is_content.any()


@pytest.mark.parametrize("language", [None, "fi", "und"])
def test_a_copy_is_found_whatever_language_either_side_is_taken_for(stocked, language):
    sources = {
        f"{code}.txt": f"{prose(code)} {text} {prose(1, 20)}" for code, text in TEXTS.items()
    }
    store = stocked({**sources, "thesis.txt": f"{TEXTS['de'][::-1] * 20} {A}"}, language=language)
    for name, text in {**TEXTS, "thesis": A}.items():
        (passage,) = store.check(f"{prose(2)}\n\n{text}\n\n{prose(3)}").passages
        assert (passage.source, passage.kind) == (f"lib/{name}.txt", "verbatim")
        assert passage.query_text == text.rstrip(".。")


@pytest.mark.parametrize(
    ("source", "query"),
    [
        (TEXTS["sr"], SERBIAN_LATIN),
        (SERBIAN_LATIN, TEXTS["sr"]),
        (TEXTS["fr"], unicodedata.normalize("NFD", TEXTS["fr"])),
        (TEXTS["grc"], TEXTS["grc"].upper()),
        (TEXTS["la"], TEXTS["la"].replace("v", "u").replace("iu", "ju")),
        (B, B.replace("ffi", "ﬃ").replace("rehearsed", "re\xadhearsed")),
    ],
    ids=["sr-Latn", "sr-Cyrl", "accents", "capitals", "u-and-v", "ligatures"],
)
def test_other_spellings_of_a_sentence_are_found_and_not_flagged(stocked, source, query):
    finding = stocked({"a.txt": source}).check(query)
    assert finding.similarity == 1 and not finding.passages[0].disguised


@pytest.mark.parametrize(
    ("plain", "disguised", "kinds"),
    [
        (A, A.translate(str.maketrans("eo", "ео")), [LOOK_ALIKE]),
        (A, A.replace("wooden", "woоden"), [LOOK_ALIKE]),
        (f"{A} A cop saw a copy", f"{A} A cop saw a copy".translate(TO_CYRILLIC), [LOOK_ALIKE]),
        (A.upper(), A.upper().translate(TO_GREEK), [LOOK_ALIKE]),
        (A, A.replace("a", "α"), [LOOK_ALIKE]),
        (TEXTS["ru"], TEXTS["ru"].translate(TO_LATIN), [LOOK_ALIKE]),
        (TEXTS["fr"], TEXTS["fr"].translate(TO_CYRILLIC), [LOOK_ALIKE]),
        (A, A.replace("oo", "o\u200bo"), [INVISIBLE]),
        (A, A.replace("wooden", "\xad".join("wooden")), [INVISIBLE]),
        (A, A.replace("oo", "o\u2060о"), [LOOK_ALIKE, INVISIBLE]),
    ],
    ids=lambda value: ascii(value)[:20],
)
def test_a_disguised_copy_is_found_whole_and_flagged(plain, disguised, kinds):
    assert terms(disguised) == terms(plain)
    assert detect_language(disguised) == detect_language(plain)
    (passage,) = echoline.compare(disguised, plain).passages
    assert (passage.kind, passage.disguises) == ("verbatim", kinds)


@pytest.mark.parametrize(
    "text",
    [
        "The levels of TNFα and NFκB rose by 5 μm, as ΔT and Hα did.",
        "The Russian word сор means litter, and о means about.",
        "Паромщик покрасил вёсла в XІX веке, cнова отправил SMSку и купил iPhone.",
        "Він довго сидiв бiля рiчки i дивився на свiй човен.",
        "Преузео је податке са Googleа и Facebookа за своју нову књигу.",
        "کتاب\u200cها را می\u200cخوانم",
        "A family 👨\u200d👩\u200d👧 and a heart ❤\ufe0f went by.",
        "Die Auf\u200clage des Boots\xadhau\xadses, \ufeffso hieß es.",
        "คน\u200bแจว\u200bเรือ",
    ],
)
def test_honest_writing_is_not_flagged(text):
    assert disguises(text) == []


def test_half_width_katakana_match_the_usual_ones():
    assert terms("ｶﾞﾗｽ") == terms("ガラス")


@given(
    st.lists(st.lists(st.sampled_from("cop сор с c fish жук λόγος το to 7".split())).map(" ".join))
)
def test_a_text_reads_alike_whatever_is_split_beside_it(texts):
    together = split_words(Utf8.of(texts))
    alone = [
        words.spellings[i]
        for text in texts
        for words in [split_words(Utf8.of([text]))]
        for i in words.ids
    ]
    assert [together.spellings[i] for i in together.ids] == alone
    assert len(set(together.spellings)) == len(together.spellings)
