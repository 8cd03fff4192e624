from collections import Counter

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from echoline import UsageError
from support import A, B, grams, prose, small_corpora, small_texts

METHODS = ["phrases", "wordlen", "wordlen-jaccard", "jaccard"]


def jaccard(these, those):
    return len(set(these) & set(those)) / max(1, len(set(these) | set(those)))


def distance(these, those):
    x, y = ({gram: n / len(side) for gram, n in Counter(side).items()} for side in (these, those))
    gaps = (((x.get(g, 0) - y.get(g, 0)) / (x.get(g, 0) + y.get(g, 0))) ** 2 for g in x | y)
    return sum(gaps) / (len(x) + len(y)) if x or y else None


def units(text, unit):
    return {"char": text, "word": text.split(), "wordlen": list(map(len, text.split()))}[unit]


@settings(max_examples=30)
@given(small_corpora, small_corpora, small_texts, st.integers(1, 7))
def test_scores_equal_the_formulas(scratch_store, first, second, query, n):
    store = scratch_store(first, second)
    for method, unit, score in [
        ("jaccard", "word", jaccard),
        ("wordlen-jaccard", "wordlen", jaccard),
        ("wordlen", "wordlen", lambda these, those: 1 - distance(these, those)),
    ]:
        mine = grams(units(query, unit), n)
        theirs = {f"d{i}": grams(units(text, unit), n) for i, text in enumerate(first + second)}
        expected = {name: score(mine, its) for name, its in theirs.items() if set(mine) & set(its)}
        found = store.sources(query, 10, method=method, n=n)
        assert {one.source: one.score for one in found} == pytest.approx(expected)
        assert found == sorted(found, key=lambda one: (-one.score, one.source))
        assert [one.rank for one in found] == list(range(1, len(found) + 1))


@given(small_texts, small_texts, st.integers(1, 5), st.sampled_from(["char", "word", "wordlen"]))
def test_measures_of_two_texts_equal_the_formulas(store, a, b, n, unit):
    query = "SELECT ngram_jaccard($1, $2, $3, unit := $4), ngram_distance($1, $2, $3, unit := $4)"
    these, those = grams(units(a, unit), n), grams(units(b, unit), n)
    expected = jaccard(these, those), distance(these, those)
    assert store.sql(query, [a, b, n, unit]).fetchall()[0] == pytest.approx(expected)


def test_the_codes_of_the_thesis(store):
    query = "SELECT wordlen_code($1), t9_code($2), wordlen_code('incomprehensibly'), t9_code(NULL)"
    given = ["To be, or not to be: that is the question", "Abc dé,\nxyz 7中"]
    assert store.sql(query, given).fetchall()[0] == ("2223224238", "222033109990" + "11", "9", None)


@pytest.mark.parametrize("method", METHODS)
def test_the_source_comes_first_and_among_applies_before_the_cut(stocked, method):
    store = stocked({"a.txt": prose(1) + A + B, "b.txt": prose(2) + B, "c.txt": prose(3)})
    query = f"{prose(4)} {A} {B}"
    assert [one.source for one in store.sources(query, 2, method=method)] == [
        "lib/a.txt",
        "lib/b.txt",
    ]
    others = "(SELECT list(doc_id) FROM documents WHERE name <> 'lib/a.txt')"
    found = store.sql(f"SELECT source FROM sources($1, 1, $2, among := {others})", [query, method])
    assert found.fetchall() == [("lib/b.txt",)]


def test_a_passage_that_hundreds_hold_is_still_found(stocked):
    store = stocked({f"{n:03}.txt": f"{prose(n, 30)} {A * (n < 500)}" for n in range(520)})
    found = store.sources(f"{prose(-600)} {A}")
    assert [one.source for one in found] == [f"lib/{n:03}.txt" for n in range(10)]


def test_edited_text_is_retrieved_by_its_stems(stocked):
    store = stocked({"a.txt": A, "b.txt": B})
    edited = "A ferryman paints eleven wooden oars, and daughters of his are mending the net."
    assert [one.source for one in store.sources(edited)] == ["lib/a.txt"]


def test_sources_of_a_column_of_texts(stocked):
    store = stocked({"a.txt": A, "b.txt": B})
    query = "SELECT n, source FROM (VALUES (1, $1), (2, $2), (3, NULL)) v(n, text), sources(text)"
    assert sorted(store.sql(query, [A, B]).fetchall()) == [(1, "lib/a.txt"), (2, "lib/b.txt")]


def test_bad_arguments_are_named(stocked):
    store = stocked({"a.txt": A})
    with pytest.raises(UsageError, match="method must be"):
        store.sources(A, method="minhash")
    with pytest.raises(UsageError, match=r"^n must be from 1 to 32, not 0\.$"):
        store.sources(A, method="jaccard", n=0)


@pytest.mark.parametrize(
    ("call", "argument"),
    [
        ("finding($1, ", "keep_references"),
        ("passages($1, ", "keep_references"),
        ("comparison($1, $1, ", "keep_references"),
        ("pairs(template := $1, ", "keep_references"),
        ("pairs(template := $1, ", "min_words"),
    ],
)
def test_null_for_a_setting_gives_no_rows(stocked, call, argument):
    store = stocked({"a.txt": A, "b.txt": A})
    assert store.sql(f"FROM {call}{argument} := NULL)", [A]).fetchall() == []


@pytest.mark.parametrize("odd", ["'); DROP VIEW documents; --", "\0", "\ud800", "$1 \\"])
def test_a_query_stays_text_in_a_kept_plan(stocked, odd):
    store = stocked({"a.txt": A, "b.txt": B})
    for text, source in ((A, "lib/a.txt"), (B, "lib/b.txt")):
        assert [found.source for found in store.sources(f"{odd} {text}", method=None)] == [source]
        (passage,) = store.check(f"{odd} {text}", template=odd).passages
        assert passage.query_start == len(odd) + 1
