from itertools import combinations
from pathlib import Path

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import echoline
from support import A, B, grams, prose, records, run, sheet, write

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
    one = [f"{start} {text} {prose(n, 10 * n)}" for n, text in enumerate(one)]
    two = [f"{start} {text}" for text in two[1:]] + two[:1]
    held = [set(grams(text.split(), 3)) for text in one + two]
    counts = {gram: sum(gram in some for some in held) for gram in set().union(*held)}
    common = {gram for gram, count in counts.items() if count >= 10 and count > len(held) / 2}

    def is_small_part(words, level):
        places = [at for at, gram in enumerate(grams(words, 3)) if gram in level]
        return 3 * len({at + step for at in places for step in range(3)}) <= len(words)

    expected = set()
    for share in (1, 0.9, 0):
        level = {gram for gram in common if counts[gram] >= share * len(held)}
        both = zip(held, one + two, strict=True)
        small = [some for some, text in both if is_small_part(text.split(), level)]
        expected |= {gram for gram in level if 4 * sum(gram in s for s in small) >= counts[gram]}
    rows = scratch_store(one, two).sql("SELECT text FROM templates(3)").fetchall()
    shown = {gram for (text,) in rows for gram in grams(text.split(), 3)}
    assert expected <= shown and bool(shown) == bool(expected)


def test_one_file_under_two_names_is_no_pair(stocked):
    stocked({"a": A}).index("lib")
    assert "No two documents" in run("pairs").stdout


@pytest.mark.parametrize("cover", ["", A])
def test_a_ring_of_most_of_a_class_is_named_in_every_format(stocked, cover):
    essays = [f"{cover} x{n} {prose(99, 300) * (n < 11)} {prose(n, 250)}" for n in range(20)]
    store = stocked({f"{n:02}": essay for n, essay in enumerate(essays)})
    ring = [(f"lib/{a:02}", f"lib/{b:02}") for a, b in combinations(range(11), 2)]
    for found in (records("pairs"), sheet("pairs"), records("sql", "FROM pairs()")):
        assert sorted((pair["a"], pair["b"]) for pair in found) == ring
    assert [one.words for one in store.pairs().templates] == [15] * bool(cover)
    shown = run("pairs", "--html", "r.html").stdout
    assert "lib/10" in shown and "55 pairs" in Path("r.html").read_text("utf-8")


def test_each_share_is_what_compare_gives_from_that_side(stocked):
    story = prose(1, 600).split()
    summary = " ".join(word for at in range(10, 600, 50) for word in story[at : at + 8])
    texts = {"story": " ".join(story), "summary": summary, **CLASS}
    pairs = stocked(texts).pairs().pairs
    kinds = {one.kind for pair in pairs for finding in pair.findings for one in finding.passages}
    assert "summary" in kinds
    for pair in pairs:
        a, b = (texts[name.removeprefix("lib/")] for name in (pair.a, pair.b))
        assert pair.a_share == echoline.compare(a, b).similarity
        assert pair.b_share == echoline.compare(b, a).similarity


def test_a_shared_quotation_is_marked(stocked):
    store = stocked({"a": f'Xa "{A}" Ya', "b": f'Xb "{A}" Yb', "c": B, "d": f'"{B}"'})
    assert sorted((pair.a, pair.quoted) for pair in store.pairs().pairs) == [
        ("lib/a", True),
        ("lib/c", False),
    ]


@pytest.mark.parametrize(("copiers", "own"), [(14, 700), (16, 30), (19, 30)])
def test_a_cover_sheet_is_a_template_however_many_copied_one_essay(stocked, copiers, own):
    essays = [f"{A} x{n} {prose(99, 270) * (n < copiers)} {prose(n, own + 60)}" for n in range(20)]
    found = stocked({f"{n:02}": essay for n, essay in enumerate(essays)}).pairs()
    assert {pair.b for pair in found.pairs} == {f"lib/{n:02}" for n in range(1, copiers)}
    assert [one.words for one in found.templates] == [15]


def test_what_was_not_read_is_on_the_page():
    run("pairs", write("class", {**CLASS, "blank": ""}), "--html", "r.html")
    assert "blank: It has no words" in Path("r.html").read_text("utf-8")


def accounts(pair):
    return [{passage.common for passage in finding.passages} for finding in pair.findings]


def test_both_sides_of_a_pair_give_one_account(stocked):
    """A reading is a small part of four essays, and all of the fifth."""
    reading = prose("reading", 40)
    essays = {f"{n}": f"{prose(n, 300)} X{n} {reading}" for n in range(4)}
    store = stocked({**essays, "whole": reading})
    pairs = store.pairs().pairs
    assert len(pairs) == 10
    for pair in pairs:
        is_common = pair.b != "lib/whole"
        assert (pair.common, accounts(pair)) == (is_common, [{is_common}] * 2)
        assert pair.evidence == pytest.approx(max(one.evidence for one in pair.findings))
    said = run("pairs").stdout
    assert "may be one of these documents" in said and "not here" not in said


def test_a_reading_that_is_among_the_documents_is_named():
    reading = prose("reading", 40)
    essays = {f"{n}.txt": f"{prose(n, 300)} X{n} {reading}" for n in range(4)}
    run("index", write("class", essays), "--meta", "submission=yes")
    run("index", write("set", {"book.txt": f"{prose('book', 600)} {reading}"}))
    found = records("pairs")
    assert [one["common"] for one in found] == [False] * 4 + [True] * 6
    assert all(one["b"].endswith("book.txt") for one in found[:4])
