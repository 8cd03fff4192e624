from collections import defaultdict
from pathlib import Path

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

import echoline
from echoline.core.graph import components
from echoline.queries.corpus.clusters import linking
from echoline.queries.corpus.clusters.projection import projected
from support import edited, prose, records, run, write

ONE, TWO = prose("one", 40), prose("two", 30)


def amid(text, seed):
    return f"{prose(f'a{seed}', 60)} Xa{seed} {text} Xb{seed} {prose(f'b{seed}', 60)}"


def clustered(store, texts, **options):
    store.add({"id": name, "text": text} for name, text in texts.items())
    found = defaultdict(dict)
    for one in store.clusters(**options):
        assert texts[one.name][one.start : one.end] == one.text
        assert one.name not in found[one.cluster]
        found[one.cluster][one.name] = one.text
    return list(found.values())


def test_a_verse_is_one_cluster_however_it_is_quoted(store):
    words = ONE.split()
    quotes = [ONE] * 14 + [edited(ONE, n, 0.1) for n in range(13)]
    quotes += [" ".join(words[n : 22 + n + n % 5]) for n in range(13)]
    texts = {f"q{n}": amid(quote, n) for n, quote in enumerate(quotes)}
    (cluster,) = clustered(store, texts)
    assert cluster.keys() == texts.keys()


def test_a_verse_does_not_swallow_its_neighbour(store):
    texts = {"book": amid(f"{ONE} {TWO}", "book"), "both": amid(f"{ONE} {TWO}", "both")}
    texts |= {f"one{n}": amid(ONE, n) for n in range(8)}
    texts |= {f"two{n}": amid(TWO, 10 + n) for n in range(5)}
    first, second = clustered(store, texts)
    assert (len(first), len(second)) == (10, 7)
    assert (set(first.values()), set(second.values())) == ({ONE[:-1]}, {TWO[:-1]})


def test_a_quotation_has_its_place_in_every_edition(store):
    book = f"{prose(1, 600)} {ONE} {prose(2, 600)}"
    texts = {f"edition{n}": edited(book, n, 0.03) for n in range(6)}
    verse, whole = clustered(store, texts | {"review": amid(ONE, 0)})
    assert (len(verse), whole.keys()) == (7, texts.keys())
    assert all(35 <= len(text.split()) <= 45 for text in verse.values())


def test_copies_cost_a_few_alignments_each(store, monkeypatch):
    calls, align = [], linking.align
    monkeypatch.setattr(linking, "align", lambda *a, **k: calls.append(1) or align(*a, **k))
    (cluster,) = clustered(store, {f"c{n}": edited(prose(1), n, 0.05) for n in range(150)})
    assert len(cluster) == 150 and len(calls) < 7 * 150


def test_no_result_depends_on_segments(scratch_store):
    texts = [amid(edited(prose(n % 2, 80), n), n) for n in range(44)]
    whole = scratch_store(texts).clusters()
    assert (
        len(whole) == 44 and scratch_store(texts[:9], texts[9:30], texts[30:]).clusters() == whole
    )


def test_dates_tell_which_came_first():
    dates = {"a": "1901", "b": "24 November 1859", "c": "unknown", "<d>": "980"}
    write("in", {f"{n}.txt": amid(f"{ONE} <b>", n) for n in range(4)})
    write(
        ".",
        {"d.csv": "file,Date\n" + "".join(f"{n}.txt,{d}\n" for n, d in enumerate(dates.values()))},
    )
    given = "clusters", "in", "--metadata", "d.csv", "--date", "date"
    found = records(*given)
    assert [(one["date"], one["first"]) for one in found] == [
        ("980", True),
        ("24 November 1859", False),
        ("1901", False),
        ("unknown", None),
    ]
    shown = run(*given, "--html", "r.html")
    assert "(980, first)" in shown.stdout and "No date can be read for 1 document" in shown.stderr
    page = Path("r.html").read_text("utf-8")
    assert page.count('class="beside"') == 3 and "<b" not in page.replace("<bdi", "").replace(
        "<body", ""
    )
    assert (
        "No document has the metadata key year"
        in run("clusters", "in", "--date", "year", status=2).stderr
    )


def test_the_command_and_the_macro_agree(stocked):
    store = stocked({"a": amid(ONE, 1), "b": amid(ONE, 2), "c": amid(TWO, 3)})
    assert records("clusters") == records("sql", "FROM passage_clusters()") != []
    assert store.clusters(min_words=50) == store.clusters(exclude=["a"]) == []
    with echoline.temporary() as empty:
        assert empty.clusters() == empty.dedup() == []
    with pytest.raises(echoline.UsageError):
        store.clusters(min_words=1)


@given(st.integers(0, 80), st.integers(10, 60), st.integers(0, 99))
def test_a_passage_is_found_where_it_stands(start, size, seed):
    stretch = np.random.default_rng(seed).permutation(140).astype(np.uint64)
    passage = stretch[start : start + size].copy()
    passage[::5] += 1000
    assert projected(passage, stretch) == (start, start + size)
    assert projected(passage + 2000, stretch) is None


@given(st.lists(st.tuples(st.integers(0, 12), st.integers(0, 12)), max_size=14))
def test_components_are_those_of_joining_sets(links):
    groups = []
    for link in links:
        meeting = [group for group in groups if group & set(link)]
        groups = [group for group in groups if group not in meeting] + [set(link).union(*meeting)]
    assert sorted(map(sorted, components(links))) == sorted(map(sorted, groups))


@pytest.mark.parametrize("name", "pqrstuvw")
def test_whole_copies_hide_no_quotation(store, name):
    book = f"{prose(1, 300)} {ONE} {prose(2, 300)}"
    texts = dict.fromkeys("abcde", book) | {name: amid(" ".join(ONE.split()[:12]), 0)}
    texts[2 * name] = amid(edited(prose(2, 300)[:350], 1), 1)
    assert sorted(map(len, clustered(store, texts))) == [5, 6, 6]
