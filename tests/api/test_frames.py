import pandas as pd
import polars as pl
import pyarrow as pa
import pyarrow.dataset as ds
import pytest

import echoline
from support import A, B

frames = pytest.mark.parametrize("frame", [pd.DataFrame, pl.DataFrame, pa.table])


@frames
def test_frames_in_and_tables_out(stocked, frame):
    store, queries = stocked({"a": A, "b": B}), frame({"id": ["x", "y"], "text": [B, A]})
    found = echoline.to_table(store.sources_many(queries, k=1))
    assert found.select(["query", "source"]).to_pydict() == {
        "query": ["x", "y"],
        "source": ["lib/b", "lib/a"],
    }
    findings = echoline.to_table(store.check_many(queries))
    assert pl.DataFrame(findings)["query"].to_list() == ["x", "y"]
    assert findings.to_pandas()["passages"][1][0]["source"] == "lib/a"
    assert echoline.to_table(echoline.intrinsic_many(queries))["query"].to_pylist() == ["x", "y"]
    compared = echoline.compare_many(frame({"query": [A, A], "source": [A, B]}))
    assert echoline.to_table(compared)["similarity"].to_pylist() == [1, 0]
    assert [one[0].source for one in store.sources_many(queries["text"])] == ["lib/b", "lib/a"]


@pytest.mark.parametrize("lazy", [pa.Table.to_reader, ds.dataset, pl.LazyFrame])
def test_rows_that_have_yet_to_be_read(stocked, lazy):
    store, rows = stocked({"a": A}), pa.table({"id": ["b"], "text": [B]})
    assert store.add(lazy(rows)).added == 1
    assert next(store.sources_many(lazy(rows)))[0].source == "b"


def test_columns_have_their_types_without_values(stocked):
    store = stocked({"a": A, "b": B})
    table = echoline.to_table(store.dedup())
    assert table.schema == echoline.to_table([], echoline.Duplicate).schema
    assert (table["share"].type, table["duplicate_of"].type) == (pa.float64(), pa.string())
    store = stocked({"c": A})
    assert echoline.to_table(store.pairs())["b"].to_pylist() == ["lib/c"]
    assert echoline.to_table(store.clusters())["name"].to_pylist() == ["lib/a", "lib/c"]
    rows = echoline.finding_rows([store.check(B)])
    assert echoline.to_table(rows)["source"].to_pylist() == ["lib/b"]


@frames
def test_drop_duplicates_gives_what_it_was_given(frame):
    given = frame({"id": [7, 7, 1, 2], "text": [A, B, A, None], "raw": [b"a", b"b", b"c", b"d"]})
    kept = echoline.drop_duplicates(given)
    assert type(kept) is type(given) and pa.table(kept)["raw"].to_pylist() == [b"a", b"b", b"d"]
    assert pa.table(echoline.drop_duplicates(given, against=[B]))["id"].to_pylist() == [7, 1, 2]
    with pytest.raises(echoline.InputError, match="text_column"):
        echoline.drop_duplicates(frame({"prompt": [A]}))
