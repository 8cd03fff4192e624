import re
import unicodedata
from itertools import pairwise

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from echoline.core.hashing import hash_words
from echoline.indexer.analysis import (
    Analysis,
    Lexicon,
    Utf8,
    codes,
    detect_language,
    split_words,
    stems_in,
)

_LETTER = "[aZé7жΩ𝐀]"
_WORD = re.compile(
    rf"""{_LETTER}(?:
        (?<=7)[.,]7 |
        (?:[\u200b\xad]|[-\xad][ \t]*(?:\r\n|\n|\r)[ \t]*(?=[aéжΩ𝐀]))*(?:{_LETTER}|\u0301)
    )* | 中(?:[\u200b\xad]*\u0301)*""",
    re.VERBOSE,
)


@given(st.lists(st.text("aZé7жΩ𝐀中\u0301\u200b\xad- \t\r\n'😀77.,", max_size=30), max_size=4))
def test_words_are_those_of_a_regular_expression(texts):
    words = split_words(Utf8.of(texts))
    for number, text in enumerate(texts):
        mine = slice(*words.bounds[number : number + 2])
        found = list(_WORD.finditer(text))
        assert list(zip(*(side[mine] for side in words.offsets), strict=True)) == [
            word.span() for word in found
        ]
        assert [words.spellings[i] for i in words.ids[mine]] == [
            re.sub(r"[-\s\u200b\xad]", "", word[0]).replace("Z", "z") for word in found
        ]


@given(
    st.lists(
        st.builds(
            "{}{}".format,
            st.sampled_from(["", "a" * 7, "a" * 15, "a" * 30]),
            st.text("aAb", min_size=1, max_size=3),
        )
    )
)
def test_words_that_differ_only_far_in_are_told_apart(given):
    words = split_words(Utf8.of([" ".join(given)]))
    assert words.spellings == list(dict.fromkeys(map(str.lower, given)))
    assert [words.spellings[i] for i in words.ids] == [word.lower() for word in given]


def test_a_text_of_nothing_but_new_words():
    given = list(map(str, range(300_000)))
    words = split_words(Utf8.of([" ".join(given)]))
    assert words.spellings == given and words.ids.tolist() == list(range(len(given)))


@given(st.lists(st.lists(st.integers(0, 9)), max_size=4))
def test_a_packed_code_comes_back_whole(given):
    cuts = np.cumsum([0, *map(len, given)])
    code = np.array([digit for one in given for digit in one], np.uint8)
    pairs, cuts = codes.packed(code, cuts[:-1], cuts[1:])
    assert [
        list(map(int, pairs[a:b].tobytes().hex().rstrip("f"))) for a, b in pairwise(cuts)
    ] == given


@given(st.lists(st.lists(st.sampled_from("the herons häuser die running été".split()))))
def test_remembered_stems_are_those_worked_out_anew(texts):
    for spellings in texts:
        stems, lexicon = stems_in(spellings, ("de", "en")), Lexicon(spellings)
        for row, language in enumerate(("de", "en")):
            assert np.array_equal(stems.hashes[row], hash_words(lexicon.stems(language)))
            assert np.array_equal(stems.is_content[row], lexicon.is_content(language))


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
        ("2.5 of 1,000 or 12,345.67", "2,5 of 1000 or 12.345,67"),
        ("２．５ ٢٫٥ ۲٫۵", "2.5 2.5 2.5"),
        ("連續乾旱之後，他看著裡面的麵", "连续干旱之后，他看着里面的面"),
        ("ماهیگیران کوچک، خانۀ احمد", "ماهيگيران كوچك، خانة أحمد"),
    ],
)
def test_spellings_that_match(one, other):
    assert Analysis(one).terms.tolist() == Analysis(other).terms.tolist()


def test_a_number_is_one_word_as_it_is_written():
    text = Analysis("Up 2.5% to $1,000.50 in 1999. 3, 4 or 5.x, २.५ and 2,5.")
    words = "up 2.5 to 1,000.50 in 1999 3 4 or 5 x २.५ and 2,5".split()
    assert [text.lexicon.words[one] for one in text.ids] == words


@pytest.mark.parametrize(
    ("one", "other"),
    [("か", "が"), ("कम", "काम"), ("form", "from"), ("2.5", "25"), ("0.125", "0125")],
)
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
