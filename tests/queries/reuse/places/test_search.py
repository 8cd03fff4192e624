"""The places of short stretches, in real warehouses."""

from hypothesis import given, settings
from hypothesis import strategies as st

from echoline.indexer.analysis import Analysis
from echoline.queries.reuse.places.search import find_places
from echoline.warehouse.schema import doc_id
from support import A, prose

WORDS = "the of and net nets oar oars mend mended ferry".split()
texts = st.lists(st.sampled_from(WORDS), min_size=1, max_size=60).map(" ".join)
corpora = st.lists(texts, min_size=1, max_size=4)


def places(store, text, stretches=None, excluding=(), **options):
    """Rows of a stretch, a document's name, the words there, a score, a coverage and an E-value."""
    query = Analysis(text)
    with store.searchers.acquire() as whole:
        searcher = whole.narrowed(excluding=list(map(doc_id, excluding)))
        found = find_places(query, stretches or [(0, len(query))], searcher, **options)
        return [
            (stretch, source.name, source.text[slice(*source.span(first, stop))], *figures)
            for stretch, number, _, _, first, stop, *figures in zip(*found, strict=True)
            for source in [searcher.numbered(number)]
        ]


def test_a_run_of_stop_words_is_found(scratch_store):
    store = scratch_store([prose(1, 500), f"{prose(2)} To be, or not to be. {prose(3)}"])
    _, name, words, _, coverage, _ = places(store, "to be or not to be")[0]
    assert (name, words, coverage) == ("d1", "To be, or not to be", 1)


def test_inflected_words_match_and_their_order_may_be_free(scratch_store):
    store = scratch_store([prose(1), f"{prose(2)} {A}"])
    assert places(store, "a net, mending")[0][2] in ("mended", "nets")
    assert places(store, "a net, mending", any_order=True)[0][2] == "mended nets"


def test_latin_is_matched_whichever_way_it_is_spelt(scratch_store):
    store = scratch_store(["Tum iuuenes nauem soluunt."], language="la")
    assert places(store, "navis juvenum", any_order=True)[0][2] == "iuuenes nauem"


def test_a_document_may_be_held_to_one_place(scratch_store):
    store = scratch_store([f"{A} {prose(1)} {A}", "wooden oars"])
    query = "eleven wooden oars"
    assert [row[1] for row in places(store, query)] == ["d0", "d0", "d1"]
    assert [row[1] for row in places(store, query, per_document=True)] == ["d0", "d1"]


def test_nothing_is_found_for_no_words_or_in_no_documents(scratch_store):
    store = scratch_store([A])
    assert places(store, "...") == places(store, "zebra") == places(store, A, k=0) == []
    assert places(store, A, excluding=["d0"]) == []


@settings(max_examples=25)
@given(corpora, corpora, texts, st.booleans())
def test_segments_and_hidden_documents_change_nothing(scratch_store, one, two, query, per_document):
    options = {"k": 3, "any_order": True, "per_document": per_document}
    expected = places(scratch_store(one + two), query, **options)
    assert places(scratch_store(one, two), query, **options) == expected
    hidden = [f"d{len(one + two)}"]
    store = scratch_store(one, [*two, query])
    assert places(store, query, excluding=hidden, **options) == expected


@settings(max_examples=25)
@given(corpora, texts, texts)
def test_a_stretch_is_placed_as_it_would_be_alone(scratch_store, corpus, one, other):
    store, cut = scratch_store(corpus), len(one.split())
    both = places(store, f"{one} {other}", [(0, cut), (cut, cut), (cut, cut + len(other.split()))])
    assert both == places(store, one) + [(2, *row[1:]) for row in places(store, other)]
