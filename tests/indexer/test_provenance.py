"""Archives and collections, on their first night and on the nights after it."""

import gzip
import io
import json
import time
from pathlib import Path
from zipfile import ZIP_DEFLATED, ZipFile

import pyarrow as pa
import pyarrow.parquet as pq
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import echoline
from echoline import InputError, Labels, read_documents, read_one
from echoline.indexer.reading import documents, options
from echoline.indexer.reading.options import MB, ReadLimits
from echoline.warehouse.merge_policy import MergePolicy
from support import A, B, fingerprint, prose, write

ROWS = [{"id": 1, "text": A, "year": 2020}, {"id": 2, "text": f'"é",\n{B}', "year": None}]


def zipped(files):
    content = io.BytesIO()
    with ZipFile(content, "w", ZIP_DEFLATED) as archive:
        for name, member in files.items():
            archive.writestr(name, member)
    return content.getvalue()


def lines(*rows, **texts):
    rows = [*rows, *({"id": key, "text": text} for key, text in texts.items())]
    return "".join(json.dumps(row) + "\n" for row in rows)


def parquet(rows):
    content = io.BytesIO()
    pq.write_table(pa.Table.from_pylist(rows), content)
    return content.getvalue()


def read(name, content, **options):
    found = read_documents([write(".", {name: content}) / name], **options)
    return [
        (one.name.partition(name)[2], one.cause if isinstance(one, InputError) else one.text)
        for one in found
    ]


def texts(store):
    return dict(store.sql("SELECT name, text FROM documents JOIN texts USING (doc_id)").fetchall())


def night(store, files=(), **options):
    write("in", dict(files))
    time.sleep(0.03)  # a file that has only just been written is read again
    report = store.index("in", prefix="p", **options)
    return report.added, report.changed, report.unchanged, report.removed, report.failed


@pytest.fixture
def files_read(monkeypatch):
    names, unpack = [], documents.unpack
    monkeypatch.setattr(
        documents, "unpack", lambda file, how: names.append(file.name) or unpack(file, how)
    )
    return names


_CSV = f'id,text,year\n1,{A},2020\n2,"""é"",\n{B}",\n'
COLLECTIONS = {
    "a.jsonl": lines(*ROWS),
    "a.JSONL.GZ": gzip.compress(lines(*ROWS).encode()),
    "a.json": json.dumps(ROWS, indent=2),
    "a.parquet": parquet(ROWS),
    "a.csv": _CSV,
    "b.csv": f'Essays\r\n\r\nID;Text;year\r\n1.0;{A};2020\r\n;;\r\n2;"""é"",\n{B}"'.replace(
        "1.0", "1"
    ).encode("cp1252"),
    "a.tsv": f'id\ttext\tyear\n1\t{A}\t2020\n2\t"""é"",\n{B}"\t\n'.encode("utf-16"),
}


@pytest.mark.parametrize("name", COLLECTIONS)
def test_a_row_is_a_document(name):
    one, two = read_documents([write(".", {name: COLLECTIONS[name]}) / name])
    assert (one.name, one.text, one.metadata) == (f"{Path(name).absolute()}#1", A, {"year": "2020"})
    assert (two.text, two.metadata) == (ROWS[1]["text"], {})


def test_columns_can_be_named_and_rows_without_ids_are_numbered():
    rows = lines({"key": "k", "essay": A + "\ud800"})
    assert read("a.jsonl", rows, text_column="essay", id_column="key") == [("#k", A + "\ufffd")]
    assert read("a.jsonl", rows, text_column="essay")[0][0] == "#1"
    assert "(it has: key, essay). Name one with --text-column" in read("a.jsonl", rows)[0][1]
    assert "--id-column" in read("a.jsonl", rows, text_column="essay", id_column="no")[0][1]


def test_a_table_with_tabs_need_not_quote():
    assert read("a.tsv", 'id\ttext\na\t"Oars," she said.\n') == [("#a", '"Oars," she said.')]


def test_a_late_accent_sets_the_encoding_of_a_long_table():
    table = "text\n" + f"{A * 100}\n" * 250 + "“So the café’s owner said.”\n"
    assert read("a.csv", table.encode("cp1252"))[-1][1] == "“So the café’s owner said.”"


