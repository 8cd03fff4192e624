from collections import Counter
from itertools import combinations

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import echoline
from echoline.queries.corpus.pairs import functions
from echoline.queries.reuse.retrieval.join import SelfJoin
from echoline.warehouse.schema import ALL_DOCUMENTS, doc_id
from support import grams, prose, records, small_corpora

TEXTS = {
    f"d{n}": f"{prose(n % 3, 40)} X{n} {prose(10 + n, 300)} {prose(5 + n % 2, 30)}"
    for n in range(8)
}


@pytest.fixture
def corpus(store):
    for half in (0, 4):
        store.add({"id": name, "text": text} for name, text in [*TEXTS.items()][half : half + 4])
    return store


def shared(store, among=TEXTS, against=TEXTS):
    lists = [list(map(doc_id, names)) for names in (among, against)]
    return store.sql("FROM shared_passages($1, $2)", lists).to_arrow_table().to_pylist()


def test_each_passage_is_one_row_and_pairs_is_their_sum(corpus, monkeypatch):
    monkeypatch.setattr(functions, "_BLOCK_WORDS", 700)
    rows, sums = shared(corpus), Counter()
    for row in rows:
        a, b = (TEXTS[row[s]][row[f"{s}_start"] : row[f"{s}_end"]] for s in "ab")
        assert a == b and len(a.split()) == row["words"] and row["a"] < row["b"]
        sums[row["a"], row["b"]] += row["a_share"]
    assert len(rows) == sum(
        (a % 3 == b % 3) + (a % 2 == b % 2) for a, b in combinations(range(8), 2)
    )
    assert {(p.a, p.b): p.a_share for p in corpus.pairs().pairs} == pytest.approx(sums)


def test_nights_add_up_to_the_whole(corpus):
    def places(rows):
        return Counter(frozenset([(r["a"], r["a_start"]), (r["b"], r["b_start"])]) for r in rows)

    old, new = [*TEXTS][:5], [*TEXTS][5:]
    tonight = shared(corpus, new)
    assert {row["a"] for row in tonight} == set(new)
    assert places(shared(corpus, old, old) + tonight) == places(shared(corpus))
    assert places(shared(corpus, new, old) + shared(corpus, new, new)) == places(tonight)


def test_min_share(corpus):
    every = records("pairs")
    wanted = [(p["a"], p["b"]) for p in every if max(p["a_share"], p["b_share"]) >= 0.1]
    assert 0 < len(wanted) < len(every)
    assert sorted((p["a"], p["b"]) for p in records("pairs", "--min-share", "10%")) == sorted(
        wanted
    )


def test_findings_outlive_their_warehouse():
    with echoline.temporary() as store:
        store.add({"id": name, "text": text} for name, text in TEXTS.items())
        found = store.pairs()
    for pair in found.pairs[:4]:
        assert [one.similarity for one in pair.findings] == [pair.a_share, pair.b_share]
        assert max(one.evidence for one in pair.findings) == pytest.approx(pair.evidence)


@pytest.mark.parametrize("names", ["ab", "ba"])
def test_invisible_spaces_hide_no_pair(store, names):
    texts = prose(1), prose(1).replace(" ", "\u200b")
    store.add({"id": name, "text": text} for name, text in zip(names, texts, strict=True))
    (row,) = shared(store, names, names)
    assert row["a_share"] == row["b_share"] == 1


@settings(max_examples=30)
@given(small_corpora, small_corpora, st.integers(3, 7))
def test_the_join_has_each_pair_with_a_shared_run_once(scratch_store, one, two, n):
    held = {doc_id(f"d{i}"): set(grams(text.split(), n)) for i, text in enumerate(one + two)}
    with scratch_store(one, two).searchers.acquire() as searcher:
        join = SelfJoin(searcher, ALL_DOCUMENTS, ALL_DOCUMENTS, n)
        found = [
            tuple(sorted([query.doc_id, searcher.doc_ids[number]]))
            for query in searcher
            for number in {
                *join.runs(query, n, np.zeros(len(query), bool)).starts(join.rank(query))[:, 0]
            }
        ]
    assert sorted(found) == [(a, b) for a, b in combinations(sorted(held), 2) if held[a] & held[b]]
