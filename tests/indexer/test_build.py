from collections import Counter
from itertools import product

import numpy as np
import pyarrow.parquet as pq
from hypothesis import given, settings

from echoline.core.hashing import hash_pair, hash_words
from echoline.indexer.building.phrases import POSITION_MASK, PhraseRange
from echoline.queries.reuse.retrieval.probes import Phrases, find_hits, find_postings
from echoline.warehouse.schema import BUCKETS
from echoline.warehouse.snapshot import Snapshot
from support import A, prose, small_corpora


def test_mapped_columns_are_what_a_parquet_reader_sees(stocked):
    store = stocked({"long.txt": prose(1, 300_000), "short.txt": A, "empty.txt": ""})
    with Snapshot(store.root) as snapshot:
        (segment,) = snapshot.segments
        for table in segment.tables:
            read = pq.read_table(segment.path(table))
            assert read.schema.names == table.schema.names
            for column in table.mapped:
                assert np.array_equal(segment.mapped(table, column), read[column])


@settings(max_examples=25)
@given(small_corpora)
def test_the_view_of_phrases_spells_out_the_stored_dictionary(scratch_store, texts):
    store = scratch_store([text.replace(" elk", " of the elk") for text in texts])
    shown = {(phrase, one): n for phrase, one, n in store.sql("FROM phrases").fetchall()}
    spelled = sorted({phrase for phrase, _ in shown})
    keys = np.array([hash_pair(*hash_words(one.split())) for one in spelled], np.uint64)
    with store.searchers.acquire() as searcher:
        stored, total = Counter(), 0
        for reader, language in product(searcher.readers, searcher.languages):
            phrases = Phrases(keys & ~POSITION_MASK, np.array([0, len(keys)]))
            alone, quotas = searcher.with_readers([reader]), np.full(len(keys), 999)
            postings = find_postings(alone, (language,), phrases)
            for phrase, slot, _ in find_hits(alone, postings, quotas, quotas, 1).tolist():
                stored[spelled[phrase], int(reader.segment.doc_ids[slot])] += 1
            stop = PhraseRange(*reader.segment.entry.buckets[language]).stop
            total += int(reader.segment.mapped(BUCKETS, "bucket")[stop]) >> 32
    assert stored == shown and total == stored.total()
