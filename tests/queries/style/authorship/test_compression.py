from collections import Counter
from math import log2

import pytest
from hypothesis import given
from hypothesis import strategies as st

from echoline.queries.style.authorship.distances import Reference, cross_compression
from support import prose

texts = st.text("ab\0ж", max_size=60)


def slow_rate(text, *references):
    symbols, at = [], 0
    while at < len(text):
        lengths = range(3, min(258, len(text) - at) + 1)
        found = [n for n in lengths if any(text[at : at + n] in one for one in references)]
        symbols.append(max(found) if found else text[at])
        at += max(found, default=1)
    bits = sum(count * log2(len(symbols) / count) for count in Counter(symbols).values())
    pointers = sum(isinstance(symbol, int) for symbol in symbols)
    return (bits + pointers * log2(max(1, sum(map(len, references))))) / max(1, len(text))


@given(texts, texts)
def test_the_rate_is_that_of_a_slow_parse(text, reference):
    assert cross_compression(text, reference) == pytest.approx(slow_rate(text, reference))


@given(texts, st.integers(0, 60), st.integers(0, 30))
def test_a_window_is_compressed_by_the_rest_alone(text, start, size):
    end = start + size
    expected = slow_rate(text[start:end], text[:start], text[end:])
    assert Reference(text).window_rate(start, end) == pytest.approx(expected)


def test_a_pointer_is_no_longer_than_gzip_allows():
    assert cross_compression("a" * 600, "a" * 700) == pytest.approx(slow_rate("a" * 600, "a" * 700))


def test_a_text_costs_least_given_itself():
    text = prose(1)
    assert cross_compression(text, text) < 0.1 < 2 < cross_compression(text, prose(2))
