from itertools import pairwise, takewhile
from os.path import commonprefix

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from echoline.core.ngrams import ngram_ids
from echoline.core.suffix_array import common_prefixes, suffix_array
from echoline.indexer.building.repeats import count_repeats
from echoline.indexer.building.wordlen import sort_codes
from echoline.warehouse.schema import LONGEST_NGRAM
from support import grams

sequences = st.lists(st.integers(1, 3), max_size=30)
periodic = st.builds(lambda unit, times: unit[:5] * times, sequences, st.integers(1, 15))
documents = st.lists(sequences | periodic, min_size=1, max_size=4)


def joined(documents):
    return np.array([symbol for document in documents for symbol in [*document, 0]])


@settings(max_examples=300)
@given(st.lists(st.integers(0, 3)) | st.lists(st.integers(0, 1000)) | periodic)
def test_suffixes_are_in_order(symbols):
    expected = sorted(range(len(symbols)), key=lambda at: symbols[at:])
    assert suffix_array(np.array(symbols, int)).tolist() == expected


def test_a_million_of_one_symbol():
    assert np.array_equal(suffix_array(np.ones(10**6, int)), np.arange(10**6)[::-1])


@given(documents)
def test_common_prefixes_stop_at_separators(documents):
    symbols = joined(documents)
    order = suffix_array(symbols)
    expected = [
        len(
            [
                *takewhile(
                    lambda two: two[0] == two[1] != 0, zip(symbols[a:], symbols[b:], strict=False)
                )
            ]
        )
        for a, b in pairwise(order)
    ]
    assert common_prefixes(symbols, order).tolist() == [0, *expected]


@settings(max_examples=300)
@given(st.lists(sequences | periodic, min_size=1, max_size=3), st.lists(sequences, max_size=3))
def test_codes_are_in_order_as_far_as_ngrams_go(documents, endings):
    symbols = joined([*documents, *([8, 9] * 4 + documents[0] + ending for ending in endings * 2)])
    order, shared = sort_codes(symbols.astype(np.uint8))
    found = [list(takewhile(bool, symbols[at : at + LONGEST_NGRAM])) for at in order]
    assert sorted(order) == list(range(len(symbols))) and found == sorted(found)
    assert shared.tolist() == [0, *(len(commonprefix(two)) for two in pairwise(found))]


def test_common_prefixes_refuse_what_they_would_run_past():
    with pytest.raises(ValueError, match="separator"):
        common_prefixes(np.array([1, 1]), np.array([1, 0]))


@given(documents, st.integers(1, 6))
def test_equal_ngrams_and_only_they_have_equal_ids(documents, n):
    ids = np.concatenate(ngram_ids([np.array(one, int) for one in documents], n)).tolist()
    spelled = [gram for one in documents for gram in grams(one, n)]
    assert len(set(zip(ids, spelled, strict=True))) == len(set(ids)) == len(set(spelled))


@given(documents)
def test_repeats_give_each_documents_distinct_ngrams(documents):
    symbols = joined(documents)
    order = suffix_array(symbols)
    starts, words = (
        np.cumsum([0, *(len(one) + 1 for one in documents)]),
        slice(len(documents), None),
    )
    found = count_repeats(order[words], common_prefixes(symbols, order)[words], starts).to_pylist()
    for one, repeats in zip(documents, found, strict=True):
        expected = [
            len(grams(one, n)) - len(set(grams(one, n))) for n in range(1, LONGEST_NGRAM + 1)
        ]
        assert repeats == [count for count in expected if count]
