import json
from pathlib import Path
from unittest.mock import patch

import pyarrow.parquet as pq
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from echoline.queries.corpus.duplicates import functions
from support import WORDS, grams, prose, records, run, write

pieces = st.sampled_from(
    [*WORDS, "ox elk yak newt wolf ox", "wolf wolf newt yak elk elk", prose(1, 10)]
)
corpora = st.lists(st.lists(pieces, min_size=1, max_size=6).map(" ".join), min_size=1, max_size=6)


def share(text, other):
    ours, theirs = (one.lower().replace(".", "").split() for one in (text, other))
    if len(ours) < 10:
        return float(ours == theirs)
    held = set(grams(theirs, 5))
    places = [at for at, gram in enumerate(grams(ours, 5)) if gram in held]
    return len({at + step for at in places for step in range(5)}) / len(ours)


@settings(max_examples=60)
@given(
    corpora, corpora, st.sets(st.integers(0, 9), max_size=2), st.sampled_from([0.3, 0.6, 0.8, 1])
)
def test_it_equals_holding_each_against_all_that_are_kept(scratch_store, one, two, gone, threshold):
    store = scratch_store(one, two)
    store.remove(*(f"d{number}" for number in gone))
    texts = {f"d{n}": text for n, text in enumerate(one + two) if n not in gone}
    kept, expected = [], {}
    for name in sorted(texts, key=lambda name: (-len(texts[name].split()), int(name[1:]))):
        shares = ((other, share(texts[name], texts[other])) for other in kept)
        expected[name] = next((both for both in shares if both[1] >= threshold), (None, None))
        kept += [name] * (not expected[name][0])
    found = store.dedup(threshold)
    with patch.object(functions, "_BATCH_WORDS", 1):
        assert store.dedup(threshold) == found
    assert {one.name: (one.duplicate_of, one.share) for one in found} == expected
    assert {one.name for one in found if one.keep} == set(kept)


def test_families_do_not_chain(store):
    parts = [prose(n, 20) for n in range(14)]
    store.add({"id": f"v{n}", "text": " ".join(parts[n : n + 10])} for n in range(5))
    found = [(one.name, one.duplicate_of, one.share) for one in store.dedup(0.85)]
    assert found == [
        ("v0", None, None),
        ("v1", "v0", 0.9),
        ("v2", None, None),
        ("v3", "v2", 0.9),
        ("v4", None, None),
    ]
    assert records("dedup") == records("sql", "FROM duplicates()")


ROWS = [
    {"id": "new", "text": f"{prose(1)} {prose(2, 20)}", "year": 1999, "zip": "01", "author": "Ada"},
    {"id": "old", "text": prose(1), "year": 850, "zip": "02", "author": "Ben"},
    {"id": "quote", "text": f"{prose(3, 60)} {prose(1)[:300]} {prose(4, 60)}", "year": 2001},
]


@pytest.fixture
def collection():
    write(".", {"in.jsonl": "\n".join(map(json.dumps, ROWS))})


def test_the_cleaned_corpus_has_its_metadata(collection):
    run("dedup", "in.jsonl", "-o", "out.parquet")
    rows = {row.pop("id"): row for row in pq.read_table("out.parquet").to_pylist()}
    assert rows.keys() == {"new", "quote"}
    assert {"id": "new", **rows["new"]} == ROWS[0]
    assert all(one["keep"] for one in records("dedup", "out.parquet"))


def test_the_earliest_is_kept_and_keeps_what_is_repeated(collection):
    run("dedup", "in.jsonl", "--date", "year", "--cut-repeats", 20, "-o", "out.jsonl")
    rows = map(json.loads, Path("out.jsonl").read_text("utf-8").splitlines())
    texts = {row["id"]: row["text"] for row in rows}
    assert texts.keys() == {"old", "quote"} and texts["old"] == prose(1)
    assert texts["quote"].startswith(f"{prose(3, 60)}\n\n") and prose(1, 10) not in texts["quote"]
    assert texts["quote"].endswith(prose(4, 60))


@pytest.mark.parametrize(
    "options", [("-o", "in.jsonl"), ("-o", "a.txt"), ("--cut-repeats", 9), ("--threshold", 0)]
)
def test_refusals(collection, options):
    before = Path("in.jsonl").read_bytes()
    assert run("dedup", "in.jsonl", *options, status=2).stderr
    assert Path("in.jsonl").read_bytes() == before


def test_rows_come_in_order_and_none_is_empty(caplog):
    texts = [prose(n, 60) for n in range(11)]
    texts += [" ".join(" ".join(text.split()[:20]) for text in texts[:2])]
    write(".", {"in.jsonl": "\n".join(json.dumps({"text": text}) for text in texts)})
    run("dedup", "in.jsonl", "-o", "o.parquet", "--cut-repeats", 15)
    assert "1 document of nothing" in caplog.text
    assert pq.read_table("o.parquet").to_pydict() == {"text": texts[:11]}


def test_a_warehouse_is_written_with_its_labels(collection):
    run("index", "in.jsonl")
    run("dedup", "-o", "out.parquet")
    new, quote = pq.read_table("out.parquet").to_pylist()
    assert new.pop("name").endswith("in.jsonl#new") and new == ROWS[0] and quote["id"] == "quote"
