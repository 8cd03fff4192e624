"""The papers' formulas, each against a slow version that reads like the paper."""

from collections import Counter
from math import factorial, prod

import numpy as np
import pytest
from hands import written
from hypothesis import given
from hypothesis import strategies as st
from sklearn import linear_model

import echoline
from echoline.queries.style.authorship import ranks
from echoline.queries.style.authorship.counting import Counts, Standardised, TfIdf
from echoline.queries.style.authorship.features import Piece, cut, tidy
from echoline.queries.style.authorship.ridge import Ridge
from support import grams, sql_rows

texts = st.text("ab ж", max_size=30)
rankings = st.integers(1, 6).flatmap(lambda size: st.permutations("GN" * size))


def value(expression, **given):
    return sql_rows(f"SELECT {expression} AS value", given)[0]["value"]


def places(ranking):
    return {
        name: [float(k) for k, author in enumerate(ranking, 1) if author == name] for name in "GN"
    }


@given(texts, texts, st.integers(1, 4), st.integers(1, 12))
def test_keselj_sums_over_the_commonest_ngrams(a, b, n, size):
    def profile(text):
        counts = Counter(grams(text, n))
        top = sorted(counts, key=lambda gram: (-counts[gram], gram))[:size]
        return Counter({gram: counts[gram] / counts.total() for gram in top})

    f, g = profile(a), profile(b)
    expected = sum(((f[gram] - g[gram]) / (f[gram] + g[gram])) ** 2 for gram in {*f, *g})
    found = value("keselj_distance($a, $b, $n, $size)", a=a, b=b, n=n, size=size)
    assert found == pytest.approx(expected)


def test_the_simplified_distance_counts_ngrams_of_one_text_alone():
    assert value("simplified_distance('abcd', 'bcde', 2)") == pytest.approx(2 / 6)


def test_bcl_points_into_its_second_argument():
    part, whole = written("Ada", 1, 100), written("Ada", 1, 400)
    assert value("bcl_distance($a, $b) < bcl_distance($b, $a) / 10", a=part, b=whole)


@given(rankings, st.integers(1, 7))
def test_the_index_and_the_vote_are_those_of_the_thesis(ranking, depth):
    given = places(ranking)
    g, ng = (sum(k / j for j, k in enumerate(own[:depth], 1)) for own in given.values())
    found = value("[rank_index($G, $N, $depth), rank_vote($G, $N, $depth)]", **given, depth=depth)
    assert found == pytest.approx([g, (ng - g) / (ng + g)])


@given(rankings)
def test_the_posterior_follows_formulas_2_6_and_2_7(ranking):
    def likelihood(other, exponent):
        size = len(ranking)
        below = prod(1 + exponent * ranking[:k].count(other) / k for k in range(1, size + 1))
        return (1 + exponent) ** (size / 2) / factorial(size) / below

    g, n = likelihood("N", 0.237), likelihood("G", 0.501)
    assert value("rank_posterior($G, $N)", **places(ranking)) == pytest.approx(g / (g + n))


def test_having_many_texts_wins_no_votes():
    random = np.random.default_rng(0)
    winners = [ranks.votes([random.random(n) for n in (5, 15, 200)]).argmax() for _ in range(600)]
    assert (np.bincount(winners) / 600).tolist() == pytest.approx([1 / 3] * 3, abs=0.12)


def test_equal_distances_favour_nobody():
    assert value("rank_vote([1, 1], [1, 1, 1])") == 0


@pytest.mark.parametrize(
    "call",
    ["keselj_distance(NULL, 'a', 1, 1)", "bcl_distance('a', NULL)", "rank_vote(NULL, [1])"],
)
def test_null_gives_null(call):
    assert value(call) is None


@pytest.mark.parametrize(
    ("call", "message"),
    [
        ("keselj_distance('a', 'b', 0, 1)", "n must be"),
        ("keselj_distance('a', 'b', 1, 0)", "profile must be"),
        ("rank_vote([NULL], [1])", "at least one distance"),
        ("rank_index([1], [2], depth := 0)", "depth must be"),
        ("rank_posterior([1], [2], alpha := -1)", "above -1"),
    ],
)
def test_a_bad_argument_is_named(call, message):
    with pytest.raises(echoline.UsageError, match=message):
        value(call)


@given(st.lists(texts, min_size=1, max_size=4), texts)
def test_counts_are_those_of_the_written_ngrams(known, query):
    def slow(text):
        return Counter("".join(gram) for n in (2, 3) for gram in grams(text, n))

    counts = Counts(list(map(Piece, known)), "chars", range(2, 4))
    names = np.array([counts.spell(column) for column in range(counts.matrix.shape[1])], object)
    for text, row in zip(known, counts.matrix.toarray(), strict=True):
        assert +Counter(dict(zip(names, row, strict=True))) == slow(text)
    tally = counts.tally(Piece(query))
    expected = {gram: count for gram, count in slow(query).items() if gram in names}
    assert dict(zip(names[tally.columns], tally.counts, strict=True)) == expected


@pytest.mark.parametrize("make", [TfIdf, lambda counts: Standardised(counts, 40)])
def test_leaving_pieces_out_equals_solving_without_them(make):
    authors = np.array([0, 0, 0, 0, 1, 1, 1])
    pieces = [Piece(written(["Ada", "Bo"][a], seed, 60)) for seed, a in enumerate(authors)]
    counts = Counts(pieces, "tokens", range(1, 2))
    space, held = make(counts), np.array([1, 2])
    ridge = Ridge(space, authors, 0.5)

    vectors = (space.matrix @ np.eye(7)).T
    shares = 0.5 / np.bincount(authors)[authors]
    vectors /= np.sqrt(shares @ ((vectors - shares @ vectors) ** 2).sum(axis=1))
    query = space.vector([counts.tally(pieces[1])])
    for without in (held, held[:0]):
        kept, targets = np.delete(np.arange(7), without), np.eye(2)[authors] - 0.5
        fitted = linear_model.Ridge(0.5).fit(vectors[kept], targets[kept], 7 * shares[kept])
        expected = fitted.predict(vectors)[1]
        assert ridge.scores(*query, without) == pytest.approx(expected, abs=1e-4)
        centre = fitted.predict([shares @ vectors])[0]
        if len(without):
            assert ridge.left_out([held])[1] == pytest.approx(expected - centre, abs=1e-4)


@given(texts, st.integers(1, 40))
def test_pieces_are_equal_and_lose_nothing(text, size):
    pieces = cut(text, size)
    assert "".join(pieces) == text
    assert not pieces or max(map(len, pieces)) - min(map(len, pieces)) <= 1


def test_the_form_of_the_file_is_not_style():
    assert tidy("Cafe\u0301 on the\r\nquay.\r\n\r\nThen") == "Café on the quay.\n\nThen"
    assert tidy("Љиљана ће доћи") == "Ljiljana će doći"
    assert tidy("Она придёт") == "Она придёт"
