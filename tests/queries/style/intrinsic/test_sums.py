"""The fast sums, against their definitions."""

import math
from collections import Counter
from itertools import combinations, combinations_with_replacement, pairwise

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from echoline.queries.style.intrinsic.candidates import Cohesion
from echoline.queries.style.intrinsic.detectors import chances

sentence_lists = st.lists(
    st.lists(st.integers(0, 6), min_size=1, max_size=5), min_size=1, max_size=7
)
stretch_lists = st.lists(
    st.tuples(st.integers(0, 8), st.integers(1, 4), st.floats(-30, 30)), max_size=7
)


@given(sentence_lists, st.integers(1, 8))
def test_overlaps_are_those_of_every_pair_of_sentences(sentences, reach):
    sets, every = list(map(set, sentences)), range(len(sentences))
    holders = Counter(token for one in sets for token in one)

    def shared(these, those):
        pairs = [(i, j) for i in these for j in those if i != j]
        return sum(1 / holders[token] for i, j in pairs for token in sets[i] & sets[j])

    def size(run):
        return sum(len(sets[i]) for i in run)

    def expected(these, those, part=1):
        average = max(shared(every, every), 1) / size(every) ** 2
        ratio = (shared(these, those) / average + 3) / (size(these) * size(those) * part + 3)
        return pytest.approx(math.log(ratio), abs=1e-9)

    tokens = np.concatenate(sentences).astype(np.uint64)
    overlap = Cohesion(tokens, np.repeat(every, list(map(len, sentences))), reach, damping=3)
    for a, b, c, d in combinations_with_replacement(range(len(sets) + 1), 4):
        if d - a <= reach:
            assert overlap.between((a, b), (c, d)) == expected(range(a, b), range(c, d))
            if b == c == d:
                run = range(a, b)
                assert overlap.within((a, b)) == expected(run, run, 1 - 1 / max(b - a, 1))
                assert overlap.with_rest((a, b)) == expected(run, set(every) - set(run))


@given(stretch_lists)
def test_chances_are_those_of_every_reading(stretches):
    firsts = np.array([first for first, _, _ in stretches], np.int64)
    lasts = firsts + np.array([size for _, size, _ in stretches], np.int64)
    odds = np.array([odds for _, _, odds in stretches], float)
    weights = {
        reading: math.exp(odds[list(reading)].sum())
        for count in range(len(stretches) + 1)
        for reading in combinations(np.argsort(firsts), count)
        if all(lasts[one] < firsts[other] for one, other in pairwise(reading))
    }
    total = sum(weights.values())
    each, log_total = chances(firsts, lasts, odds)
    assert log_total == pytest.approx(math.log(total), abs=1e-9)
    assert each.tolist() == pytest.approx(
        [sum(w for held, w in weights.items() if n in held) / total for n in range(len(each))]
    )
