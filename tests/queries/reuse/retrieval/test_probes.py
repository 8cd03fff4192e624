from itertools import permutations

import numpy as np
from hypothesis import given, settings
from hypothesis import strategies as st

from echoline.core.hashing import hash_words
from echoline.core.searching import look_up
from echoline.indexer.analysis import Analysis
from echoline.indexer.building.bloom import bloom_filter
from echoline.queries.engine.searcher import Searcher
from echoline.queries.reuse.retrieval.phrases import (
    _highest_floors,
    _in_company,
    _link,
    query_phrases,
    repeats_of,
)
from echoline.queries.reuse.retrieval.probes import (
    find_hits,
    find_postings,
    followed,
    occurrences,
    unsearched,
)
from echoline.queries.reuse.retrieval.runs import Runs
from echoline.queries.reuse.retrieval.sifting import _passing, _six_grams, _swept
from echoline.warehouse.schema import doc_id
from echoline.warehouse.snapshot import Snapshot
from support import grams, prose, small_corpora, small_texts

hashes = st.integers(0, 2**64 - 1) | st.sampled_from([0, 1, 2**63, 2**64 - 1])


@given(st.lists(hashes, max_size=200).map(sorted), st.lists(hashes))
def test_a_look_up_finds_the_hashes_that_are_there(stored, others):
    wanted = [*others, *stored]
    found, rows = look_up(np.array(stored, np.uint64), np.array(wanted, np.uint64))
    assert found.tolist() == [at for at, value in enumerate(wanted) if value in stored]
    assert [stored[row] for row in rows] == [wanted[at] for at in found]


@settings(max_examples=30)
@given(small_corpora, small_texts, st.integers(1, 8))
def test_exact_runs_are_all_the_shared_ngrams(scratch_store, texts, query, n):
    with Snapshot(scratch_store(texts).root) as snapshot:
        searcher = Searcher.of(snapshot.segments)
        found = [
            (searcher.numbered(number).name, place, position)
            for number, place, position in Runs.of(searcher, Analysis(query).terms, n).firsts()
        ]
    assert sorted(found) == [
        (f"d{number}", place, grams(text.split(), n).index(gram))
        for number, text in enumerate(texts)
        for place, gram in enumerate(grams(query.split(), n))
        if gram in grams(text.split(), n)
    ]


@settings(max_examples=30)
@given(small_corpora, small_texts, st.integers(1, 3))
def test_the_phrase_index_counts_and_places_every_phrase(scratch_store, texts, query, quota):
    phrases, _ = query_phrases(Analysis(query), ("de", "en"))
    with Snapshot(scratch_store(texts).root) as snapshot:
        searcher = Searcher.of(snapshot.segments)
        others, size = searcher.narrowed(excluding=[doc_id("d0")]), len(phrases.keys)
        postings = find_postings(others, ("de", "en"), phrases)
        counts = occurrences(postings, size) - unsearched(others, postings, size)
        hits = find_hits(others, postings, np.full(size, quota), counts, 1)
        slots = [searcher.named(f"d{number}").slot for number in range(len(texts))]
    places = {
        (phrase, slot): [at for at, other in enumerate(grams(text.split(), 2)) if other == gram]
        for phrase, gram in enumerate(grams(query.split(), 2), phrases.cuts[1])
        for slot, text in zip(slots[1:], texts[1:], strict=True)
    }
    assert counts.tolist() == [
        sum(len(places.get((phrase, slot), ())) for slot in slots) for phrase in range(len(counts))
    ]
    assert hits.tolist() == sorted([*key, at] for key in places for at in places[key][:quota])


@given(st.lists(st.lists(hashes | st.integers(0, 3)), max_size=3))
def test_repeats_are_counted_in_each_language_apart(readings):
    keys = [(language, key) for language, reading in enumerate(readings) for key in reading]
    cuts = np.cumsum([0, *map(len, readings)])
    found = repeats_of(np.array([key for _, key in keys], np.uint64), cuts)
    assert np.transpose(found).tolist() == [
        [keys.index(key), keys[:at].count(key), keys.count(key)] for at, key in enumerate(keys)
    ]


@given(st.lists(st.tuples(st.integers(0, 2), st.integers(0, 200))))
def test_no_hit_is_dropped_that_has_another_within_reach(places):
    hits = np.array([(at, *place) for at, place in enumerate(places)], np.int32).reshape(-1, 3)
    kept = _in_company(hits, 5).tolist()
    assert kept == [hit for hit in hits.tolist() if hit in kept]
    for one, other in permutations(hits.tolist(), 2):
        assert one in kept or one[1] != other[1] or abs(one[2] - other[2]) > 5


