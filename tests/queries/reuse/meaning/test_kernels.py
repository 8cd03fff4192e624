"""Each kernel against a slow exact version. None needs the model."""

from itertools import groupby, islice, product

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from echoline.core.packed import Packed
from echoline.indexer.analysis.lengths import Ruler
from echoline.indexer.meaning import lists, model
from echoline.indexer.meaning.lists import LISTS
from echoline.indexer.meaning.table import SCALE
from echoline.indexer.meaning.windows import window_spans
from echoline.queries.reuse.meaning import hamming, sentences, words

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


@given(seeds, st.integers(0, 9), st.integers(1, 5))
def test_the_nearest_windows_are_those_of_a_sort(pick, count, k):
    ours, probed = pick.integers(0, 16, (count, 2), np.uint64), pick.random((LISTS, count)) < 0.7
    segments, expected = [], []
    for ids in np.sort(pick.permutation(15).reshape(3, 5)):
        cuts, classes = np.append(0, pick.integers(0, 6, 5).cumsum()), pick.integers(-1, 2, 5)
        theirs, own = pick.integers(0, 16, (cuts[-1], 2), np.uint64), pick.integers(0, 4, cuts[-1])
        segments.append(hamming.Stored(theirs.ravel(), Packed.of(own, 11), cuts, classes, ids))
        for row, (at, slot) in product(range(count), enumerate(np.repeat(range(5), np.diff(cuts)))):
            if classes[slot] >= 0 and probed[own[at], row]:
                apart = np.bitwise_count(ours[row] ^ theirs[at]).sum()
                expected.append([2 * row + classes[slot], apart, ids[slot], 24 * (at - cuts[slot])])
    found = hamming.nearest_in(
        segments, hamming.Asked(ours, ours, np.full((count, 2), -1), probed, k)
    )
    groups = groupby(sorted(expected), lambda row: row[0])
    assert found[:, :4].tolist() == [row for _, rows in groups for row in islice(rows, k)]


@given(seeds)
def test_a_window_is_in_the_list_of_its_nearest_centre_and_probes_that_first(pick):
    signs, centres = (pick.integers(0, 2**63, (n, 2), np.uint64) for n in (5, LISTS))
    nearest = np.bitwise_count(signs[:, None] ^ centres).sum(axis=2).argmin(axis=1)
    assert (lists.lists_of(signs, centres) == nearest).all()
    assert (lists.probed(signs, 0 * signs, centres, 1).argmax(axis=0) == nearest).all()


def test_damaged_centres_are_made_again(tmp_path):
    file, centres = tmp_path / "centres.npz", np.arange(4096, dtype=np.uint64)
    lists.kept(file, lambda: centres)
    assert (lists.kept(file, pytest.fail) == centres).all()
    file.write_bytes(file.read_bytes().replace(centres[7:9].tobytes(), bytes(16)))
    assert (lists.kept(file, lambda: centres) == centres).all()


@given(seeds)
def test_a_lead_counts_strong_coordinates_thrice(pick):
    signs, strong, theirs = pick.integers(0, 2**63, (3, 2), np.uint64)
    differs, is_strong = (
        np.unpackbits(one.view(np.uint8)).astype(int) for one in (signs ^ theirs, strong)
    )
    assert hamming._lead(signs, strong, theirs, 0) == ((0.5 - differs) * (1 + 2 * is_strong)).sum()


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
