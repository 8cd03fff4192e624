"""Keywords and concepts."""

import random
from collections import Counter
from itertools import combinations, product
from math import log2
from statistics import mean

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

import echoline
from echoline.queries.style.information.concepts import DROPPED, StemmedText, memory_exponent
from echoline.queries.style.information.keywords import divide
from support import sql_rows

SEA, FARM = "whale harpoon mast sail".split(), "barn plough calf wheat".split()
FILLER = [f"w{number}" for number in range(60)]


def chapters(topics, words=400):
    """A chapter per topic, in which one word in five is of that topic."""
    pick = random.Random(0)
    return " ".join(
        pick.choice(topic if pick.random() < 0.2 else FILLER)
        for topic in topics
        for _ in range(words)
    )


def words_of(text, **options):
    return [one.word for one in echoline.keywords(text, language="en", **options)]


@given(st.lists(st.integers(0, 2), min_size=4, max_size=10), st.integers(2, 4))
def test_the_shuffled_entropy_is_the_mean_over_every_order(words, parts):
    ids = np.unique(words, return_inverse=True)[1].astype(np.int32)
    cuts = [len(ids) * part // parts for part in range(1, parts + 1)]

    def entropy(places):
        counts = Counter(sum(cut <= place for cut in cuts) for place in places)
        return sum(count / len(places) * log2(len(places) / count) for count in counts.values())

    found = divide(ids, np.bincount(ids), parts)
    for word, count in enumerate(np.bincount(ids)):
        observed = entropy(np.flatnonzero(ids == word))
        shuffled = mean(map(entropy, combinations(range(len(ids)), count)))
        expected = observed, shuffled, count / len(ids) * (shuffled - observed)
        given = found.observed[word], found.shuffled[word], found.scores[word]
        assert given == pytest.approx(expected, abs=1e-9)


def test_keywords_are_the_words_of_the_chapters_and_the_parts_are_the_chapters():
    text = chapters([SEA, FARM] * 4)
    found = echoline.keywords(text, 8, language="en")
    assert {one.word for one in found} == {*SEA, *FARM}
    assert [one.rank for one in found] == list(range(1, 9))
    assert (found[0].parts, found[0].part_words) == (8, 400)
    assert found[0].places == [at for at, w in enumerate(text.split()) if w == found[0].word]


def test_a_frequent_word_outranks_a_rare_one_that_gathers_more():
    text = chapters([["whale"], FILLER, ["whale"], FILLER]) + " ambergris" * 5
    assert words_of(text, parts=4)[:2] == ["whale", "ambergris"]


def test_stop_words_are_left_out_unless_kept():
    text = chapters([["you", "thou", "don’t", "Café", "whale"], FILLER])
    assert set(words_of(text, k=2)) == {"café", "whale"}
    assert words_of(text, k=1, stop_words=["CAFE"]) == ["whale"]
    assert {"you", "thou", "don"} < set(words_of(text, k=6, keep_stop_words=True))


def test_one_repeated_word_has_no_keywords_and_no_concepts():
    assert words_of("whale " * 3001) == []
    with pytest.raises(echoline.InputError, match="two that recur"):
        echoline.concepts("whale " * 3001, language="en")


def test_the_keywords_of_every_document_are_one_query(stocked):
    texts = {"sea.txt": chapters([["whale"], FILLER]), "farm.txt": chapters([["barn"], FILLER])}
    rows = stocked({**texts, "short.txt": "whale"}).sql("""
        SELECT name, word FROM documents JOIN texts USING (doc_id), keywords(text, 1) ORDER BY name
    """)
    assert rows.fetchall() == [("lib/farm.txt", "barn"), ("lib/sea.txt", "whale")]


readings = st.lists(st.integers(DROPPED, 2), min_size=8, max_size=40).map(
    lambda ids: np.array([0, 1, 2, *ids], np.int32)
)


@given(readings)
def test_connectivity_and_attention_follow_their_definitions(ids):
    counts = np.bincount(ids[ids != DROPPED])
    reading = StemmedText(ids, counts, list("abc"), window=8, min_count=1)
    met = np.zeros((3, 3))
    for i, j in product(np.flatnonzero(ids != DROPPED), repeat=2):
        met[ids[i], ids[j]] += 0 < abs(i - j) <= 4
    chance = 8 / len(ids) * np.outer(counts, counts)
    assert np.allclose(reading.connectivity(), [met, chance, (met - chance) / chance**0.5])

    vectors = np.array([[1.0, 2], [0, 3], [5, 1]])
    windows = (ids[at : at + 8] for at in range(0, len(ids) - 7, 2))
    sums = [vectors[window[window != DROPPED]].sum(axis=0) for window in windows]
    assert np.allclose(reading.attention(vectors), [v / (np.linalg.norm(v) or 1) for v in sums])


def test_the_first_concept_parts_the_topics_and_follows_them_along_the_text():
    space = echoline.concepts(chapters([SEA, FARM], 2000), top_words=8, language="en")
    first = space.concepts[0]
    signs = dict(zip(first.words, np.sign(first.loadings), strict=True))
    assert signs == dict.fromkeys(SEA, signs["whale"]) | dict.fromkeys(FARM, -signs["whale"])
    along = dict(zip(space.places, np.sign(first.strengths) * signs["whale"], strict=True))
    assert all(
        sign == (1 if at < 2000 else -1) for at, sign in along.items() if abs(at - 2000) > 99
    )
    assert space.exponent is None
    assert "16,000 words" in space.memory


def test_long_chapters_are_remembered_unless_the_text_is_shuffled():
    space = echoline.concepts(chapters([SEA, FARM], 8000), dimensions=5, language="en")
    at = space.lags.index(800)
    assert space.correlations[at] > space.shuffled_correlations[at] + 0.2
    assert space.exponent > 0


def test_the_exponent_of_a_power_law_is_recovered_past_the_windows_overlap():
    lags = np.arange(1, 200)
    assert memory_exponent(lags, np.minimum(0.3, lags**-0.6)) == pytest.approx(0.6)
    assert memory_exponent(lags, 0.2 - lags / 100) is None


def test_the_concepts_of_sql_are_those_of_the_connectivity_matrix():
    given = {"t": chapters([SEA, FARM] * 3) + " sails sailing"}
    records = sql_rows
    cells = records("FROM connectivity($t, language := 'en')", given)
    names = sorted({cell["word_a"] for cell in cells})
    assert names == sorted(SEA + FARM + FILLER)
    matrix = np.zeros((len(names), len(names)))
    for cell in cells:
        a, b = names.index(cell["word_a"]), names.index(cell["word_b"])
        matrix[a, b] = matrix[b, a] = cell["normalised"] * (a != b)
    concepts = records("FROM concepts($t, 3, language := 'en')", given)
    expected = np.linalg.svd(matrix, compute_uv=False)[:3]
    assert [concept["singular_value"] for concept in concepts] == pytest.approx(expected)


@pytest.mark.parametrize(
    "call",
    [
        *("keywords('a', 0)", "keywords('a', parts := 1)", "keywords('a', language := 'english')"),
        *("concepts('a', window_words := 3)", "concepts('a', dimensions := 0)"),
        *("connectivity('a', min_count := 0)", "block_entropies('a', 0)"),
    ],
)
def test_bad_arguments_are_refused(call):
    with pytest.raises(echoline.UsageError, match="must be"):
        sql_rows(f"FROM {call}", {})


@pytest.mark.parametrize("text", [None, "", "Call me early."])
@pytest.mark.parametrize(
    "macro",
    "keywords concepts concept_space connectivity entropy_estimates block_entropies".split(),
)
def test_too_little_text_gives_no_rows(macro, text):
    assert sql_rows(f"FROM {macro}($text)", {"text": text}) == []
