"""Parsings, match lengths and waits, against the papers' examples and their definitions."""

import pytest
from hypothesis import given
from hypothesis import strategies as st

from echoline import UsageError
from support import grams, sql_rows

THESIS = "accbbabcbcbbabbcbcabbb"
texts = st.text("ab\0𝄞", max_size=30) | st.text("ab", max_size=60)


def value(expression, **parameters):
    return sql_rows(f"SELECT {expression} AS value", parameters)[0]["value"]


def longest(text, is_found):
    return max(n for n in range(len(text) + 1) if n == 0 or is_found(text[:n]))


@pytest.mark.parametrize(
    ("expression", "expected"),
    [
        (f"lz78_parse('{THESIS}')", "a c cb b ab cbc bb abb cbca bbb".split()),
        (f"lz77_parse('{THESIS}')", "a c cb ba bc bcbb abb cbca bbb".split()),
        ("substitute_pair('0010001011100100', '01', '2')", "020022110200"),
        ("substitute_pair('0001000011', '00', '2')", "2012211"),
        ("bwt('mississippi')", "msspipissii"),
    ],
)
def test_worked_examples(expression, expected):
    assert value(expression) == expected


@given(texts)
def test_lz77_phrases_are_the_shortest_that_start_nowhere_before(text):
    lengths = [
        1 + longest(text[at:], lambda start, at=at: text.find(start) < at)
        for at in range(len(text))
    ]
    phrases = []
    while (at := sum(map(len, phrases))) < len(text):
        phrases.append(text[at : at + lengths[at]])
    assert value("lz77_parse($t)", t=text) == phrases
    assert value("self_match_lengths($t)", t=text) == lengths


@given(texts)
def test_lz78_phrases_are_the_shortest_new_ones(text):
    phrases = []
    while rest := text[sum(map(len, phrases)) :]:
        phrases.append(rest[: 1 + longest(rest, phrases.__contains__)])
    assert value("lz78_parse($t)", t=text) == phrases


@given(texts, texts)
def test_cross_phrases_are_the_longest_in_the_reference(text, reference):
    matches = [longest(text[at:], reference.__contains__) for at in range(len(text))]
    phrases = []
    while (at := sum(map(len, phrases))) < len(text):
        phrases.append(text[at : at + max(1, matches[at])])
    assert value("zm_parse($t, $r)", t=text, r=reference) == phrases
    lengths = value("cross_match_lengths($t, $r)", t=text, r=reference)
    assert lengths == [match + 1 for match in matches]


@given(texts, texts, st.integers(1, 4))
def test_return_and_waiting_times(text, reference, n):
    blocks = list(map("".join, grams(text, n)))
    returns = [text[at + 1 :].find(block) + 1 or None for at, block in enumerate(blocks)]
    waits = [reference.find(block) + 1 or None for block in blocks]
    both = "[return_times($t, $n), waiting_times($t, $r, $n)]"
    assert value(both, t=text, r=reference, n=n) == [returns, waits]


@given(texts)
def test_the_transform_sorts_characters_by_what_precedes_them(text):
    order = sorted(range(len(text)), key=lambda at: text[:at][::-1])
    assert value("bwt($t)", t=text) == "".join(text[at] for at in order)


@given(texts, st.text("ab", min_size=2, max_size=2))
def test_pairs_are_substituted_from_left_to_right(text, pair):
    assert value("substitute_pair($t, $p, 'x')", t=text, p=pair) == text.replace(pair, "x")


def test_words_and_their_lengths_are_symbols_too():
    assert value("return_times('To be, or not to be', 1, 'word')") == [4, 4, *[None] * 4]
    assert value("self_match_lengths('To be, or not to be', 'wordlen')") == [1, 3, 2, 1, 3, 2]


@pytest.mark.parametrize(
    "call",
    [
        *("lz77_parse(NULL)", "lz78_parse(NULL)", "zm_parse('a', NULL)", "bwt(NULL)"),
        *("cross_match_lengths('a', NULL)", "return_times('a', NULL)", "text_entropy(NULL)"),
        "divergence(repeat('ab', 500), NULL)",
    ],
)
def test_null_gives_null(call):
    assert value(call) is None


@pytest.mark.parametrize(
    ("call", "message"),
    [
        ("return_times('a', 0)", "n must be at least 1"),
        ("substitute_pair('a', 'a', 'b')", "two characters"),
        ("text_entropy('a', 'byte')", "unit must be"),
        ("text_entropy('a', method := 'gzip')", "method must be"),
        ("divergence('a', 'b', method := 'lz78')", "With a reference"),
        ("lz77_parse(repeat('a', 30_000_001))", "over the limit"),
    ],
)
def test_bad_arguments_are_named(call, message):
    with pytest.raises(UsageError, match=message):
        value(call)
