from collections import Counter
from datetime import datetime
from fnmatch import fnmatch
from unittest.mock import patch

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from scipy.stats import chi2_contingency

import echoline
from echoline.queries.corpus.exact import edits
from echoline.warehouse.schema import doc_id
from support import WORDS, grams, prose, small_corpora, small_texts, sql_rows

patterns = st.lists(
    st.sampled_from([*WORDS, "*", "(ox|yak)", "w*", "*k", "gnu"]), min_size=1, max_size=3
)
choices = st.sets(st.integers(0, 9), min_size=1)


@pytest.fixture
def chosen(scratch_store):
    def choose(one, two, among):
        # Padding makes the words rare enough to be looked up, and not scanned for.
        store = scratch_store(one, [*two, prose(1, 600)])
        numbers = sorted(n for n in among if n < len(one + two))
        texts = {f"d{n}": (one + two)[n].split() for n in numbers}
        texts[f"d{len(one + two)}"] = prose(1, 600).lower().replace(".", "").split()
        return store, dict(sorted(texts.items())), list(map(doc_id, texts))

    return choose


def fits(words, pattern):
    return all(
        any(fnmatch(word, one) for one in slot.strip("()").split("|"))
        for word, slot in zip(words, pattern, strict=True)
    )


@settings(max_examples=30)
@given(small_corpora, small_corpora, choices, patterns)
def test_patterns_equal_a_scan(chosen, one, two, among, pattern):
    store, texts, ids = chosen(one, two, among)
    n, given = len(pattern), [" ".join(pattern), ids]
    lines = "SELECT name, pos, before, match, after FROM concordance($1, $2, 2, 'word', false)"
    assert store.sql(lines, given).fetchall() == [
        (name, at, *map(" ".join, (words[max(0, at - 2) : at], gram, words[at + n : at + n + 2])))
        for name, words in texts.items()
        for at, gram in enumerate(grams(words, n))
        if fits(gram, pattern)
    ]
    every = Counter(gram for words in texts.values() for gram in grams(words, 3))
    for argument, places in (("starting", 1), ("holding", 3)):
        query = f"SELECT ngram, occurrences FROM ngrams(3, 1, $2, {argument} := $1)"
        assert dict(store.sql(query, given).fetchall()) == {
            " ".join(gram): count
            for gram, count in every.items()
            if any(fits(part, pattern) for part in grams(gram, n)[:places])
        }


@settings(max_examples=15)
@given(small_corpora, small_corpora, choices, st.integers(1, 3))
def test_collocates_and_occurrences_equal_a_count(chosen, one, two, among, span):
    store, texts, ids = chosen(one, two, among)
    hits = [(name, at) for name in texts for at, word in enumerate(texts[name]) if word == "ox"]
    for some in (ids, ids[:1]):
        found = store.sql("SELECT name, pos FROM occurrences('ox', among := $1)", [some]).fetchall()
        assert found == [hit for hit in hits if doc_id(hit[0]) in some]
    near = Counter(
        word
        for name, at in hits
        for word in texts[name][max(0, at - span) : at] + texts[name][at + 1 : at + 1 + span]
    )
    every = Counter(word for words in texts.values() for word in words)
    rows = store.sql("FROM collocates('ox', $1, $2)", [span, ids]).fetchall()
    assert {row[0]: (row[1], row[3]) for row in rows} == {w: (near[w], every[w]) for w in near}
    for word, together, score, *_ in rows:
        rest = near.total() - together
        table = np.array(
            [[together, rest], [every[word] - together, every.total() - every[word] - rest]]
        )
        if (table > 0).all():
            assert abs(score) == pytest.approx(chi2_contingency(table, False, "log-likelihood")[0])


