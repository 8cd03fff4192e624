"""Word offsets from checkpoints are those of tokenising the whole text."""

import numpy as np
from hypothesis import given, settings
from hypothesis import strategies as st

from echoline.indexer.analysis import word_offsets
from echoline.queries.engine import documents
from echoline.warehouse.schema import CHECKPOINT_STEP
from support import A, prose

BITS = [
    "ox ",
    "é",
    "vil-\r\nlage",
    "Anglo-\nSaxon ",
    "船",
    "🚣",
    "a\xadb",
    "\u0301",
    ", ",
    "\n",
    "Ж ",
]
pieces = st.lists(st.sampled_from(BITS), min_size=1, max_size=9).map("".join)
texts = st.tuples(pieces, st.sampled_from([0, 1, 512, CHECKPOINT_STEP - 1, CHECKPOINT_STEP]))


@settings(max_examples=25)
@given(st.lists(texts.map(lambda both: both[0] * both[1]), min_size=1, max_size=3), st.randoms())
def test_any_words_are_where_the_tokeniser_puts_them(scratch_store, texts, pick):
    with scratch_store(texts).searchers.acquire() as searcher:
        for document in searcher:
            whole = np.array(word_offsets(document.text))
            first, stop = sorted(pick.choices(range(len(document) + 1), k=2))
            some = np.array(pick.sample(range(len(document)), min(2, len(document))), np.int64)
            for words in (some, slice(first, stop), slice(None)):
                assert np.array_equal(document.offsets(words), whole[:, words])


def test_a_check_tokenises_only_the_text_around_a_passage(scratch_store, monkeypatch):
    store, read = scratch_store([f"{prose(1, 50_000)} {A} {prose(2, 50_000)}"]), []
    monkeypatch.setattr(
        documents, "word_offsets", lambda t, **k: read.append(t) or word_offsets(t, **k)
    )
    assert store.check(A).passages[0].source_text == A[:-1]
    assert 0 < len("".join(read).split()) <= 2 * CHECKPOINT_STEP
