import re
import unicodedata

import pytest
from hypothesis import given
from hypothesis import strategies as st

from echoline.indexer.analysis import Analysis, codes, detect_language, split_words

_LETTER = "[aZé7жΩ𝐀]"
_WORD = re.compile(
    rf"""{_LETTER}(?:
        (?:[\u200b\xad]|[-\xad][ \t]*(?:\r\n|\n|\r)[ \t]*(?=[aéжΩ𝐀]))*(?:{_LETTER}|\u0301)
    )* | 中(?:[\u200b\xad]*\u0301)*""",
    re.VERBOSE,
)


@given(st.lists(st.text("aZé7жΩ𝐀中\u0301\u200b\xad- \t\r\n'😀", max_size=30), max_size=4))
def test_words_are_those_of_a_regular_expression(texts):
    words = split_words(texts)
    for number, text in enumerate(texts):
        mine = slice(*words.bounds[number : number + 2])
        found = list(_WORD.finditer(text))
        assert list(zip(words.starts[mine], words.ends[mine], strict=True)) == [
            word.span() for word in found
        ]
        assert [words.spellings[i] for i in words.ids[mine]] == [
            re.sub(r"[-\s\u200b\xad]", "", word[0]).replace("Z", "z") for word in found
        ]


@given(st.text(st.characters(), max_size=40))
def test_any_text_has_words_in_order_and_a_term_for_each(text):
    analysis = Analysis(text + "\ud800")
    edges = [at for span in zip(analysis.starts, analysis.ends, strict=True) for at in span]
    assert edges == sorted(edges) and all(at <= len(text) for at in edges)
    assert all(analysis.lexicon.terms) and all(analysis.lengths)
    assert len(codes.t9(text)) == len(text)


@pytest.mark.parametrize(
    ("one", "other"),
    [
        ("Café CRÈME", unicodedata.normalize("NFD", "café crème")),
        ("ﬁne oﬃce", "fine office"),
        ("don’t", "don't"),
        ("break-\r\n  water", "break\xadwater"),
        ("Straße", "STRASSE"),
        ("Љубав и ђак", "ljubav i đak"),
        ("ἐν ἀρχῇ ἦν ὁ λόγος", "ΕΝ ΑΡΧΗ ΗΝ Ο ΛΟΓΟΣ"),
        ("kееpеr оf соpy", "keeper of copy"),
        ("мaяк cтoит", "маяк стоит"),
    ],
)
def test_spellings_that_match(one, other):
    assert Analysis(one).terms.tolist() == Analysis(other).terms.tolist()


@pytest.mark.parametrize(("one", "other"), [("か", "が"), ("कम", "काम"), ("form", "from")])
def test_spellings_that_differ(one, other):
    assert Analysis(one).terms.tolist() != Analysis(other).terms.tolist()


def test_stems_and_stop_words_follow_the_language():
    stems = Analysis("the keepers keeper").stems("en")
    assert stems.is_content.tolist() == [False, True, True]
    assert stems.hashes[1] == stems.hashes[2]
    unknown = Analysis("the keepers keeper").stems("und")
    assert unknown.is_content.all() and unknown.hashes[1] != unknown.hashes[2]


@pytest.mark.parametrize(
    ("language", "text"),
    [
        ("en", "The boats came home late that evening, and nobody said why."),
        ("it", "Le barche tornarono tardi quella sera, e nessuno disse perché."),
        ("de", "Die Boote kamen an jenem Abend spät zurück, und niemand sagte warum."),
        ("und", "12 + 30 = 42"),
    ],
)
def test_language_is_detected(language, text):
    assert detect_language(text) == detect_language(text * 50) == language
