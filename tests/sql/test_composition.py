"""Every macro works on columns as it does on constants, whatever those columns are called."""

import duckdb
import pandas as pd
import pytest

from echoline.warehouse.schema import doc_id
from support import A, B, prose

TEXTS = [A, f"{B} {A}", "", None]
# Each macro with the rows of arguments that it is tried on.
CALLS = {
    "sources({}, {}, {})": [
        (A, 1, "phrases"),
        (A, 2, "match-length"),
        (B, 2, "wordlen"),
        (A, 0, "phrases"),
        (A, None, "phrases"),
        (A, 1, None),
        (None, 1, "jaccard"),
    ],
    "occurrences({}, {})": [("wooden oars", 1), ("the freezing", 0), ("", 1), (None, 1)],
    "shared_ngrams({}, {}, {})": [("d0", "d2", 14), ("d1", "d1", 12), ("d0", None, 2)],
    "ngrams({}, {})": [(14, 2), (24, 1), (2**62, 1), (None, 2), (2, None)],
    "frequencies({}, {})": [(1, "author"), (2, "name"), (None, "name")],
    "concordance({}, context_words := {})": [("the *{1,2} of", 2), ("oars", 0), (None, 1)],
    "repeats({}, {})": [(5, 2), (14, 2), (5, 3), (2**62, 2), (None, 2)],
    "match_lengths({})": [(text,) for text in TEXTS],
    "unit_scores({}, {}, {})": [(text, "sentence", "exp") for text in TEXTS] + [(A, None, "log")],
    "passages({}, min_words := {})": [(text, 10) for text in TEXTS],
    "(SELECT document_score({0}), dice({0}, {1}), ngram_jaccard({0}, {1}, 2))": [
        (text, A) for text in TEXTS
    ],
}


@pytest.fixture(scope="module")
def store(scratch_store):
    return scratch_store([A, B], [f"{A} {prose(1, 10)}"])


@pytest.mark.parametrize(("call", "cases"), CALLS.items(), ids=CALLS)
def test_a_lateral_join_gives_what_single_calls_do(store, call, cases):
    width = len(cases[0])
    single = f"FROM {call.format(*(f'${n + 1}' for n in range(width)))}"
    expected = [
        (number, *row)
        for number, case in enumerate(cases)
        for row in store.sql(single, list(case)).fetchall()
    ]
    assert expected
    if call.split("(")[0].isalpha():
        assert all(None not in cases[row[0]] for row in expected)

    # A macro is most likely to take a column for one of its own if the names are the same.
    own = store.sql(single, list(cases[0])).columns
    names = [*(name for name in own if name.isidentifier()), "name", "weight", "text", "_block"]
    names = list(dict.fromkeys(names))[:5]
    for first in range(0, len(names), max(1, width - 1)):
        columns = (names * 2)[first : first + width]
        frame = pd.DataFrame(cases, columns=columns).convert_dtypes().rename_axis("number")
        frame.reset_index().to_parquet("given.parquet")
        joined = f"SELECT number, found.* FROM 'given.parquet', {call.format(*columns)} AS found"
        assert sorted(store.sql(joined).fetchall(), key=str) == sorted(expected, key=str)


def test_a_data_frame_joins_the_views_and_feeds_the_macros(store):
    wanted = pd.DataFrame({"word": ["oars", "late", "none"]})  # noqa: F841
    through_view = (
        "SELECT word, name, pos FROM wanted JOIN tokens USING (word) NATURAL JOIN documents"
    )
    through_macro = "SELECT word, name, pos FROM wanted, occurrences(word)"
    expected = [("late", "d1", 11), ("oars", "d0", 5), ("oars", "d2", 5)]
    assert sorted(store.sql(through_view).fetchall()) == expected
    assert sorted(store.sql(through_macro).fetchall()) == expected


def test_stored_texts_are_queries_against_the_others(store):
    query = """
        SELECT name, source, max(length) FROM documents JOIN texts USING (doc_id),
            match_lengths(text, excluding := [doc_id])
        GROUP BY ALL HAVING max(length) > 5 ORDER BY name"""
    assert store.sql(query).fetchall() == [("d0", "d2", 15), ("d2", "d0", 15)]


@pytest.mark.parametrize("view", ["tokens", "phrases", "suffixes"])
def test_a_filter_by_document_reads_that_document_alone(store, view):
    with store.searchers.acquire() as searcher:
        stored = searcher.stored
    stored.cache_clear()
    assert store.sql(f"FROM {view} WHERE doc_id = {doc_id('d1')}").fetchall()
    assert len(stored.cache) == 1


def test_a_negative_k_is_refused_though_nothing_is_found(store):
    with pytest.raises(duckdb.Error, match="k must be at least 0"):
        store.sql("FROM sources('nothing', -1)").fetchall()