@pytest.mark.parametrize(
    ("name", "content", "cause"),
    [
        ("a.jsonl", lines(a=A) + "{oops\n", "line 2 is not a JSON object"),
        ("a.jsonl", lines(a=A, b=None), "line 2 has nothing in `text`"),
        ("a.csv", f"id,text\na,{A}\nb,one, two\n", "line 3 has more cells"),
        ("a.csv", f'id,text\na,{A}\nb,"open\nc,{B}\n', "line 3 is not valid CSV"),
        ("a.csv", f"id,text\na,{A}\n,{B}\n", "line 3 has an empty `id`"),
    ],
)
def test_a_bad_row_is_named_and_the_others_are_read(name, content, cause):
    (_, said), good = read(name, content)
    assert said.startswith(cause) and good == ("#a", A)


def test_an_archive_is_read_like_a_folder():
    inner = zipped({"b.txt.gz": gzip.compress(B.encode()), "c.parquet": parquet(ROWS[:1])})
    files = {"Zoë/a.html": f"<p>{A}", "../in.zip": inner, "__MACOSX/._a": "x", "p.png": "x"}
    assert read("class.ZIP", zipped(files)) == [
        ("/Zoë/a.html", A),
        ("/in.zip/b.txt.gz", B),
        ("/in.zip/c.parquet#1", A),
        ("/p.png", "is a picture. Give --ocr to read it."),
    ]
    with pytest.raises(InputError, match="several documents"):
        read_one("class.ZIP")


def test_archives_past_the_limits_are_refused(monkeypatch):
    monkeypatch.setattr(options, "LIMITS", ReadLimits(text_bytes=MB))
    deep = zipped({"a.txt": A})
    for _ in range(3):
        deep = zipped({"a.zip": deep})
    assert "limit of 3 archives" in read("deep.zip", deep)[0][1]
    for name, content in {
        "a.zip": zipped({"a": "a" * 600_000, "b": "a" * 600_000}),
        "a.gz": gzip.compress(b"a" * 2 * MB),
    }.items():
        ((_, cause),) = read(name, content)
        assert "unpacks to over 1 MB" in cause
    assert "is damaged" in read("cut.gz", gzip.compress(A.encode())[:-9])[0][1]


def test_untouched_files_are_not_read_and_their_failures_are_still_told(store, files_read):
    files = {"a.zip": zipped({"ann/a.txt": A, "p.png": "x"}), "b.jsonl": lines(b=B, c=A)}
    assert night(store, files) == (3, 0, 0, 0, 1)
    before = fingerprint(store.root)
    assert night(store) == (0, 0, 3, 0, 1) and fingerprint(store.root) == before
    night(store, labels=Labels(author_from_folder=True))
    assert files_read == ["p/a.zip", "p/b.jsonl"]
    assert ("p/a.zip/ann/a.txt", "ann") in store.sql(
        "SELECT name, author FROM documents"
    ).fetchall()
    assert night(store, ignore=["*.png"]) == (0, 0, 3, 0, 0)


def test_a_record_sent_again_replaces_the_old_one_for_good(store, files_read):
    monday = lines({"id": "a", "text": A, "mark": "draft"})
    night(store, {"wed.jsonl": monday})
    assert night(store, {"thu.jsonl": lines(a=B)}) == (0, 1, 0, 0, 0)
    assert night(store) == (0, 0, 1, 0, 0) and len(files_read) == 2
    assert night(store, {"wed.jsonl": monday + lines(b=A)}) == (1, 0, 1, 0, 0)
    assert texts(store) == {"p#a": B, "p#b": A}
    assert not store.sql("FROM documents WHERE cardinality(metadata) > 0").fetchall()
    night(store, {"wed.jsonl": lines(a="next week")})
    assert texts(store)["p#a"] == "next week"


def test_an_id_that_comes_thrice_in_one_run_is_one_document(store):
    files = {"1.jsonl": lines(a="one"), "2.jsonl": lines(a="two") + lines(a="three")}
    assert night(store, files) == (1, 0, 0, 0, 0)
    assert night(store, files) == (0, 0, 1, 0, 0)
    assert texts(store) == {"p#a": "three"}


