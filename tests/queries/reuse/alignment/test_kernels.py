"""Each kernel of the detector against a slow exact version."""

from itertools import pairwise, product

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from echoline.core.hashing import postings
from echoline.core.ngrams import ngram_hashes
from echoline.indexer.analysis import Analysis
from echoline.queries.reuse.alignment import Box
from echoline.queries.reuse.alignment.bitext import Bitext
from echoline.queries.reuse.alignment.chains import decode
from echoline.queries.reuse.alignment.copies import exact_runs
from echoline.queries.reuse.alignment.rewrites import viterbi_states
from echoline.queries.reuse.alignment.settings import SETTINGS

STEP_COSTS = np.array([3.0, 2.5, 2.0, 2.5, 3.0])
MISS, LEAP, ENTRY = 0.5, 5.0, 7.0


def keys(most, longest):
    return st.lists(st.integers(0, most), min_size=1, max_size=longest).map(np.uint64)


@given(keys(2**64 - 1, 8) | keys(5, 30), keys(7, 30))
def test_postings(query, source):
    found = postings(query, source)
    for at, key in enumerate(query):
        places = found.places[found.first[at] :][: found.in_source[at]]
        assert places.tolist() == np.flatnonzero(source == key).tolist()
        assert found.in_query[at] == np.sum(query == key)


def decoded(query, source, seed, most):
    """The path, and the gain of going from any hit to any later one."""
    surprises, follows = np.random.default_rng(seed).uniform(0, 6, (2, len(query)))
    phrases = (np.append(side[:1], ngram_hashes(side, 2)) for side in (query, source))
    words, places, gains = decode(
        postings(query, source),
        postings(*phrases),
        *(surprises, follows, STEP_COSTS, MISS, LEAP, ENTRY, most),
    )

    def gain(before, hit):
        best = surprises[hit[0]] - ENTRY
        if before:
            ahead, along = hit[0] - before[0], hit[1] - before[1]
            cost = STEP_COSTS[2 + along - ahead] if abs(along - ahead) <= 2 else LEAP
            best = max(best, surprises[hit[0]] - cost - MISS * (ahead - 1))
            if ahead == along == 1:
                best = max(best, follows[hit[0]])
        return best

    return list(zip(words.tolist(), places.tolist(), strict=True)), gains, gain


@given(keys(4, 20), keys(4, 20), st.integers(0, 99))
def test_decoding_finds_the_best_path_of_all(query, source, seed):
    _, gains, gain = decoded(query, source, seed, most=20)
    best = {None: 0.0}
    for hit in map(tuple, np.argwhere(query[:, None] == source).tolist()):
        best[hit] = max(best[h] + gain(h, hit) for h in best if h is None or h[0] < hit[0])
    assert gains.sum() == pytest.approx(max(best.values()))


@given(keys(2, 40), keys(2, 40), st.integers(0, 99), st.integers(1, 4))
def test_a_path_through_few_places_is_still_a_true_one(query, source, seed, most):
    path, gains, gain = decoded(query, source, seed, most)
    assert all(query[word] == source[place] for word, place in path)
    assert all(before[0] < hit[0] for before, hit in pairwise(path))
    assert gains.tolist() == pytest.approx([gain(*step) for step in pairwise([None, *path])])


@given(st.lists(st.integers(0, 2), min_size=1, max_size=6), st.integers(0, 999))
def test_closeness_is_the_likeliest_path(seen, seed):
    pick = np.random.default_rng(seed)
    likelihoods, costs = -pick.uniform(0, 4, (3, 3)), pick.uniform(0, 2, len(seen) + 1)

    def score(path):
        return likelihoods[seen, path].sum() - costs[np.diff([0, *path, 0]) != 0].sum()

    best = max(map(score, product(range(3), repeat=len(seen))))
    assert score(viterbi_states(np.array(seen), likelihoods, costs)) == pytest.approx(best)


LETTERS = st.text("ab", min_size=1, max_size=30)


@given(LETTERS, LETTERS, st.integers(1, 6), st.sets(st.integers(0, 29), max_size=2))
def test_runs_cover_exactly_the_shared_stretches(query, source, shortest, left_out):
    skipped = np.isin(np.arange(len(query)), list(left_out))
    texts = (Analysis(" ".join(side)) for side in (query, source))
    pair = Bitext(*texts, "en", skipped, shortest, 0, SETTINGS)
    runs = exact_runs(pair, Box(0, len(query), 0, len(source)))
    assert all(query[run.in_query] == source[run.in_source] for run in runs)
    assert {word for run in runs for word in range(run.query_start, run.query_end)} == {
        word
        for at in range(len(query) - shortest + 1)
        if query[at : at + shortest] in source and not skipped[at : at + shortest].any()
        for word in range(at, at + shortest)
    }
