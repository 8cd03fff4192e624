import csv
import gzip
import json
import os
from pathlib import Path

import pyarrow as pa
import pyarrow.parquet as pq
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import echoline
from echoline.indexer.reading.compression import CODECS
from support import prose, records, run, write

A, B, C = (prose(n, 30) for n in (1, 2, 3))

scalars = st.sampled_from(
    [
        (pa.null(), st.none()),
        (pa.bool_(), st.booleans()),
        (pa.int8(), st.integers(-128, 127)),
        (pa.uint64(), st.integers(0, 2**64 - 1)),
        (pa.float32(), st.floats(width=32, allow_nan=False)),
        (pa.decimal128(9, 2), st.decimals(-999, 999, places=2)),
        (pa.binary(), st.binary(max_size=4)),
        (pa.binary(2), st.binary(min_size=2, max_size=2)),
        (pa.string(), st.text(max_size=4)),
        (pa.large_string(), st.sampled_from([" 007 ", ""])),
        (pa.date32(), st.dates()),
        (pa.time64("ns"), st.integers(0, 10**12)),
        (pa.duration("ns"), st.integers(0, 10**12)),
        (pa.timestamp("ns", "Europe/Rome"), st.integers(0, 10**18)),
    ]
)


def containers(inner):
    kind, values = inner[0], st.none() | inner[1]
    return st.sampled_from(
        [
            (pa.list_(kind), st.lists(values, max_size=2)),
            (pa.large_list(kind), st.lists(values, max_size=2)),
            (pa.struct({"A b": kind}), st.fixed_dictionaries({"A b": values})),
            (pa.map_(pa.string(), kind), st.dictionaries(st.sampled_from("kK"), values)),
        ]
    )


column_types = st.recursive(scalars, lambda inner: inner.flatmap(containers), max_leaves=3)
text_types = [pa.string(), pa.large_string(), pa.string_view(), pa.dictionary(pa.int32(), "str")]


@st.composite
def tables(draw):
    size = draw(st.integers(1, 4))
    columns = {"text": pa.array([f" {prose(n, 12)}\n" for n in range(size)])}
    columns["text"] = columns["text"].cast(draw(st.sampled_from(text_types)))
    for name in draw(st.sets(st.sampled_from(["id", "name", "URL", "url", " a ", "metadata"]))):
        kind, values = draw(column_types)
        some = draw(st.lists(st.none() | values, min_size=size, max_size=size))
        columns[name] = pa.array(some, kind)
    order = draw(st.permutations(sorted(columns)))
    return pa.table(columns, metadata={"made by": "a test"}).select(order)


@settings(max_examples=40)
@given(tables(), st.integers(1, 4))
def test_without_duplicates_the_output_is_the_input(table, group):
    pq.write_table(table, "in.parquet", row_group_size=group)
    with echoline.Dataset("in.parquet") as dataset, echoline.temporary() as store:
        assert not dataset.add_to(store).failures
        dataset.write(store, store.dedup(), "out.parquet")
    before, after = pq.read_table("in.parquet"), pq.read_table("out.parquet")
    assert after.schema.equals(before.schema, check_metadata=True)
    plain = before.schema.set(before.schema.get_field_index("text"), pa.field("text", "str"))
    assert after.cast(plain).equals(before.cast(plain))


LINES = {
    "in.jsonl": [
        "\ufeff",
        f'{{"id": 9,  "text": "{A}", "n": 1.10, "é": "\\u00e9"}}\r\n\n',
        f'{{"id": 9, "text": "{A}"}}\n',
        f'{{"text": "{B}", "id": 9, "big": 123456789012345678901234567890}}',
    ],
    "in.csv": [
        "\ufeffA title\r\nid;Text;zip\r\n",
        f'9;"{A}\r\n""é""";007\r\n',
        f'9;"{A}\n""é""";008\r\n',
        f"1; {B}\r\n",
    ],
    "in.json": ["[", f'\n {{"text": "{A}"}}', f',\n {{"text": "{A}"}}', f', {{"text": "{B}"}}]\n'],
}


