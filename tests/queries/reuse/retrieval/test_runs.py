"""Runs, the filter of repeats and crowds, each against a count by hand."""

from collections import Counter
from unittest.mock import patch

import numpy as np
from hypothesis import given, settings
from hypothesis import strategies as st

from echoline.core.searching import Slots
from echoline.indexer.analysis import Analysis
from echoline.queries.engine.reader import LAST
from echoline.queries.reuse.retrieval import crowds
from echoline.queries.reuse.retrieval.repeats import Repeats
from echoline.queries.reuse.retrieval.runs import Runs, clear_of
from echoline.queries.reuse.retrieval.seeds import of_first_holders
from support import grams, small_corpora, small_texts


@given(st.lists(st.integers(1, 300), min_size=1, max_size=20))
def test_a_block_leads_to_the_document_of_its_first_token(sizes):
    slots = Slots.of(np.cumsum([0, *sizes]))
    owners = np.repeat(np.arange(len(sizes)), sizes)
    assert slots.firsts.tolist() == owners[:: 1 << slots.shift].tolist()


@given(st.lists(st.booleans(), min_size=1, max_size=30), st.integers(1, 8))
def test_a_run_is_clear_if_it_holds_no_marked_word(marks, n):
    expected = [not any(marks[at : at + n]) for at in range(len(marks))]
    assert clear_of(np.array(marks), n).tolist() == expected


@given(st.lists(st.tuples(st.integers(0, 3), st.integers(0, 6)), max_size=30), st.integers(1, 3))
def test_each_key_keeps_its_least_documents(rows, most):
    keys, ids = np.array(rows, np.int64).reshape(-1, 2).T
    least = {key: sorted({i for k, i in rows if k == key})[:most] for key, _ in rows}
    assert of_first_holders(keys, ids, most).tolist() == [i in least[key] for key, i in rows]


@settings(max_examples=40)
@given(small_corpora, small_corpora, small_texts, st.integers(1, 6))
def test_every_shared_run_has_its_start(scratch_store, one, two, query, n):
    with scratch_store(one, two).searchers.acquire() as searcher:
        rows = Runs.of(searcher, Analysis(query).terms, n).starts(LAST).tolist()
        found = [(searcher.numbered(number).name, *places) for number, *places in rows]
    ours = query.split()
    assert sorted(found) == sorted(
        (f"d{number}", here, there)
        for number, text in enumerate(one + two)
        for here, run in enumerate(grams(ours, n))
        for there, other in enumerate(grams(text.split(), n))
        if run == other and not (here and there and ours[here - 1] == text.split()[there - 1])
    )


@settings(max_examples=40)
@given(small_corpora, small_corpora, st.integers(3, 9))
def test_the_filter_misses_no_run_that_occurs_twice(scratch_store, one, two, n):
    counts = Counter(run for text in one + two for run in grams(text.split(), n))
    with scratch_store(one, two).searchers.acquire() as searcher:
        repeats = Repeats.of(searcher, n)
    for text in one + two:
        starts = repeats.starts_in(Analysis(text).terms)
        assert all(starts[at] for at, run in enumerate(grams(text.split(), n)) if counts[run] > 1)


@settings(max_examples=40)
@given(small_corpora, small_corpora, small_texts, st.integers(2, 4))
def test_crowds_cover_the_runs_of_many_and_their_leaders_hold_them(
    scratch_store, one, two, query, n
):
    ours, few = grams(query.split(), n), crowds.CrowdSettings(documents=1)
    holders = [sum(run in grams(text.split(), n) for text in one + two) for run in ours]
    with (
        scratch_store(one, two).searchers.acquire() as searcher,
        patch.object(crowds, "SETTINGS", few),
    ):
        runs = Runs.of(searcher, Analysis(query).terms, n)
        found = crowds.crowds_in(runs, np.zeros(len(runs.terms), bool), LAST)
        for crowd, leaders, _ in found:
            assert len(leaders) and crowd.documents in holders[crowd.first : crowd.stop]
            for number, here, there in leaders.tolist():
                assert grams(searcher.numbered(number).text.split(), n)[there] == ours[here]
    crowded = [at for at, count in enumerate(holders) if count > 1]
    assert bool(found) == bool(crowded)
    assert all(any(c.first <= at and at + n <= c.stop for c, *_ in found) for at in crowded)
