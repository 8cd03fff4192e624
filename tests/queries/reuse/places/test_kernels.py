"""Voting and alignment, each against a slow exact version."""

from collections import Counter

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from echoline.core.searching import interpolated
from echoline.queries.reuse.places.alignment import Costs, chain
from echoline.queries.reuse.places.settings import SETTINGS
from echoline.queries.reuse.places.voting import best_windows

words = st.lists(st.integers(0, 4), min_size=1, max_size=12)
ALONE = [0.5, 1.0, 2.5, 4.0, 7.0]
ADJACENT = 1.5


def aligned(ours, theirs, costs):
    pairs = [(i, j, 0) for j, b in enumerate(theirs) for i, a in enumerate(ours) if a == b]
    matches = np.array(sorted(pairs, key=lambda pair: (pair[1], -pair[0])), np.int64).reshape(-1, 3)
    alone, box = np.array([ALONE[word] for word in ours]), np.zeros(5, np.int64)
    room = np.empty(len(pairs)), np.empty((3, 20), np.int64), np.empty(20)
    score = chain(matches, np.zeros(len(pairs)), alone, alone + ADJACENT, costs, *room, box)
    return score, box.tolist()


def by_every_pair(ours, theirs, costs):
    best = {}
    for i, j in ((i, j) for i, a in enumerate(ours) for j, b in enumerate(theirs) if a == b):
        ways = [
            total
            - costs.query_gap * (i - a - 1)
            - costs.source_gap * (j - b - 1)
            + ADJACENT * ((a, b) == (i - 1, j - 1))
            for (a, b), total in best.items()
            if a < i and b < j
        ]
        best[i, j] = ALONE[ours[i]] + max([0, *ways])
    return max(best.values(), default=0)


@given(words, words)
def test_the_best_chain_in_order_is_found(ours, theirs):
    costs = Costs(0.3, 0.6, np.inf)
    score, (first, stop, start, end, _) = aligned(ours, theirs, costs)
    assert score == pytest.approx(by_every_pair(ours, theirs, costs))
    assert score == pytest.approx(by_every_pair(ours[first:stop], theirs[start:end], costs))


@given(words, words)
def test_words_out_of_order_only_add_and_each_counts_once(ours, theirs):
    score, (first, stop, start, end, matched) = aligned(ours, theirs, Costs(0.3, 0.6, 0.5))
    assert score >= aligned(ours, theirs, Costs(0.3, 0.6, np.inf))[0]
    assert matched <= (Counter(ours[first:stop]) & Counter(theirs[start:end])).total()


def test_two_words_that_changed_places_cost_one_displacement():
    assert aligned([3, 4], [4, 3], Costs(0.3, 0.6, 0.5)) == (4 + 7 - 0.5, [0, 2, 0, 2, 2])


DOC_IDS = np.array([30, 10, 20])
cells = st.sampled_from([number << 32 | 1 + n for number in range(3) for n in range(6)])
seeds = st.lists(st.tuples(st.integers(1, 5), st.lists(cells, max_size=8)), min_size=1, max_size=6)


@given(seeds, st.integers(1, 5), st.booleans())
def test_the_windows_with_most_votes_win(seeds, most, per_document):
    totals = Counter()
    for vote, its in seeds:
        totals.update(dict.fromkeys({cell + side for cell in its for side in (0, 1)}, vote))
    peaks = [w for w in sorted(totals) if totals[w - 1] < totals[w] >= totals[w + 1]]
    expected = []
    for window in sorted(peaks, key=lambda w: (-totals[w], DOC_IDS[w >> 32])):
        number, cell = divmod(window - 1, 2**32)
        if not per_document or number not in [row[1] for row in expected]:
            expected.append([totals[window], number, cell * SETTINGS.cell])

    # Two stretches have the same seeds, so the first must leave nothing behind.
    ballots = np.tile(np.arange(len(seeds)), 2), np.tile([vote for vote, _ in seeds], 2)
    cuts = np.cumsum([0, *(len(its) for _, its in seeds)])
    flat = np.array([cell for _, its in seeds for cell in its], np.int64)
    found = best_windows(
        np.arange(3) * len(seeds), *ballots, cuts, flat, DOC_IDS, most, per_document
    )
    assert found.tolist() == [[stretch, *row] for stretch in (0, 1) for row in expected[:most]]


hashes = st.integers(0, 2**64 - 1)


@given(st.lists(hashes, max_size=40), st.lists(hashes, max_size=5), st.sampled_from([0, 8]))
def test_interpolation_finds_the_first_row_that_is_not_less(stored, others, skipped):
    wanted, rows = np.array(stored + others, np.uint64), np.empty(len(stored + others), np.int64)
    interpolated(np.sort(np.array(stored, np.uint64)) >> skipped, skipped, wanted, rows)
    assert rows.tolist() == [sum(s >> 36 < w >> 36 for s in stored) for w in stored + others]