@settings(max_examples=30)
@given(small_corpora, small_texts)
def test_a_phrase_is_followed_where_a_document_has_its_three_words(scratch_store, texts, query):
    phrases, words = query_phrases(Analysis(query), ("en",))
    with Snapshot(scratch_store(texts).root) as snapshot:
        rows = followed(Searcher.of(snapshot.segments), ("en",), phrases, words)
    held = {gram for text in texts for gram in grams(text.split(), 3)}
    assert rows[:, 1].tolist() == [
        at for at, gram in enumerate(grams(query.split(), 3)) if gram in held
    ]


def sifted(stored, terms, query, n):
    """The places that a sweep passes, once it is seen to agree with a look at each."""
    bloom, hashes = bloom_filter(stored, terms), _six_grams(terms[query])
    filters = np.array([[at, bloom.ctypes.data, len(bloom)] for at in (1, 2, 3)])
    every = np.argwhere(np.ones((5, max(0, len(query) - n + 1)))).copy()
    rows = _swept(filters, hashes, n - 5)
    assert rows.tolist() == _passing(filters, hashes, n - 5, every).tolist()
    return rows[rows[:, 0] == 3, 1].tolist()


@given(st.lists(st.integers(0, 2), max_size=60), st.lists(st.integers(0, 2)), st.integers(6, 12))
def test_the_bloom_filter_passes_every_ngram_that_is_there(stored, query, n):
    terms, query = hash_words(["a", "b", "c"]), [*query, *stored[3:]]
    passed = sifted(np.array(stored, np.uint32), terms, query, n)
    held = {at for at, gram in enumerate(grams(query, n)) if gram in grams(stored, n)}
    assert held <= set(passed) <= set(range(len(query) - n + 1))


def test_the_bloom_filter_passes_hardly_any_other():
    random = np.random.default_rng(0)
    terms, (stored, query) = (
        random.integers(0, 2**64, 1000, np.uint64),
        random.integers(0, 1000, (2, 100_000), np.uint32),
    )
    assert len(sifted(stored, terms, query, 10)) < 30


def test_a_query_of_many_batches_finds_what_one_by_one_does(scratch_store):
    stored, query = (
        prose(1, 400).split(),
        f"{prose(2, 150)} {prose(1, 400)} {prose(3, 150)}".split(),
    )
    with Snapshot(scratch_store([" ".join(stored)]).root) as snapshot:
        rows = Runs.of(Searcher.of(snapshot.segments), Analysis(" ".join(query)).terms, 2).firsts()
    held = grams(stored, 2)
    assert sorted(map(tuple, rows[:, 1:].tolist())) == [
        (place, held.index(gram)) for place, gram in enumerate(grams(query, 2)) if gram in held
    ]


@given(st.lists(st.integers(1, 9), min_size=3))
def test_a_floor_is_the_greatest_minimum_of_the_windows_around(counts):
    windows = range(len(counts) - 2)
    assert _highest_floors(np.array(counts), 3).tolist() == [
        max(min(counts[first : first + 3]) for first in windows if first <= at < first + 3)
        for at in range(len(counts))
    ]


@given(st.sets(st.tuples(st.integers(0, 1), st.integers(0, 30), st.integers(0, 30))).map(sorted))
def test_each_hit_joins_the_latest_one_within_reach(hits):
    chains, chain_of, news = [], {}, {}
    for hit in hits:
        near = [h for h in chain_of if h[0] == hit[0] and hit[1] - h[1] <= 5]
        joined = [h for h in near if abs(hit[2] - h[2]) <= 5]
        if not joined:
            chains.append([])
        chain = chain_of[joined[-1]] if joined else chains[-1]
        seen = [h for h in near if chain_of[h] is chain]
        news[hit] = all(h[1] != hit[1] and h[2] != hit[2] for h in seen)
        chain.append(hit)
        chain_of[hit] = chain
    slots, totals, boxes = _link(
        *np.array(hits, int).reshape(-1, 3).T.copy(), np.ones(len(hits)), 5
    )
    assert slots.tolist() == [chain[0][0] for chain in chains]
    assert totals.tolist() == [sum(map(news.get, chain)) for chain in chains]
    assert boxes.tolist() == [
        [c[0][1], c[-1][1] + 1, min(h[2] for h in c), max(h[2] for h in c) + 1] for c in chains
    ]
