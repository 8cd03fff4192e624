"""Past a limit comes a refusal that names it."""

import pyarrow as pa
import pyarrow.parquet as pq
import pytest

import echoline
from echoline.core.limits import QUERY_CHARS
from echoline.indexer import measuring
from echoline.queries.corpus.pairs import functions as pairs
from support import A, B, prose, run, write

LARGE = "word " * 2_000_000


def rows(store, query, *params):
    with store.stream(query, params) as batches:
        return batches.read_all().to_pylist()


@pytest.mark.parametrize(
    "table",
    [
        {"text": pa.DictionaryArray.from_arrays([0] * 1000, [LARGE])},
        {
            "text": [A],
            "tags": pa.ListArray.from_arrays(
                [0, 1000], pa.DictionaryArray.from_arrays([0] * 1000, [LARGE])
            ),
        },
    ],
    ids=["rows", "list"],
)
def test_a_parquet_file_that_repeats_one_large_text(store, table):
    pq.write_table(pa.table(table), "rows.parquet", compression="zstd", store_schema=False)
    (failure,) = store.index("rows.parquet").failures
    assert "unpacks to over 200 MB" in failure.cause and not store.status().documents


def test_lists_and_maps_of_a_usual_size_are_read(store):
    labels = pa.array([{"k": "v"}], pa.map_(pa.string(), pa.string()))
    columns = {"text": [A], "tags": [["x", None]], "labels": labels, "deep": [[{"a": "b", "n": 1}]]}
    pq.write_table(pa.table(columns), "rows.parquet")
    assert echoline.read_one("rows.parquet").metadata["tags"] == '["x", null]'


def test_a_long_query_through_each_interface(store):
    text = "a" * (QUERY_CHARS + 1)
    for function in (store.check, store.sources, echoline.intrinsic, echoline.entropy):
        with pytest.raises(echoline.InputError, match="limit of 30,000,000"):
            function(text)
    for macro in ("finding", "match_lengths", "keywords"):
        with pytest.raises(echoline.UsageError, match="limit of 30,000,000"):
            rows(store, f"FROM {macro}($1)", text)
    write("in", {"long.txt": text, "short.txt": A})
    result = run("check", "in", status=1)
    assert "long.txt: has 30,000,001" in result.stderr and "short.txt" in result.stdout


def test_a_document_of_too_many_words(store, monkeypatch):
    monkeypatch.setattr(measuring, "DOCUMENT_WORDS", 14)
    report = store.index(write("in", {"a": A, "b": B}), prefix="in")
    assert (report.added, [failure.name for failure in report.failures]) == (1, ["in/a"])


@pytest.mark.parametrize("macro", ["unit_scores", "match_lengths"])
def test_a_text_of_one_word(store, macro):
    store.add([{"id": "a", "text": "hello " * 100_000}])
    with pytest.raises(echoline.UsageError, match="past the limit"):
        rows(store, f"FROM texts, {macro}(text)")
    assert rows(store, f"FROM {macro}('hello hello')")


def test_a_result_that_would_repeat_a_long_text(store):
    store.add([{"id": "a", "text": "hello " * 100_000}])
    with pytest.raises(echoline.UsageError, match="fewer context_words"):
        rows(store, "FROM occurrences('hello', context_words := 100000)")


def test_too_many_pairs(store, monkeypatch):
    monkeypatch.setattr(pairs, "_MOST_LINKS", 2)
    store.add({"id": name, "text": A} for name in "abc")
    with pytest.raises(echoline.UsageError, match="Over 2 pairs"):
        store.pairs()


def test_each_place_of_a_long_query_finds_its_short_source(store):
    store.add({"id": n, "text": prose(n, 60)} for n in range(20))
    query = " ".join(f"{prose(n % 20, 30)} {prose(100 + n, 700)}" for n in range(25))
    assert [one.source for one in store.check(query).passages] == [f"{n % 20}" for n in range(25)]
