from collections import Counter
from unittest.mock import patch

import duckdb
import pytest
from hypothesis import example, given, settings
from hypothesis import strategies as st

from echoline.queries.corpus.exact import grams as counting
from echoline.warehouse.schema import doc_id
from support import WORDS, A, B, grams, prose

# Made of a few recurring pieces, so that long runs repeat too.
pieces = st.sampled_from([*WORDS, "ox elk", "ox ox ox ox", " ".join(WORDS * 4)])
texts = st.lists(pieces, max_size=8).map(" ".join)
corpora = st.lists(texts, min_size=1, max_size=3)
warehouses = st.tuples(corpora, corpora, st.sets(st.integers(0, 5), max_size=2))
SMALL_BLOCKS = counting.BlockSettings(suffixes=24, fewest=12, opening=3, samples=2)


@pytest.fixture
def filled(scratch_store):
    def fill(one, two, gone):
        store = scratch_store(one, two)
        store.remove(*(f"d{number}" for number in gone))
        return store, {f"d{n}": text.split() for n, text in enumerate(one + two) if n not in gone}

    with patch.object(counting, "SETTINGS", SMALL_BLOCKS):
        yield fill


def census(live, n):
    """Each n-gram with a name per occurrence."""
    found = {}
    for name, text in live.items():
        for gram in grams(text, n):
            found.setdefault(" ".join(gram), []).append(name)
    return found


@settings(max_examples=15)
@given(warehouses, st.integers(1, 6), st.integers(1, 3))
def test_ngrams_equal_a_count(filled, warehouse, n, least):
    store, live = filled(*warehouse)
    expected = [
        (gram, len(set(names)), len(names), [doc_id(name) for name in sorted(set(names))])
        for gram, names in census(live, n).items()
        if len(set(names)) >= least
    ]
    expected.sort(key=lambda row: (-row[1], -row[2], row[0]))
    assert store.sql("FROM ngrams($1, $2)", [n, least]).fetchall() == expected

    for a, b in zip(live, reversed(live), strict=True):
        these, those = grams(live[a], n), grams(live[b], n)
        assert store.sql("FROM shared_ngrams($1, $2, $3)", [a, b, n]).fetchall() == [
            (" ".join(gram), count, those.count(gram), these.index(gram), those.index(gram))
            for gram, count in Counter(these).items()
            if gram in those
        ]


@settings(max_examples=40)
@given(warehouses, st.integers(1, 5), st.integers(2, 3))
def test_repeats_are_the_passages_that_cannot_grow(filled, warehouse, min_words, least):
    store, live = filled(*warehouse)
    expected, n = set(), min_words
    while held := {g: by for g, by in census(live, n).items() if len(set(by)) >= least}:
        growing = {
            inner
            for gram, names in census(live, n + 1).items()
            for inner in (gram.split(" ", 1)[1], gram.rsplit(" ", 1)[0])
            if set(names) == set(held.get(inner, ()))
        }
        expected |= {
            (gram, n, len(set(names)), len(names), *sorted(set(names)))
            for gram, names in held.items()
            if gram not in growing
        }
        n += 1
    rows = store.sql("SELECT * EXCLUDE places FROM repeats($1, $2)", [min_words, least]).fetchall()
    assert sorted((*row[:4], *row[4]) for row in rows) == sorted(expected)
    for passage, *_, names, name, start, end in rows:
        assert name == names[0]
        assert (start, end - start) == (" ".join(live[name]).index(passage), len(passage))


@settings(max_examples=25)
@given(warehouses, texts, texts)
@example((["ox " * 50, "ox " * 30], ["ox " * 40], set()), "ox " * 45, "ox " * 60)
def test_match_lengths_equal_a_search(filled, warehouse, before, after):
    store, live = filled(*warehouse)
    query, expected = f"{before} unknown {after}".split(), []
    for pos, word in enumerate(query):
        match = 0, None
        for end in range(pos + 1, len(query) + 1):
            run = " ".join(["", *query[pos:end], ""])
            if not (names := [name for name, text in live.items() if run in f" {' '.join(text)} "]):
                break
            match = end - pos, names[0]
        expected.append((pos, word, *match))
    found = store.sql("SELECT pos, word, length, source FROM match_lengths($1)", [" ".join(query)])
    assert found.fetchall() == expected


@pytest.mark.parametrize("cut", [1, 2])
def test_an_ngram_is_matched_by_term_and_spelled_as_it_first_stands(scratch_store, cut):
    stored = ["Стари Мост, стари мост", "STARI most!", "stari-most"]
    store = scratch_store(stored[:cut], stored[cut:])
    assert store.sql(
        "SELECT ngram, documents, occurrences FROM ngrams(2, unit := 'term')"
    ).fetchall() == [("стари мост", 3, 4)]
    assert store.sql("FROM shared_ngrams('d1', 'd0', 2)").fetchall() == [("stari most", 1, 2, 0, 0)]
    assert store.sql("SELECT passage FROM repeats(2)").fetchall() == [("Стари Мост",)]


def test_a_footer_is_reported_apart_from_the_reprint_that_holds_it(scratch_store):
    reprint = f"{prose(1)} {A}"
    store = scratch_store([reprint, f"{B} {A}"], [f"{prose(2)} {A}", reprint])
    assert store.sql("SELECT passage, names FROM repeats(12)").fetchall() == [
        (reprint[:-1], ["d0", "d3"]),
        (A[:-1], ["d0", "d1", "d2", "d3"]),
    ]
    some = f"among := [{doc_id('d1')}, {doc_id('d2')}]"
    assert store.sql(f"SELECT names FROM repeats(12, {some})").fetchall() == [(["d1", "d2"],)]
    assert store.sql(f"SELECT documents FROM ngrams(15, {some})").fetchall() == [(2,)]
    longest = f"SELECT arg_max(source, length), max(length) FROM match_lengths($1, {some})"
    assert store.sql(longest, [reprint]).fetchall() == [("d1", 15)]


@pytest.mark.parametrize(
    ("call", "message"),
    [
        ("ngrams(0)", "n must be at least 1, not 0"),
        ("ngrams(2, 0)", "min_documents must be at least 1"),
        ("repeats(-1)", "min_words must be at least 1"),
        ("repeats(5, 0)", "min_documents must be at least 1"),
        ("shared_ngrams('d0', 'nobody')", "No document is named nobody"),
        ("shared_ngrams('d0', 'd0', 0)", "n must be at least 1"),
        ("occurrences('oar*')", "use `concordance`"),
        ("occurrences('the * oars')", "use `concordance`"),
        ("occurrences('o?rs')", "use `concordance`"),
        ("occurrences('oars|nets')", "use `concordance`"),
        ("occurrences('oars', -1)", "context_words must be at least 0"),
    ],
)
def test_bad_arguments_are_named(scratch_store, call, message):
    with pytest.raises(duckdb.Error, match=message):
        scratch_store([A]).sql(f"FROM {call}").fetchall()


@pytest.mark.parametrize(
    "phrase", ["Wooden oars?", "*wooden oars*", "wooden oars.*", "wooden | oars"]
)
def test_the_punctuation_of_a_phrase_does_not_count(scratch_store, phrase):
    store = scratch_store(["Two wooden oars lay there."])
    assert store.sql("SELECT pos FROM occurrences($1)", [phrase]).fetchall() == [(1,)]
