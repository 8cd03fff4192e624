"""Each kernel against a slow exact version. None needs the model."""

from itertools import product

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from echoline.indexer.analysis.lengths import Ruler
from echoline.indexer.meaning import model
from echoline.indexer.meaning.table import SCALE
from echoline.indexer.meaning.windows import window_spans
from echoline.queries.reuse.meaning import sentences, windows, words

seeds = st.integers(0, 2**32).map(np.random.default_rng)


def pieces(pick, count):
    cuts = np.append(0, pick.integers(0, 3, count).cumsum())
    return pick.integers(-127, 128, (9, 64), np.int8), pick.integers(0, 9, cuts[-1], np.int32), cuts


@given(seeds, st.lists(st.integers(0, 130), min_size=1, max_size=4))
def test_a_window_has_the_signs_of_its_words_sum(pick, sizes):
    (table, ids, cuts), sizes = pieces(pick, 7), np.array(sizes)
    starts, tokens = np.append(0, (sizes + 1).cumsum())[:-1], pick.integers(0, 7, sum(sizes + 1))
    lengths = pick.choice([1, pick.choice([1, 0.25])], 7)
    firsts, stops = window_spans(starts, sizes, Ruler(tokens, lengths))
    assert set(stops) >= set((starts + sizes)[sizes > 0])
    vectors = np.array([table[ids[cuts[n] : cuts[n + 1]]].sum(axis=0) for n in range(7)])
    signs = model._signs(table, ids, cuts, tokens, firsts, stops, False)
    for row, first, stop in zip(signs, firsts, stops, strict=True):
        bits = np.unpackbits(row[None], axis=0, bitorder="little").ravel()
        assert (bits == (vectors[tokens[first:stop]].sum(axis=0) > 0)).all()


@given(seeds)
def test_a_word_has_the_direction_of_its_pieces_sum(pick):
    table, ids, cuts = pieces(pick, 7)
    for n, (direction, weight) in enumerate(zip(*model._words(table, ids, cuts), strict=True)):
        total = table[ids[cuts[n] : cuts[n + 1]]].sum(axis=0)
        size = np.linalg.norm(total)
        assert weight == pytest.approx(min(1, size / SCALE))
        assert direction == pytest.approx((SCALE * total / max(1, size)).clip(-127, 127), abs=0.51)


@given(seeds, st.integers(0, 70), st.integers(1, 5))
def test_the_nearest_windows_are_those_of_a_sort(pick, count, k):
    cuts, classes = np.append(0, pick.integers(0, 6, 5).cumsum()), pick.integers(-1, 2, 5)
    ours, theirs = (pick.integers(0, 16, (n, 2), np.uint64) for n in (count, cuts[-1]))
    under = pick.integers(2, 10, (count, 2))
    distances, found = windows._nearest(ours, theirs.ravel(), cuts, classes, under, k)
    kinds = np.repeat(classes, np.diff(cuts))
    for row, kind in product(range(count), range(2)):
        apart = np.bitwise_count(ours[row] ^ theirs).sum(axis=1)
        best = sorted(
            (apart[n], n) for n in np.flatnonzero((kinds == kind) & (apart < under[row, kind]))
        )
        got = zip(distances[row, kind], found[row, kind], strict=True)
        assert [one for one in got if one[0] < windows._FAR] == best[:k]


@given(seeds)
def test_a_lead_counts_strong_coordinates_thrice(pick):
    signs, strong, theirs = pick.integers(0, 2**63, (3, 2), np.uint64)
    differs, is_strong = (
        np.unpackbits(one.view(np.uint8)).astype(int) for one in (signs ^ theirs, strong)
    )
    assert windows._lead(signs, strong, theirs, 0) == ((0.5 - differs) * (1 + 2 * is_strong)).sum()


@given(seeds)
def test_pairs_of_words_are_each_others_best(pick):
    directions, weights = pick.integers(-127, 128, (12, 32), np.int8), pick.random(12)
    tokens, cuts = pick.integers(0, 12, 16), np.array([0, 7, 16])
    _, here, there, gains, _ = words._mutual_best(
        directions, weights, tokens, cuts, np.array([[0, 1]]), 0.2, 0.5
    )
    ours, theirs = (
        {side.index(word): word for word in side if weights[word] >= words._TELLING}
        for side in (tokens[:7].tolist(), tokens[7:].tolist())
    )

    def cosine(i, j):
        return directions[ours[i]].astype(int) @ directions[theirs[j]] / SCALE**2

    expected = [
        (i, j)
        for i, j in product(ours, theirs)
        if 0.2
        < cosine(i, j)
        == max(cosine(i, o) for o in theirs)
        == max(cosine(o, j) for o in ours)
    ]
    assert list(zip(here, there, strict=True)) == expected and all(0 < gain <= 1 for gain in gains)


@given(seeds, st.integers(0, 4))
def test_the_chains_of_sentences_are_the_best_of_all(pick, count):
    earned, theirs = pick.normal(2, 6, (count, 2)), pick.integers(0, 6, (count, 2))
    spans, places = 10 * (np.arange(count)[:, None] + (0, 1)), 10 * np.arange(6)
    barriers, (reach, step, leap, miss, entry) = (
        pick.integers(0, 2, count).cumsum(),
        (30, 1.0, 3.0, 0.1, 4.0),
    )

    def cost(before, row, choice):
        if before is None:
            return entry
        apart = theirs[row, choice] - theirs[before]
        if 10 * abs(apart) > reach or barriers[row] != barriers[before[0]]:
            return entry
        drift = abs(apart - (row - before[0]))
        return min(entry, (0, step, leap)[min(drift, 2)] + miss * 10 * (row - before[0] - 1))

    def total(choices):
        path = [(row, choice) for row, choice in enumerate(choices) if choice < 2]
        return sum(
            earned[pair] - cost(before, *pair)
            for before, pair in zip([None, *path], path, strict=False)
        )

    _, _, gains, opens = sentences.decode(
        earned, theirs, spans, barriers, places, reach, step, leap, miss, entry
    )
    assert gains.sum() - entry * opens.sum() == pytest.approx(
        max(map(total, product(range(3), repeat=count)))
    )
