from collections import Counter

import numpy as np
import pyarrow.parquet as pq
from hypothesis import given, settings

from echoline.core.hashing import hash_pair, hash_words
from echoline.warehouse.schema import PHRASES, POSITION_BITS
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
    shown = Counter()
    for phrase, doc_id, count in store.sql("FROM phrases").fetchall():
        key = int(hash_pair(*hash_words(phrase.split())))
        shown[key >> POSITION_BITS << POSITION_BITS, doc_id] = count
    with Snapshot(store.root) as snapshot:
        (segment,) = snapshot.segments
        entries = segment.mapped(PHRASES, "entry").tolist()
        positions = [entry % 2**POSITION_BITS for entry in entries]
        owners = segment.doc_ids[np.searchsorted(segment.starts, positions, "right") - 1]
    assert entries == sorted(entries)
    keys = [entry - position for entry, position in zip(entries, positions, strict=True)]
    assert Counter(zip(keys, owners.tolist(), strict=True)) == shown