@pytest.mark.parametrize("encoding", ["utf-8", "utf-16-be"])
@pytest.mark.parametrize("name", LINES)
def test_text_passes_through_byte_for_byte(name, encoding):
    head, first, copy, other = LINES[name]
    head = head if encoding == "utf-8" else "\ufeff" + head.lstrip("\ufeff")
    Path(name).write_bytes((head + first + copy + other).encode(encoding))
    run("dedup", name, "-o", output := name.replace("in", "out"))
    assert Path(output).read_bytes() == (head + first + other).encode(encoding)


@pytest.mark.parametrize("name", LINES)
def test_marks_and_cuts_leave_the_other_columns(name):
    Path(name).write_bytes("".join(LINES[name]).encode())
    run("dedup", name, "--mark", "copy_of", "-o", output := name.replace("in", "out"))
    run("dedup", name, "--mark", "copy_of", "-o", "out.parquet")
    first = f"{name}#{1 if name == 'in.json' else 9}"
    assert pq.read_table("out.parquet")["copy_of"].to_pylist() == [None, first, None]
    run("dedup", output, "--mark", "again", "-o", "again.parquet")
    marks = pq.read_table("again.parquet")["copy_of"].to_pylist()
    assert [one or None for one in marks] == [None, first, None]
    assert "copy_of" in run("dedup", output, "--mark", "copy_of", "-o", "x.csv", status=2).stderr


def test_cut_repeats_in_each_format():
    table = pa.table({"zip": ["01", "02"], "text": [f"{A} {B} {prose(5, 9)}", f"{C} {A}"]})
    pq.write_table(table, "in.parquet")
    run("dedup", "in.parquet", "-o", "in.csv")
    for name in ("in.parquet", "in.csv"):
        run("dedup", name, "--cut-repeats", 20, "-o", name.replace("in", "out"))
    expected = [table.to_pylist()[0], {"zip": "02", "text": C}]
    assert pq.read_table("out.parquet").to_pylist() == expected
    assert list(csv.DictReader(Path("out.csv").read_text("utf-8").splitlines())) == expected


@pytest.mark.parametrize("codec", CODECS, ids=lambda codec: codec.suffix)
def test_compressed_rows_pass_through_and_the_first_copy_stays(codec):
    lines = [
        f'{{"text": "{A if n in (2, 10) else prose(n + 20)}", "n": {n}}}\n' for n in range(1, 11)
    ]
    given, output = Path(f"in.jsonl{codec.suffix}"), Path(f"out.jsonl{codec.suffix}")
    with given.open("wb") as file, codec.writer(file) as stream:
        stream.write("".join(lines).encode())
    run("dedup", given, "-o", output)
    with output.open("rb") as file:
        assert codec.reader(file).read().decode() == "".join(lines[:9])
    given.write_bytes(given.read_bytes()[:-20])
    assert "nothing is written" in run("dedup", given, "-o", "cut.jsonl", status=1).stderr


def test_a_folder_of_shards():
    write("in", {"_SUCCESS": "", "part/x.jsonl.gz": ""})
    Path("in/part/x.jsonl.gz").write_bytes(gzip.compress(f'{{"text": "{C}"}}\n'.encode() * 2))
    shards = [pa.table({"id": [1, 2], "text": texts}) for texts in ([A, B], [B, prose(4)], [A, B])]
    for number, shard in enumerate(shards):
        pq.write_table(shard, f"in/{number}.parquet")
    run("dedup", "in", "-o", "out")
    kept = [shards[0], shards[1][1:], shards[2][:0]]
    assert [pq.read_table(f"out/{number}.parquet") for number in range(3)] == kept
    assert gzip.decompress(Path("out/part/x.jsonl.gz").read_bytes()).count(b"\n") == 1
    run("dedup", "in/0.parquet", "in/1.parquet", "-o", "one.parquet")
    assert pq.read_table("one.parquet") == pa.concat_tables(kept)


def test_shards_of_text_are_joined_and_files_are_copied():
    write("in", {"1.csv": f"id,text\n1,{A}", "2.csv": f"id,text\n1,{A}\n2,{B}\n"})
    run("dedup", "in", "-o", "one.csv")
    assert Path("one.csv").read_text("utf-8") == f"id,text\n1,{A}\n2,{B}\n"
    write("in", {"a.txt": A, "c.txt": C})
    run("dedup", "in", "-o", "out")
    assert sorted(one.name for one in Path("out").iterdir()) == ["1.csv", "2.csv", "c.txt"]