@pytest.mark.parametrize(
    ("pattern", "unit", "match"),
    [
        ("WELL-KNOWN * cafe|bar", "term", "well-known old Café"),
        ("run dog", "stem", "running dogs"),
        ("Runs dogs", "stem", "running dogs"),
        ("new|well-known old", "word", "well-known old"),
        ("4 5 * 4", "wordlen", "well-known old Café"),
        ("4534", "wordlen", "well-known old Café"),
        ("65302233", "t9", "old Café"),
        ("653 22*", "t9", "old Café"),
    ],
)
def test_other_units_and_the_text_as_written(stocked, pattern, unit, match):
    text = "A well-known old Café, for the running dogs"
    store = stocked({"a": text}, language="en")
    query = "SELECT before, match, after FROM concordance($1, unit := $2)"
    assert store.sql(query, [pattern, unit]).fetchall() == [text.partition(match)]


@pytest.mark.parametrize("call", ["'a', within := 'x'", "'abc', unit := 't9'", "'a', unit := 'x'"])
def test_a_bad_pattern_is_named(call):
    with pytest.raises(echoline.UsageError):
        sql_rows(f"FROM concordance({call})")


def test_repeats_within_one_document_with_all_places(stocked):
    refrain = prose(1, 20)[:-1]
    text = f"{refrain} xa {prose(2)} ya {refrain} xb yb {refrain}"
    store = stocked({"a": text})
    ((passage, places),) = store.sql("SELECT passage, places FROM repeats(10, 1)").fetchall()
    assert [text[one["start_char"] : one["end_char"]] for one in places] == [passage] * 3
    assert passage == refrain and store.sql("FROM repeats(10)").fetchall() == []


@settings(max_examples=20)
@given(small_corpora, small_texts, st.integers(1, 7))
def test_shared_runs_equal_a_search(scratch_store, texts, query, n):
    rows = scratch_store(texts).sql("FROM shared_runs($1, $2)", [query, n]).fetchall()
    found = {
        (source, len(query[:start].split()) + step)
        for source, words, start, *_ in rows
        for step in range(words - n + 1)
    }
    assert found == {
        (f"d{number}", at)
        for number, text in enumerate(texts)
        for at, gram in enumerate(grams(query.split(), n))
        if gram in grams(text.split(), n)
    }


@given(small_texts, small_texts, st.sampled_from([4, 10_000]))
def test_a_diff_holds_both_texts_in_order(a, b, small):
    with patch.object(edits, "_SMALL", small):
        rows = sql_rows("FROM word_diff($1, $2)", [a, b])
    for side, text in (("a_text", a), ("b_text", b)):
        assert " ".join(row[side] for row in rows).split() == text.split()
    assert all(row["a_text"] == row["b_text"] for row in rows if row["op"] == "equal")


def test_a_diff_of_long_texts_shows_only_what_changed():
    a = f"Xa {prose(1, 3000)} old {prose(2, 3000)} gone {prose(3, 3000)}"
    b = f"{prose(1, 3000)} new {prose(2, 3000)} {prose(3, 3000)} Xb"
    rows = sql_rows("SELECT op, a_text, b_text FROM word_diff($1, $2) WHERE op != 'equal'", [a, b])
    assert [tuple(row.values()) for row in rows] == [
        ("delete", "Xa", ""),
        ("replace", "old", "new"),
        ("delete", "gone", ""),
        ("insert", "", "Xb"),
    ]


@pytest.mark.parametrize(
    ("text", "date"),
    [
        *((one, datetime(1859, 11, 24)) for one in ("1859-11-24", "24.11.1859", "Nov 24, 1859")),
        *((one, datetime(980, 1, 1)) for one in ("980", "980.0", "0980-01")),
        ("2020-03-01T01:00:00+02:00", datetime(2020, 2, 29, 23)),
        ("3/4/2020", None),
        ("n.d.", None),
    ],
)
def test_typed_metadata(text, date):
    (row,) = sql_rows("SELECT as_date($1) AS d, as_number(' 980') < as_number('1859') AS n", [text])
    assert row == {"d": date, "n": True}