def test_rows_without_ids_do_not_replace_those_of_another_file(store):
    night(store, {"1.csv": f"text\n{A}", "2.csv": f"text\n{B}"})
    assert texts(store) == {"p/1.csv#1": A, "p/2.csv#1": B}


def test_a_run_stopped_within_a_collection_is_finished_by_the_next(store):
    store.policy = MergePolicy(segment_chars=1000)

    def interrupt(done, total):
        if done > total / 3:
            raise KeyboardInterrupt

    with pytest.raises(KeyboardInterrupt):
        night(
            store,
            {"a.jsonl": lines(**{f"r{n}": prose(n) for n in range(6)})},
            progress=interrupt,
            jobs=1,
        )
    kept = store.status().documents
    assert 0 < kept < 6 and night(store) == (6 - kept, 0, kept, 0, 0)


def test_prune_drops_rows_and_members_that_are_gone_but_not_those_that_failed(store):
    members = {"a.txt": A, "b.txt": B, "c.txt": B}
    night(store, {"a.zip": zipped(members), "b.jsonl": lines(a=A, b=B), "c.jsonl": lines(c=A, d=B)})
    later = {
        "a.zip": zipped({"a.txt": A, "c.txt": bytes(99)}),
        "b.jsonl": lines(a=A),
        "c.jsonl": lines(c=A) + "{",
    }
    assert night(store, later)[3] == 0
    assert night(store, prune=True)[3] == 2
    assert set(texts(store)) == {"p/a.zip/a.txt", "p/a.zip/c.txt", "p#a", "p#c", "p#d"}
    Path("in/a.zip").unlink()
    assert night(store, prune=True)[3] == 2


def test_removing_a_member_that_has_since_failed_forgets_the_failure_too(store):
    night(store, {"a.zip": zipped({"a.txt": A, "c.txt": B})})
    assert night(store, {"a.zip": zipped({"a.txt": A, "c.txt": bytes(99)})})[4] == 1
    assert store.remove("p/a.zip/c.txt").removed == 1
    assert [one.name for one in store.remove("p/a.zip/c.txt").failures] == ["p/a.zip/c.txt"]


_sent = st.tuples(
    st.sampled_from("123"),
    st.none() | st.dictionaries(st.sampled_from("ab"), st.sampled_from("xy")),
)


@settings(max_examples=6)
@given(st.lists(_sent, min_size=2, max_size=5))
def test_after_any_nights_the_warehouse_holds_what_the_files_do(tmp_path_factory, nights):
    folder, files = write(tmp_path_factory.mktemp("in"), {"keep.txt": A}), {}
    with echoline.temporary() as store:
        for name, rows in nights:
            files[name] = rows or {}
            (folder / f"{name}.jsonl").unlink(missing_ok=True)
            write(folder, {} if rows is None else {f"{name}.jsonl": lines(**rows)})
            store.index(folder, prefix="p", prune=True)
        held = {name[2:]: text for name, text in texts(store).items() if "#" in name}
        assert held.keys() == {key for rows in files.values() for key in rows}
        assert all(any(rows.get(key) == held[key] for rows in files.values()) for key in held)
        again = store.index(folder, prefix="p", prune=True)
        assert not again.actions


def test_a_part_is_not_its_own_source_but_its_siblings_are(store):
    night(store, {"a.zip": zipped({"1.txt": A, "2.txt": A}), "b.jsonl": lines(x=B, y=B)})
    findings = store.check_many(read_documents(["in"]))
    assert [[p.source for p in one.passages] for one in findings] == [
        ["p/a.zip/2.txt"],
        ["p/a.zip/1.txt"],
        ["p#y"],
        ["p#x"],
    ]


def test_remove_takes_a_row_an_archive_or_a_collection(store):
    write(
        "in",
        {
            "a.zip": zipped({"1.txt": A}),
            "b.jsonl": lines(**{"x": A, "x/1": A, "y": B}),
            "b.jsonl#z": A,
        },
    )
    store.index("in")
    assert [store.remove(name).removed for name in ("in/b.jsonl#x", "in/a.zip", "in/b.jsonl")] == [
        1,
        1,
        2,
    ]
    assert store.index("in").held_back == 4
    assert store.index("in", restore=["in/a.zip", "in/b.jsonl", "in/b.jsonl#x"]).added == 4