def test_a_shard_of_ascii_is_joined_as_it_is_to_one_of_utf8():
    shards = {"1.jsonl": f'{{"text":  "{A}"}}\n', "2.jsonl": f'{{"text":  "{B} Écoutez déjà"}}\n'}
    run("dedup", write("in", shards), "-o", "one.jsonl")
    assert Path("one.jsonl").read_text("utf-8") == "".join(shards.values())


def test_a_row_that_cannot_be_read_stays_and_a_damaged_file_stops_it():
    lines = f'{{"text": "{A}"}}\n{{"text": null}}\nnonsense\n{{"text": ""}}\n'
    write(".", {"in.jsonl": lines, "bad.parquet": "PAR1 cut"})
    assert "line 2" in run("dedup", "in.jsonl", "-o", "out.jsonl", status=1).stderr
    assert Path("out.jsonl").read_text("utf-8") == lines
    run("dedup", "in.jsonl", "bad.parquet", "-o", "none.jsonl", status=1)
    assert not Path("none.jsonl").exists()


def test_no_input_is_replaced_under_any_name():
    write(".", {"in/a.jsonl": json.dumps({"text": A}), "test.jsonl": json.dumps({"text": B})})
    os.link("in/a.jsonl", "link.jsonl")
    for given_, output in [("in/a.jsonl", "in"), ("in", "in/out"), ("in", "link.jsonl")]:
        assert "among the inputs" in run("dedup", given_, "-o", output, status=2).stderr
    run("dedup", "in", "--against", "test.jsonl", "-o", "test.jsonl", status=2)


def test_against_a_benchmark_from_standard_input():
    write(".", {"test.jsonl": json.dumps({"id": "q1", "question": B})})
    lines = [json.dumps({"text": text}) + "\n" for text in (A, f"{C} {B}", A)]
    options = "-", "--text-column", "text", "--against", "test.jsonl", "-o", "out.jsonl"
    assert "--against-column" in run("dedup", *options, status=1).stderr
    found = records("dedup", *options, "--against-column", "question", stdin="".join(lines))
    assert found[1]["duplicate_of"].endswith("test.jsonl#q1") and found[1]["share"] == 0.5
    assert Path("out.jsonl").read_text("utf-8") == lines[0] + lines[2]


def test_columns_of_json_become_columns_of_parquet():
    rows = [
        {"text": A, "Tags": [], "meta": {"a": 1}, "mixed": 1, "none": None, "bare": {}},
        *({"text": prose(n, 12)} for n in range(10, 310)),
        {"text": B, "Tags": ["x"], "meta": {"b": "2020-01-01"}, "mixed": "one"},
    ]
    write(".", {"in.jsonl": "\n".join(map(json.dumps, rows))})
    run("dedup", "in.jsonl", "-o", "out.parquet")
    first, *_, last = pq.read_table("out.parquet").to_pylist()
    assert first == rows[0] | {"meta": {"a": 1, "b": None}, "mixed": "1", "bare": "{}"}
    assert (last["Tags"], last["meta"]["b"], last["mixed"]) == (["x"], "2020-01-01", "one")


def test_nested_and_several_text_columns_pass_through_and_are_not_cut():
    rows = [{"q": q, "a": {"parts": [A, prose(7, 30)]}} for q in (B, B, C)]
    write(".", {"in.jsonl": "".join(json.dumps(row) + "\n" for row in rows)})
    both = "--text-column", "q", "--text-column", "a.parts"
    run("dedup", "in.jsonl", *both, "-o", "out.parquet")
    assert pq.read_table("out.parquet").to_pylist() == [rows[0], rows[2]]
    refused = run("dedup", "in.jsonl", *both, "--cut-repeats", 9, "-o", "cut.jsonl", status=2)
    assert "one whole column" in refused.stderr and not Path("cut.jsonl").exists()


def test_where_compares_the_numbers_of_a_csv():
    write(".", {"in.csv": f"text,rank\n{A},10\n{B},9\n"})
    run("dedup", "in.csv", "--where", "fields.rank > 9", "-o", "out.csv")
    assert Path("out.csv").read_text("utf-8") == f"text,rank\n{A},10\n"
