import numpy as np
from hypothesis import given
from hypothesis import strategies as st

from echoline.core.hashing import hash_words
from echoline.core.intervals import covered, ranges, union
from echoline.core.ngrams import ngram_hashes
from echoline.core.suffix_array import common_prefixes, matching_statistics, suffix_array
from support import WORDS, grams

letters = st.text("abc", max_size=30)


@given(st.lists(st.sampled_from(WORDS)), st.integers(1, 12))
def test_ngrams_have_one_hash_if_they_are_equal(words, n):
    hashes, spelled = ngram_hashes(hash_words(words), n).tolist(), grams(words, n)
    assert list(map(hashes.index, hashes)) == list(map(spelled.index, spelled))


@given(letters, letters)
def test_matching_statistics_are_the_longest_match_at_its_first_place(text, reference):
    symbols = np.array(list(f"{text}\0{reference}\0".encode()), np.int32)
    order, first = suffix_array(symbols), len(text) + 1
    lengths, places = matching_statistics(order, common_prefixes(symbols, order), first)
    for at in range(len(text)):
        held = (text[at:end] for end in range(at, len(text) + 1) if text[at:end] in reference)
        longest = max(held, key=len)
        assert lengths[at] == len(longest)
        assert not longest or places[at] - first == reference.index(longest)


@given(st.lists(st.tuples(st.integers(0, 40), st.integers(1, 9))))
def test_the_union_of_ranges_is_the_ranges_of_what_they_cover(sized):
    spans = [(start, start + size) for start, size in sized]
    flags = covered(50, *np.array(spans, np.int64).reshape(-1, 2).T)
    assert flags.tolist() == [any(a <= at < b for a, b in spans) for at in range(50)]
    assert ranges(flags) == union(spans)
