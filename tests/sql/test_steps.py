"""A check is four steps, each of which a user can run alone."""

from enum import Enum

import duckdb
import pytest

import echoline
from echoline.queries.reuse.alignment import Alignment
from echoline.queries.reuse.passages.methods import DETECTORS, Detector
from echoline.queries.reuse.retrieval.seeds import CandidateSeeds
from support import A, B, prose

QUERY = f"{prose(1, 30)} {A} {prose(2, 200)} {B}"


@pytest.fixture(scope="module")
def store(scratch_store):
    return scratch_store([f"{prose(3, 20)} {A}", B], [A, prose(4, 60_000)])


def rows(store, query):
    return store.sql(query, {"text": QUERY}).fetchall()


@pytest.mark.parametrize("method", DETECTORS)
def test_the_steps_through_tables_give_the_passages(store, method):
    search = f"search($text, method := '{method}')"
    store.sql(f"CREATE OR REPLACE TABLE found AS FROM candidates({search})", {"text": QUERY})
    store.sql(
        f"CREATE OR REPLACE TABLE matches AS SELECT m.* FROM found c, align({search}, [c]) m",
        {"text": QUERY},
    )
    store.sql(
        f"CREATE OR REPLACE TABLE best AS "
        f"FROM best_matches({search}, (SELECT list(m) FROM matches m))",
        {"text": QUERY},
    )
    stepwise = rows(store, f"FROM describe_matches({search}, (SELECT list(b) FROM best b))")
    assert len(stepwise) == 2
    assert stepwise == rows(store, f"FROM passages($text, method := '{method}')")


def test_each_step_gives_what_it_says(store):
    sources = rows(store, "SELECT source FROM candidates(search($text)) ORDER BY 1")
    assert sources == [("d0",), ("d1",), ("d2",)]
    aligned = "align(search($text), candidates(search($text)))"
    assert rows(
        store, f"SELECT source, first_word, source_first_word, words FROM {aligned} ORDER BY 1"
    ) == [
        ("d0", 30, 20, 15),
        ("d1", 245, 0, 13),
        ("d2", 30, 0, 15),
    ]
    chosen = f"best_matches(search($text), {aligned})"
    best = f"SELECT source, [m.source FOR m IN also_in] FROM {chosen} ORDER BY 1"
    assert rows(store, best) == [("d0", ["d2"]), ("d1", [])]


def test_any_document_can_be_a_candidate(store):
    query = "SELECT source FROM documents, align(search($text), [{'doc_id': doc_id}]) ORDER BY 1"
    assert rows(store, query) == [("d0",), ("d1",), ("d2",)]


@pytest.mark.parametrize(
    ("change", "cause"),
    [
        ("first_word := -1", "No match runs from word -1"),
        ("words := 2::BIGINT << 40", "No match runs from word"),
        ("source_words := 5000", "past the end"),
        ("words := 5000", "past the end"),
        ("doc_id := 1", "No document has the doc_id 1"),
    ],
)
def test_a_match_that_the_texts_cannot_hold_is_refused(store, change, cause):
    changed = f"[struct_update(m, {change}) FOR m IN align(s, candidates(s))]"
    steps = f"describe_matches(s, best_matches(s, {changed}))"
    with pytest.raises(duckdb.Error, match=cause):
        rows(store, f"SELECT {steps} FROM (SELECT search($text) AS s)")


def test_a_match_made_by_hand_needs_no_crowd(store):
    matches = "(SELECT list(m) FROM (SELECT * EXCLUDE crowd FROM align(s, candidates(s))) AS m)"
    steps = f"SELECT source FROM (SELECT search($text) AS s), best_matches(s, {matches})"
    assert sorted(rows(store, steps)) == sorted(rows(store, "SELECT source FROM passages($text)"))


def test_a_method_plugs_in_at_one_place(store, monkeypatch):
    def shortest(text, searcher, noisy):
        return CandidateSeeds(
            {min(searcher.numbers.tolist(), key=lambda n: searcher.sizes[n]): None}
        )

    def opening(query, source, language, **_):
        return [Alignment(0, 12, 0, len(source), "edited", 1.0)]

    monkeypatch.setitem(DETECTORS, "opening", Detector("the first words", shortest, opening))
    finding = store.check(QUERY, method="opening")
    assert [(one.source, one.words) for one in finding.passages] == [("d1", 12)]
    assert rows(store, "SELECT source FROM passages($text, method := 'opening')") == [("d1",)]
    assert echoline.compare(QUERY, A, method="opening").passages[0].words == 12
    assert "the first words" in echoline.report(finding).html


def test_nan_and_a_string_enum_arrive_as_they_are(store):
    with pytest.raises(echoline.UsageError, match="not nan"):
        store.sources(QUERY, method="match-length", power=float("nan"))
    method = Enum("Method", {"t9": "t9"}, type=str).t9
    assert store.check(QUERY, method=method) == store.check(QUERY, method="t9")


@pytest.mark.parametrize("odd", ["'); DROP TABLE x; --", "$1 ? \\", "\0", "\ud800", "🚣"])
def test_arguments_stay_values(store, odd):
    query = echoline.Document(odd, f"{odd} {B}", author=odd) if odd != "\ud800" else f"{odd} {B}"
    (passage,) = store.check(query, template=odd).passages
    assert (passage.query_start, passage.query_text) == (len(odd) + 1, B[:-1])
