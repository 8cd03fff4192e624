from itertools import combinations
from pathlib import Path

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from support import A, B, grams, prose, records, run, write

CLASS = {
    "ann": f"{prose(1)} {prose(2)}",
    "bo": prose(1),
    "cy": f"{prose(3, 600)} {prose(2)}",
    "di": f"{A} Xa {prose(4, 30)}",
    "ed": f"{prose(5, 80)} Xb {A}",
    "flo": prose(6),
}


def test_shares_and_clusters_of_a_folder():
    found = records("pairs", write("class", CLASS))
    assert [(Path(p["a"]).name, Path(p["b"]).name, p["cluster"]) for p in found] == [
        ("ann", "bo", 1),
        ("ann", "cy", 1),
        ("di", "ed", 2),
    ]
    shares = [pair[side] for pair in found for side in ("a_share", "b_share")]
    assert shares == pytest.approx([1 / 2, 1, 1 / 2, 1 / 4, 15 / 46, 15 / 96])
    assert "web was not" in run("pairs", "class").stdout and not Path("echoline-data").exists()


def test_the_command_and_the_macro_agree_on_a_warehouse(stocked):
    store = stocked(CLASS)
    assert records("pairs", "--jobs", 1) == records("sql", "FROM pairs()")
    assert len(records("pairs", "--exclude", "bo", "--where", "name < 'lib/d'")) == 1
    assert len(records("pairs", "--min-words", 40)) == 2
    first = store.pairs().pairs[0]
    assert [(f.query, f.similarity) for f in first.findings] == [("lib/ann", 0.5), ("lib/bo", 1)]


@pytest.mark.parametrize(
    ("holders", "others", "is_template"), [(10, 9, True), (10, 10, False), (9, 0, False)]
)
def test_what_most_documents_hold_is_a_template(stocked, holders, others, is_template):
    files = {f"{n:02}": f"{A * (n < holders)} x{n} {prose(n, 30)}" for n in range(holders + others)}
    files["00"] += f" ya {B}"
    files["01"] += f" yb {B}"
    found = stocked(files).pairs()
    assert len(found.pairs) == (1 if is_template else len([*combinations(range(holders), 2)]))
    if is_template:
        assert [(t.text, t.words, t.documents) for t in found.templates] == [(A[:-1], 15, holders)]
        assert found.pairs[0].a_share == pytest.approx(13 / 45)
        assert "template, 15 words in 10 documents: The ferryman" in run("pairs").stdout


texts = st.lists(st.sampled_from(["ox", "elk"]), max_size=12).map(" ".join)


@settings(max_examples=25)
@given(st.lists(texts, min_size=5, max_size=9), st.lists(texts, min_size=5, max_size=9), texts)
def test_templates_are_those_of_a_count(scratch_store, one, two, start):
    one = [f"{start} {text}" for text in one]
    two = [f"{start} {text}" for text in two[1:]] + two[:1]
    held = [set(grams(text.split(), 3)) for text in one + two]
    counts = {gram: sum(gram in some for some in held) for gram in set().union(*held)}
    rows = scratch_store(one, two).sql("SELECT text FROM templates(3)").fetchall()
    expected = {gram for gram, count in counts.items() if count >= 10 and count > len(held) / 2}
    shown = {gram for (text,) in rows for gram in grams(text.split(), 3)}
    assert expected <= shown and bool(shown) == bool(expected)


def test_one_file_under_two_names_is_no_pair(stocked):
    stocked({"a": A}).index("lib")
    assert "No two documents" in run("pairs").stdout


def test_a_class_of_one_essay_is_named(stocked):
    stocked({f"{n:02}": prose(max(n, 11)) for n in range(14)})
    assert "copies of each other: lib/00, lib/01, " in run("pairs").stdout


def test_a_shared_quotation_is_marked(stocked):
    store = stocked({"a": f'Xa "{A}" Ya', "b": f'Xb "{A}" Yb', "c": B, "d": f'"{B}"'})
    assert sorted((pair.a, pair.quoted) for pair in store.pairs().pairs) == [
        ("lib/a", True),
        ("lib/c", False),
    ]
