"""A row's other columns keep their names and types."""

import json
from datetime import UTC, date, datetime, time
from decimal import Decimal
from pathlib import Path

import duckdb
import pandas as pd
import pyarrow as pa
import pyarrow.parquet as pq
import pytest
from click.testing import CliRunner
from hypothesis import given
from hypothesis import strategies as st

from echoline import api
from echoline.cli import main
from echoline.core import variant
from support import prose

TYPED = {
    "wordCount": 3,
    "score": 0.25,
    "price": Decimal("1.50"),
    "day": date(2026, 1, 2),
    "seen": datetime(2026, 1, 2, 3, 4, 5, 6, tzinfo=UTC),
    "at": time(3, 4),
    "raw": b"\x00\xff",
    "none": None,
    "geo": {"City": "Graz", "tags": ["a", "b"]},
}
values = st.recursive(
    st.none()
    | st.booleans()
    | st.integers(-(2**63), 2**63 - 1)
    | st.text()
    | st.dates()
    | st.datetimes()
    | st.binary()
    | st.floats(-1e15, 1e15)
    | st.uuids(),
    lambda inner: st.lists(inner) | st.dictionaries(st.text("abAé. ", min_size=1), inner),
)


def names(store, where):
    return [
        n for (n,) in store.sql(f"SELECT name FROM documents WHERE {where} ORDER BY 1").fetchall()
    ]


def as_floats(value):
    if isinstance(value, dict):
        return {key: as_floats(one) for key, one in value.items()}
    if isinstance(value, list):
        return list(map(as_floats, value))
    return float(value) if isinstance(value, Decimal) else value


@given(values)
def test_duckdb_reads_what_is_written(value):
    stored = variant.encode(value)
    assert variant.decode(stored) == value
    ((read,),) = duckdb.execute("SELECT variant_bytes_to_variant(?)", [stored]).fetchall()
    assert as_floats(read) == value


def test_wide_rows_and_long_lists():
    value = {f"column {n}": [n / 7] * n for n in range(300)}
    stored = variant.encode(value)
    ((read,),) = duckdb.execute("SELECT variant_bytes_to_variant(?)", [stored]).fetchall()
    assert variant.decode(stored) == as_floats(read) == value


@pytest.mark.parametrize("form", ["jsonl", "csv", "parquet", "frame"])
def test_numbers_compare_as_numbers(store, form):
    rows = [
        {"id": n, "text": f"story {n}", "priority": n, "wordCount": n + 0.5, "zip": f"0{n}"}
        for n in (2, 9, 10, 100)
    ]
    frame, path = pd.DataFrame(rows), Path(f"feed.{form}")
    if form == "frame":
        store.add(frame, prefix="n")
    else:
        lines = lambda path: frame.to_json(path, orient="records", lines=True)  # noqa: E731
        table = lambda path: frame.to_csv(path, index=False)  # noqa: E731
        {"jsonl": lines, "csv": table, "parquet": frame.to_parquet}[form](path)
        store.index(path, prefix="n")
    assert names(store, "fields.priority > 9") == ["n#10", "n#100"]
    assert names(store, "fields.wordCount < 10") == ["n#2", "n#9"]
    assert names(store, "fields.wordCount > 9.6") == ["n#10", "n#100"]
    assert names(store, "fields.zip = '09' AND metadata['wordcount'] = '9.5'") == ["n#9"]


def test_a_column_of_a_csv_has_one_type(store):
    Path("a.csv").write_text("id,text,code,ok,n\n1,a,12,TRUE,\n2,b,12b,false,3\n")
    store.index("a.csv", prefix="n")
    assert api.stored_document(store, "n#1").fields == {"code": "12", "ok": True, "n": None}


def test_types_survive_merges_and_labels(store):
    pq.write_table(pa.Table.from_pylist([{"id": 1, "text": "one", **TYPED}]), "a.parquet")
    store.index("a.parquet", prefix="n")
    store.add([{"id": 2, "text": "two"}])
    store.label("n#1", author="Ann", metadata=api.stored_document(store, "n#1").metadata)
    store.compact()
    assert repr(api.stored_document(store, "n#1").fields) == repr(dict(sorted(TYPED.items())))
    assert store.sql("SELECT fields FROM documents ORDER BY name").fetchall() == [(None,), (TYPED,)]
    assert names(store, "fields.geo.tags[2] = 'b' AND fields.day > DATE '2026-01-01'") == ["n#1"]


def test_the_command_shows_fields_as_values(store):
    row = {"a": {"b": [1, 2.5, None]}, "C": "x"}
    store.add([{"id": 1, "text": "one", **row}])
    query = "SELECT fields, [fields.C] AS listed, fields.no AS no FROM documents"
    shown = CliRunner().invoke(main, ["sql", query, "--format", "jsonl"]).stdout
    assert json.loads(shown) == {"fields": row, "listed": ["x"], "no": None}
    assert CliRunner().invoke(main, ["sql", "FROM documents", "-o", "all.parquet"]).exit_code == 0
    assert json.loads(pq.read_table("all.parquet")["fields"][0].as_py()) == row


def test_the_text_may_be_nested_or_several(store):
    row = {
        "key": {"n": 7},
        "title": "Tides",
        "body": {"parts": [{"p": "One."}, {"p": "Two."}], "v": 1},
    }
    Path("a.jsonl").write_text(json.dumps(row))
    columns = ["--text-column", "title", "--text-column", "body.parts.p", "--id-column", "key.n"]
    assert CliRunner().invoke(main, ["index", "a.jsonl", "--as", "n", *columns]).exit_code == 0
    store.refresh()
    found = api.stored_document(store, "n#7")
    assert (found.text, found.title) == ("Tides\n\nOne.\n\nTwo.", "Tides")
    assert found.fields["body"] == {"parts": [{}, {}], "v": 1}


def test_a_table_of_results_has_fields_of_mixed_types_as_json(store):
    text = prose(1, 60)
    store.add([{"id": 1, "text": text, "a": 1}, {"id": 2, "text": f"{text} x", "a": "b"}])
    expected = {'{"a": 1}', '{"a": "b"}'}
    assert set(api.to_table(store.sources(text))["fields"].to_pylist()) == expected
    (sources,) = api.to_table(store.check(text))["sources"].to_pylist()
    assert {one["fields"] for one in sources} == expected
