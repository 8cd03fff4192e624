import random
from collections import Counter
from itertools import accumulate
from math import log2
from operator import xor

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

import echoline
from echoline.queries.style.information.prediction import _count_segments
from echoline.queries.style.information.sample import Sample
from echoline.queries.style.information.substitution import substitutions
from support import grams, prose, sql_rows


def flips(chance, size, seed=0):
    """Two letters, which change places with a given chance at each step."""
    changes = (np.random.default_rng(seed).random(size) < chance).tolist()
    return "".join("ab"[state] for state in accumulate(changes, xor))


def cross(p, q):
    return -p * log2(q) - (1 - p) * log2(1 - q)


def test_estimates_come_close_to_those_of_a_markov_source():
    found = echoline.entropy(flips(0.2, 100_000), flips(0.4, 100_000, seed=1))
    assert len(found) == 9
    for one in found:
        is_exact = one.method in ("conditional", "bwt", "nsrps")
        close = {"rel": 0.03 if is_exact else 0.25}
        assert one.bits_per_char == pytest.approx(cross(0.2, 0.2), **close), one
        if one.method not in ("lz77", "lz78", "block"):
            assert one.cross_entropy == pytest.approx(cross(0.2, 0.4), **close), one
            assert one.divergence == pytest.approx(one.cross_entropy - one.bits_per_char)


def test_a_dependence_that_shorter_contexts_hide_is_found():
    pick, bits = random.Random(0), [0] * 7
    for _ in range(50_000):
        bits.append(bits[-7] ^ bits[-3] ^ (pick.random() < 0.1))
    first, *_ = echoline.entropy("".join(map(str, bits)))
    assert first.bits_per_char == pytest.approx(cross(0.1, 0.1), rel=0.03)


def test_a_large_alphabet_is_not_mistaken_for_order():
    text = "".join(random.Random(0).choices([chr(0x4E00 + n) for n in range(256)], k=5000))
    assert [one.bits_per_char for one in echoline.entropy(text)[:3]] == [pytest.approx(8, 0.01)] * 3


def test_one_repeated_letter_holds_next_to_nothing_and_surprises_finitely():
    assert all(0 <= one.bits_per_char < 0.1 for one in echoline.entropy("a" * 50_000))
    assert all(1 < one.divergence < 30 for one in echoline.entropy("a" * 999, "b" * 999)[:6])


@pytest.mark.parametrize("sizes", [(200, 20_000), (20_000, 200)])
def test_unequal_lengths_are_not_mistaken_for_divergence(sizes):
    text, reference = prose(1, sizes[0]), prose(2, sizes[1])
    (cut,) = echoline.entropy(text, reference, method="conditional")
    (whole,) = echoline.entropy(text, reference, method="conditional", whole=True)
    assert (cut.compared, whole.compared) == (min(len(text), len(reference)), len(text))
    assert cut.bits_per_char == whole.bits_per_char
    assert cut.divergence < 0.2
    assert abs(whole.cross_entropy - whole.bits_per_char) > 0.2


def test_a_text_does_not_diverge_from_itself():
    assert {one.divergence for one in echoline.entropy(prose(1), prose(1))} == {0, None}


@pytest.mark.parametrize("unit", ["word", "wordlen"])
def test_bits_per_word_are_spread_over_the_characters(unit):
    text = prose(1, 500)
    for one in echoline.entropy(text, prose(2, 500), unit=unit):
        assert one.symbols == 500
        assert one.bits_per_char * len(text) == pytest.approx(one.bits_per_symbol * 500)


def test_convergence_ends_in_the_estimate_for_the_whole():
    text = flips(0.2, 2700)
    curve = echoline.entropy(text, method="lz77", convergence=True)
    assert [one.symbols for one in curve] == [300, 900, 2700]
    assert curve[0].bits_per_char == echoline.entropy(text[:300], method="lz77")[0].bits_per_char
    assert curve[-1:] == echoline.entropy(text, method="lz77")


def test_block_entropies_are_those_of_the_ngrams():
    text, before = prose(1), 0
    rows = sql_rows("FROM block_entropies($t, 5)", {"t": text})
    assert [row["n"] for row in rows] == [1, 2, 3, 4, 5]
    for row in rows:
        counts = Counter(grams(text, row["n"]))
        bits = sum(c / counts.total() * log2(counts.total() / c) for c in counts.values())
        assert list(row.values())[1:] == pytest.approx([bits, bits - before, len(counts)])
        before = bits


@given(st.lists(st.tuples(st.integers(0, 3), st.booleans(), st.booleans()), min_size=1))
def test_a_symbol_is_predicted_from_the_others_of_its_segment(entries):
    symbols, is_known, starts = map(np.array, zip(*entries, strict=True))
    shares, support = np.empty((2, len(entries)), np.float32)
    _count_segments(symbols.astype(np.int32), is_known, starts, 3, shares, support)
    segments = starts.cumsum()
    for at, symbol in enumerate(symbols):
        others = symbols[is_known & (segments == segments[at]) & (np.arange(len(symbols)) != at)]
        assert shares[at] == pytest.approx(sum(others == symbol) / max(1, len(others)))
        assert support[at] == pytest.approx(len(others) / max(1, len(set(others))))


@given(st.integers(0, 10**6), st.integers(1, 3), st.booleans())
def test_each_substitution_is_of_the_references_commonest_pair(seed, letters, is_cross):
    sample = Sample(*np.random.default_rng(seed).integers(letters, size=(1 + is_cross, 200)))
    *_, found = substitutions(sample)
    text = "".join(chr(symbol and symbol + 256) for symbol in sample.symbols.tolist())
    for new in range(1, 257):
        counts = Counter(grams(text.split("\0")[-2], 2))
        pair = max(sorted(counts), key=counts.get)
        if counts[pair] < 10:
            break
        text = text.replace("".join(pair), chr(new))
    assert found.tolist() == list(map(ord, text))


def test_a_divergence_matrix_is_one_query_that_a_short_document_does_not_stop(stocked):
    texts = {"a1.txt": flips(0.1, 3000), "a2.txt": flips(0.1, 3000, 1), "b.txt": flips(0.5, 3000)}
    rows = stocked({**texts, "short.txt": "abba"}).sql("""
        WITH works AS (FROM documents JOIN texts USING (doc_id))
        SELECT divergence(a.text, b.text) FROM works a, works b
        WHERE a.name = 'lib/a1.txt' ORDER BY b.name
    """)
    itself, alike, other, short = (bits for (bits,) in rows.fetchall())
    assert (itself, short) == (0, None)
    assert alike < 0.05 < 0.4 < other
